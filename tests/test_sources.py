"""Sources in a folder: scans, file sets, browsing, virtual folders and queries in place."""

import csv
import os
import shutil
from pathlib import Path

import pytest

from harness.lake import by_field, by_path, scanned, totals
from harness.program import Varve

ONE = "id,amount\n1,2.50\n"
OTHER = "name,city\nAda,Bern\n"


def files(*paths: str, content: str = ONE) -> dict[str, str | bytes]:
    return dict.fromkeys(paths, content)


def three(folder: str, content: str = ONE) -> dict[str, str | bytes]:
    return files(*(f"{folder}/{n}.csv".lstrip("/") for n in "abc"), content=content)


def found(varve: Varve, *words: object) -> dict[str, int]:
    """Each resource that a search finds, with its records."""
    listing = varve("resources", "search", *words)
    return {path: it.get("records") for path, it in by_path(listing).items()}


@pytest.mark.parametrize(
    ("tree", "resources"),
    [
        (files("s/a.csv", "s/b.csv"), {"s/a.csv": 1, "s/b.csv": 1}),
        (three("deep/down/s"), {"deep/down/s": 3}),
        (three(""), {"*.csv": 3}),
        (three("s") | three("t", OTHER), {"s": 3, "t": 3}),
        (three("s/2024/01") | three("s/2024/02") | three("s/2025/01"), {"s": 9}),
        (three("s/x") | files("s/y/a.csv"), {"s/x": 3, "s/y/a.csv": 1}),
        (files("s/y=1/m=1/a.csv", "s/y=1/m=2/a.csv", "s/y=2/m=1/a.csv"), {"s": 3}),
        (
            three("s") | files("s/d.json", "s/e.json", "s/f.json", content='[{"id": 1}]'),
            {"s/*.csv": 3, "s/*.json": 3},
        ),
        (three("s") | files("s/_SUCCESS", "s/.a.csv.crc", "s/_tmp/d.csv"), {"s": 3}),
    ],
)
def test_file_sets_are_found(varve: Varve, tree: dict, resources: dict[str, int]) -> None:
    assert scanned(varve, tree)["resources"] == len(resources)
    assert found(varve) == resources
    for path, records in resources.items():
        assert varve.rows(f'SELECT count(*) FROM "lake/{path}"') == [[records]]


def test_how_many_files_make_a_set_can_be_set(varve: Varve) -> None:
    assert totals(scanned(varve, three("s"), "--set-files", 4)) == (3, 0, 0)
    varve("sources", "set", "lake", "--set-files", 2)
    scan = varve("sources", "scan", "lake")
    assert (*totals(scan), scan["read"]) == (1, 1, 0, 0)


def test_folders_are_columns_and_types_widen_without_loss(varve: Varve) -> None:
    header = "id,price,zip,note\n"
    scanned(
        varve,
        {
            "s/day=2025-01-01/Shop=a%2Fb/x.csv": header + "1,3,10115,\n",
            "s/day=2025-01-02/Shop=07/x.csv": header + "2,1.10,01067,\n",
            "s/day=__HIVE_DEFAULT_PARTITION__/Shop=c/x.csv": header + "3,,20095,2025-03-01\n",
        },
    )
    answer = varve("query", 'FROM "lake/s" ORDER BY id')
    assert answer["rows"] == [
        [1, "3.00", "10115", None, "2025-01-01", "a/b"],
        [2, "1.10", "01067", None, "2025-01-02", "07"],
        [3, None, "20095", "2025-03-01", None, "c"],
    ]
    fields = by_field(varve("resources", "show", "lake", "s"))
    day = fields["day"]
    assert (day["type"], day["from_path"], day["rows"], day["distinct"]) == ("date", True, 2, 2)


