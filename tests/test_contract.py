"""What scripts rely on: the fields of --json, exit statuses, hints that run, and the workspace."""

import csv
import getpass
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness.program import Answer, Varve

OUTCOME = {"id", "dataset", "mode", "version", "structure_version", "changed", "added", "updated"}
OUTCOME |= {"unchanged", "removed", "total", "verified", "freshness", "notes"}


@pytest.fixture
def orders(varve: Varve) -> Answer:
    """The answer to the load that creates the dataset."""
    file = varve.write("orders.csv", "id,amount\n1,12.50\n9007199254740993,\n")
    return varve("load", "orders", file, "--key", "id")


def stored_files(varve: Varve) -> set[Path]:
    files = (path for path in varve.workspace.rglob("*") if path.is_file())
    return {file for file in files if not file.name.startswith("catalog.db")}


def test_the_fields_of_a_load_and_a_restore(varve: Varve, orders: Answer) -> None:
    varve("load", "orders", varve.write("more.csv", "id,amount\n2,1.00\n"))
    restored = varve("restore", "orders", 1)
    for answer, mode, version in [(orders, "append", 1), (restored, "restore", 3)]:
        assert answer.keys() >= OUTCOME
        assert (answer["dataset"], answer["mode"], answer["version"]) == ("orders", mode, version)
        assert answer["changed"] is True
        assert answer["freshness"] == "unknown"
    assert orders["id"] != restored["id"]


@pytest.mark.usefixtures("orders")
def test_the_fields_of_a_query(varve: Varve) -> None:
    answer = varve("query", "SELECT * FROM orders")
    assert answer["columns"] == [
        {"name": "id", "type": "int64"},
        {"name": "amount", "type": "decimal(18,2)"},
    ]
    assert answer["rows"] == [[1, "12.50"], ["9007199254740993", None]]
    assert answer["truncated"] is False
    reading = {"version": 1, "structure_version": 1, "freshness": "unknown"}
    assert answer["datasets"]["orders"].items() >= reading.items()


@pytest.mark.usefixtures("orders")
def test_the_fields_of_show(varve: Varve) -> None:
    shown = varve("show", "orders")
    facts = {"name": "orders", "kind": "delta", "version": 1, "structure_version": 1, "rows": 2}
    assert shown.items() >= (facts | {"freshness": "unknown"}).items()
    assert shown["structure"]["key"] == ["id"]
    assert Path(shown["location"]).parent == varve.workspace / "tables"
    assert Path(shown["location"]).name.startswith("orders-")


def test_history_tells_of_several_files_as_one_load_made_now(varve: Varve) -> None:
    files = [varve.write("a.csv", "id\n1\n"), varve.write("b.jsonl", '{"id": 2}\n')]
    before = datetime.now(UTC) - timedelta(milliseconds=1)
    answer = varve("load", "t", *files)
    [version] = varve("history", "t")["versions"]

    assert (version["id"], version["author"]) == (answer["id"], getpass.getuser())
    assert [file["name"] for file in version["files"]] == files
    assert version["as_of"] == version["committed_at"]
    assert before <= datetime.fromisoformat(version["as_of"]) <= datetime.now(UTC)


def test_a_structure_is_shown_as_it_was_given(varve: Varve) -> None:
    varve.create("customers", {"customer_id": "int64"}, key=["customer_id"])
    structure = {
        "columns": [
            {"name": "order_id", "type": "int64", "required": True},
            {"name": "customer_id", "type": "int64"},
            {"name": "placed_at", "type": "timestamp", "zone": "Europe/Berlin"},
            {"name": "status", "type": "text", "alias": "状態", "description": "Where it stands."},
        ],
        "key": ["order_id"],
        "mode": "upsert",
        "refresh": "daily",
        "keep_extra": True,
        "checks": [{"kind": "one_of", "columns": ["status"], "values": ["open", "shipped"]}],
        "relationships": [{"columns": ["customer_id"], "to": "customers"}],
    }
    varve("create", "orders", "--structure", varve.write("s.json", json.dumps(structure)))
    shown = varve("show", "orders")
    assert (shown["structure"], shown["version"], shown["rows"]) == (structure, 0, 0)


def test_freshness_follows_the_as_of_and_the_expected_refresh(varve: Varve) -> None:
    varve.create("t", {"id": "int64"}, refresh="daily")
    file = varve.write("a.csv", "id\n1\n")
    assert varve("load", "t", file, "--as-of", "2020-01-01")["freshness"] == "out_of_date"
    assert varve("load", "t", file)["freshness"] == "up_to_date"