def test_a_scan_reads_only_what_changed_and_reports_what_does_not_fit(varve: Varve) -> None:
    assert scanned(varve, three("s/1") | three("s/2") | files("t.csv", content=OTHER))["read"] == 7
    assert varve("sources", "scan", "lake")["read"] == 0
    varve.write("lake/s/3/a.csv", ONE + "2,1.00\n")
    varve.write("lake/s/1/odd.csv", OTHER)
    varve.write("lake/s/2/a.csv", "id,amount\n9,2.50\n")
    (varve.folder / "lake/t.csv").unlink()
    scan = varve("sources", "scan", "lake")
    assert (scan["read"], scan["removed"], scan["misfits"]) == (3, 1, 1)
    assert [trouble["path"] for trouble in scan["troubles"]] == ["s/1/odd.csv"]
    assert [(s["stage"], s["state"]) for s in scan["stages"]] == [
        (stage, "done") for stage in ("list", "discover", "profile")
    ]
    shown = varve("resources", "show", "lake", "s")
    assert (shown["members"], shown["records"], shown["misfits"]) == (7, 8, ["s/1/odd.csv"])
    assert by_field(shown)["id"]["distinct"] == 3
    members = varve("resources", "list", "lake", "s", "--members", "--limit", 4)
    rest = varve("resources", "list", "lake", "s", "--members", "--cursor", members["next_cursor"])
    assert len(by_path(members) | by_path(rest)) == 7
    both = varve("query", 'FROM "lake/s/1/a.csv", "lake/s"')
    assert "s/1/odd.csv" in both["datasets"]["lake"]["failure"]
    assert "s/1/odd.csv" in varve("resources", "load", "kept", "lake/s")["notes"][-1]
    assert varve("sources", "scan", "lake", "--all")["read"] == 8


def test_an_unreadable_file_is_marked_and_the_scan_goes_on(varve: Varve) -> None:
    bad = {
        "cut.parquet": b"PAR1\x15\x00broken",
        "empty.csv": "",
        "ragged.csv": "a,b\n1,2\n3,4,5\n6,7\n",
        "dates.csv": "day\n01/02/2025\n03/04/2025\n",
    }
    table = {"table/_delta_log/0.json": "{}"} | three("table")
    scan = scanned(varve, bad | table | {"good.csv": ONE, "notes.md": "# Notes"})
    assert totals(scan) == (7, 0, 5)
    troubled = by_path(varve("resources", "search", "--troubled"))
    assert set(troubled) == {*bad, "table"}
    assert "line 3" in troubled["ragged.csv"]["failure"]
    assert "varve adopt" in troubled["table"]["failure"]
    assert "is empty" in varve.refused("query", 'FROM "lake/empty.csv"')["hint"]

    varve("sources", "set", "lake", "--date-format", "dmy")
    assert varve("sources", "scan", "lake")["failed"] == 4
    assert varve.rows('FROM "lake/dates.csv"') == [["2025-02-01"], ["2025-04-03"]]


def test_a_late_value_decides_a_type_as_in_a_load(varve: Varve) -> None:
    rows = "".join(f"{n},1.10,{'x' * 40}\n" for n in range(120_000))
    scanned(varve, {"big.csv": f"id,code,pad\n{rows}0,later,x\n"})
    fields = by_field(varve("resources", "show", "lake", "big.csv"))
    assert fields["id"]["estimated"]
    assert fields["id"]["distinct"] == pytest.approx(120_000, rel=0.02)
    assert varve.rows('SELECT DISTINCT code FROM "lake/big.csv" ORDER BY 1') == [
        ["1.10"],
        ["later"],
    ]


def test_links_do_not_lead_out(varve: Varve) -> None:
    lake, outside = varve.folder / "lake", varve.folder / "lake-outside"
    varve.write("lake-outside/secret.csv", "id,amount\n7,7.77\n")
    varve.write("lake/d/own.csv", ONE)
    (lake / "out.csv").symlink_to(outside / "secret.csv")
    (lake / "out").symlink_to(outside)
    (lake / "loop").symlink_to(lake)
    (lake / "in.csv").symlink_to("d/own.csv")
    os.mkfifo(lake / "pipe.csv")
    scanned(varve, {})
    assert found(varve) == {"d/own.csv": 1}

    (lake / "d/own.csv").unlink()
    (lake / "d/own.csv").symlink_to(outside / "secret.csv")
    assert varve.refused("query", 'FROM "lake/d/own.csv"')["code"] == "source_changed"
    assert varve.refused("query", 'FROM "lake/../lake-outside/secret.csv"')["code"] == "not_found"
    assert varve.refused("query", "FROM 'lake_outside/secret.csv'")["code"] == "sql_not_allowed"


def test_the_workspace_is_no_part_of_a_source(tmp_path: Path) -> None:
    varve = Varve(tmp_path, workspace="work/lake/workspace")
    varve("load", "orders", varve.write("orders.csv", ONE))
    assert totals(scanned(varve, files("a.csv"))) == (1, 0, 0)
    refusal = varve.refused("sources", "add", "within", varve.workspace / "tables")
    assert refusal["code"] == "path_not_allowed"


def test_browsing_needs_no_source_and_a_query_does(varve: Varve) -> None:
    scanned(varve, three("s") | files("d/e/t.csv", content=OTHER))
    before = varve("resources", "list", "lake")
    assert {p: r["kind"] for p, r in by_path(before).items()} == {"d": "folder", "s": "file_set"}
    varve.rows('FROM "lake/s"')
    shutil.rmtree(varve.folder / "lake")
    varve.refused("sources", "scan", "lake")
    varve.refused("query", 'FROM "lake/s"')
    assert varve("resources", "list", "lake") == before
    assert by_field(varve("resources", "show", "lake", "d/e/t.csv"))["city"]["samples"] == ["Bern"]
    assert varve("sources", "show", "lake")["stages"][0]["state"] == "failed"
    assert found(varve, "CITY") == {"d/e/t.csv": 1}
    assert found(varve, "--kind", "file_set", "--format", "csv") == {"s": 3}
    assert list(by_path(varve("search", "amount"))) == ["s"]


def test_refresh_lists_one_folder(varve: Varve) -> None:
    scanned(varve, files("d/a.csv", "d/gone/b.csv") | files("c.csv", content=OTHER))
    seen = by_path(varve("resources", "list", "lake"))["c.csv"]["seen_at"]
    shutil.rmtree(varve.folder / "lake/d/gone")
    for path in ("d/new.csv", "d/sub/e.csv", "top.csv"):
        varve.write(f"lake/{path}", OTHER)
    listed = by_path(varve("resources", "refresh", "lake", "d"))
    assert list(listed) == ["d/a.csv", "d/new.csv", "d/sub"]
    assert listed["d/new.csv"]["pending"]
    assert listed["d/a.csv"]["seen_at"] > seen
    assert found(varve) == {"c.csv": 1, "d/a.csv": 1, "d/new.csv": None}
    assert varve("sources", "scan", "lake")["read"] == 3


def test_a_query_reads_the_file_as_it_is_now(varve: Varve) -> None:
    scanned(varve, files("a.csv"))
    assert varve.rows('FROM "lake/A.csv"') == [[1, "2.50"]]
    varve.write("lake/a.csv", "id,amount\n2,3.50\n")
    assert varve.rows('FROM "lake/a.csv"') == [[2, "3.50"]]
    varve.write("lake/a.csv", "id,amount\n2,3.505\n")
    assert "line 2" in varve.refused("query", 'FROM "lake/a.csv"')["message"]
    varve.write("lake/a.csv", "id,amount,more\n2,3.50,x\n")
    assert varve.refused("query", 'FROM "lake/a.csv"')["code"] == "source_changed"
    assert varve.refused("query", 'FROM "lake/a.csv"', "--at", "lake=1")["code"] == "no_history"
    assert varve.refused("query", "FROM lake")["code"] == "no_records"
    varve.refused("edit", 'DELETE FROM "lake/a.csv"')
    assert varve.refused("load", "lake", "lake/a.csv")["code"] == "wrong_kind"


def test_what_is_built_on_a_source_follows_it_and_holds_it(varve: Varve) -> None:
    scanned(varve, three("s"))
    varve("load", "names", varve.write("names.csv", "id,name\n1,Ada\n"), "--key", "id")
    sql = 'SELECT name, sum(amount) AS total FROM "lake/s" JOIN names USING (id) GROUP BY 1'
    varve("view", "seen", sql)
    varve("derive", "kept", sql)
    assert varve("resources", "load", "copy", "lake/s")["added"] == 3
    varve.write("lake/s/d.csv", ONE)
    varve("sources", "scan", "lake")
    assert varve.rows("FROM seen") == varve.rows("FROM kept") == [["Ada", "10.00"]]
    shutil.rmtree(varve.workspace / "copies")
    assert varve.rows("FROM kept") == [["Ada", "10.00"]]
    assert not (varve.workspace / "copies").exists(), "It read the source to learn nothing."
    varve.rows("FROM seen")
    assert {"seen", "kept", "copy"} <= {node["name"] for node in varve("lineage", "lake")["nodes"]}
    assert [model["name"] for model in varve("models", "list")["models"]] == ["seen"]

    assert varve.refused("trash", "lake")["code"] == "in_use"
    for name in ("seen", "kept", "lake"):
        varve("trash", name)
    assert found(varve) == {}
    varve("untrash", "lake")
    assert found(varve) == {"s": 4}
    varve("trash", "lake")
    varve("purge", "lake", "--yes")
    assert list((varve.workspace / "copies").iterdir()) == []
    assert len(list((varve.folder / "lake/s").iterdir())) == 4
    varve("verify")