@pytest.mark.usefixtures("orders")
def test_a_refusal_lists_20_problems_counts_them_all_and_writes_nothing(varve: Varve) -> None:
    rows = [[id, "lots"] for id in range(10, 40)] + [[None, "1.00"]] * 3 + [[50, "1.00"]]
    before = stored_files(varve)
    file = varve.write_csv("bad.csv", ["id", "amount"], rows)
    error = varve.refused("load", "orders", file, "--rejects", "rejects.csv")

    assert error.keys() >= {"code", "message", "hint", "problems"}
    assert [problem["line"] for problem in error["problems"]] == list(range(2, 22))
    first = {"file": "bad.csv", "line": 2, "column": "amount", "value": "lots", "rule": "type"}
    assert error["problems"][0].items() >= first.items()
    assert {count["column"]: count["count"] for count in error["counts"]} == {"amount": 30, "id": 3}
    with (varve.folder / "rejects.csv").open(newline="") as rejects:
        assert len(list(csv.DictReader(rejects))) == 33
    assert stored_files(varve) == before


@pytest.mark.usefixtures("orders")
def test_a_dry_run_gives_the_real_answer_and_writes_nothing(varve: Varve) -> None:
    file = varve.write("more.csv", "id,amount,note\n1,1.125,a\n2,2,b\n")
    command = ["load", "orders", file, "--mode", "replace", "--add-columns"]
    before = stored_files(varve), varve("show", "orders")["structure"]
    dry = varve(*command, "--dry-run")

    assert (stored_files(varve), varve("show", "orders")["structure"]) == before
    real = varve(*command)
    assert {name: dry[name] for name in OUTCOME - {"id"}} == {n: real[n] for n in OUTCOME - {"id"}}


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        pytest.param("id,at\n1,2025-06-02 12:00\n", [], id="a changed row"),
        pytest.param("id,at\n1,2025-06-02 12:00\n", ["--mode", "append"], id="a flag to replace"),
        pytest.param("id\n2\n", [], id="a missing column"),
        pytest.param("id,at\n2,2025-10-26 02:30\n", [], id="a repeated hour"),
        pytest.param("id,at\n2,2025-03-30 02:30\n", [], id="a skipped hour"),
    ],
)
def test_a_hint_is_the_whole_working_command(varve: Varve, content: str, flags: list[str]) -> None:
    first = varve.write("first.csv", "id,at\n1,2025-06-01 12:00\n")
    varve("load", "t", first, "--key", "id", "--zone", "Europe/Berlin")
    command = ["load", "t", varve.write("this week's $HOME.csv", content), *flags]

    as_json = varve.shell(varve.refused(*command)["hint"] + " --dry-run")
    assert json.loads(as_json.stdout)["changed"]
    done = varve.shell(varve.run(*command).stderr.splitlines()[-1])
    assert done.returncode == 0, done.stdout
    assert varve("show", "t")["version"] == 2


@pytest.mark.parametrize(("rows", "cut"), [(10_000, False), (10_001, True)])
def test_only_table_and_json_stop_at_10_000_rows(varve: Varve, rows: int, cut: bool) -> None:
    varve("load", "t", varve.write_csv("n.csv", ["n"], ([n] for n in range(rows))))

    def output(format: str) -> str:
        return varve.run("query", "SELECT n FROM t ORDER BY n", "--format", format).stdout

    answer = json.loads(output("json"))
    assert (len(answer["rows"]), answer["truncated"]) == (10_000, cut)
    assert ("the answer was cut" in output("table").splitlines()[-1]) == cut
    assert output("csv").split() == ["n", *map(str, range(rows))]
    assert [json.loads(line)["n"] for line in output("jsonl").splitlines()] == list(range(rows))


@pytest.mark.usefixtures("orders")
@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["show", "absent"], 1),
        (["load", "orders", "absent.csv"], 1),
        (["query", "DROP TABLE orders"], 1),
        ([], 2),
        (["load", "orders"], 2),
        (["load", "orders", "orders.csv", "--mode", "merge"], 2),
        (["load", "orders", "orders.csv", "--as-of", "someday"], 2),
    ],
    ids=str,
)
def test_a_failure_has_its_status_and_stream(varve: Varve, command: list[str], status: int) -> None:
    error = varve.refused(*command, status=status)
    assert all(error[name] for name in ("code", "message", "hint"))
    done = varve.run(*command)
    assert (done.returncode, done.stdout) == (status, "")
    assert error["message"] in done.stderr


@pytest.mark.usefixtures("orders")
def test_an_answer_that_cannot_be_written_is_the_machines_failure(varve: Varve) -> None:
    assert varve.shell("varve query 'FROM orders' --format csv > /dev/full").returncode == 3


def test_a_workspace_is_made_on_the_first_write(varve: Varve) -> None:
    file = varve.write("a.csv", "id\n1\n")
    assert varve("list")["datasets"] == []
    assert varve.rows("SELECT 1") == [[1]]
    assert varve("load", "t", file, "--dry-run")["added"] == 1
    assert not varve.workspace.exists()

    varve("-w", "deep/other", "load", "t", file)
    assert (varve.folder / "deep/other/catalog.db").exists()
    assert not varve.workspace.exists()