@pytest.mark.parametrize(
    ("patterns", "records"),
    [
        (["--include", "s/y=1"], {"s": 2}),
        (["--include", "**/?.csv", "--exclude", "y=2"], {"s": 2, "d/é.csv": 1}),
        (["--include", "*.json", "--include", "/d/*"], {"d/é.csv": 1, "d/e/f.json": 1}),
        (["--include", "d/*.json"], {}),
        (["--include", "e/"], {}),
        (["--exclude", "d/**"], {"s": 3}),
    ],
)
def test_a_virtual_folder_holds_what_its_patterns_admit(
    varve: Varve, patterns: list[str], records: dict[str, int]
) -> None:
    tree = files("s/y=1/a.csv", "s/y=1/b.csv", "s/y=2/a.csv", "d/é.csv")
    scanned(varve, tree | {"d/e/f.json": '[{"id": 1}]'})
    varve("virtual-folders", "set", "part", "lake", *patterns)
    assert found(varve, "--name", "part") == records
    top = by_path(varve("resources", "list", "part"))
    assert set(top) == {path.partition("/")[0] for path in records}
    if "s" in records:
        assert varve.rows('SELECT count(*) FROM "part/s"') == [[records["s"]]]
    folders = varve("virtual-folders", "list", "lake")["folders"]
    assert [(folder["name"], folder["root"]) for folder in folders] == [
        ("lake", True),
        ("part", False),
    ]


def test_bad_requests_are_refused_and_leave_nothing(varve: Varve) -> None:
    folder = (varve.folder / varve.write("lake/a.csv", ONE)).parent
    for flags in (
        [folder / "absent"],
        [folder / "a.csv"],
        [folder, "--schedule", "often"],
        [folder, "--zone", "Mars/Olympus"],
        [folder, "--set-files", 1],
        [folder, "--encoding", "klingon"],
    ):
        assert varve.run("sources", "add", "lake", *flags).returncode in (1, 2), flags
    assert varve("sources", "list")["sources"] == []


def test_findings_are_whole_and_safe_in_a_spreadsheet(varve: Varve) -> None:
    scanned(varve, files("=cmd().csv") | {f"s/{n}.csv": OTHER for n in range(1_001)})

    def export(*words: object) -> list[list[str]]:
        varve("findings", "out.csv", *words)
        with (varve.folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    assert export("resources search", "--with", "words=amount", "--properties", "path,records") == [
        ["path", "records"],
        ["'=cmd().csv", "1"],
    ]
    members = export("resources.list", "lake", "--with", "path=s", "--with", "members=true")
    assert len(members) == 1 + 1_001
    assert {"path", "kind", "tags", "seen_at"} < set(members[0])
    assert export("search", "--with", "words=lake", "--properties", "name") == [["name"], ["lake"]]
    assert varve.refused("findings", "out.csv", "trash", "lake")["code"] == "not_found"


def test_the_corpus_reads_in_place_as_it_loads(varve: Varve, corpus: Path) -> None:
    varve("sources", "add", "lake", corpus)
    scan = varve("sources", "scan", "lake")
    assert scan["resources"] > 2 * scan["failed"] > 0
    readable = [
        path
        for path, it in by_path(varve("resources", "search", "--limit", 1000)).items()
        if it["kind"] == "file" and "records" in it
    ]
    for number, path in enumerate(readable[:: int(os.environ.get("VARVE_STRIDE", "8"))]):
        varve("load", f"t{number}", corpus / path)
        loaded, in_place = varve("query", f"FROM t{number}"), varve("query", f'FROM "lake/{path}"')
        assert (in_place["columns"], in_place["rows"]) == (loaded["columns"], loaded["rows"]), path
