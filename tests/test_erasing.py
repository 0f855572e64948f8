"""`erase` takes rows out of every version and every byte, and leaves all else as it was."""

import itertools
import json
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from harness import delta_rs
from harness.clustered import Clustered
from harness.feeds import feed
from harness.kills import killed_at, run_until
from harness.program import Answer, Varve, counts
from harness.remains import everything_in, holders
from harness.server import Caller, Server

# Each of her values has it, and sorts last, so that statistics would hold it too.
MARK = "zq9x"
HER = f"{MARK}@example.org"
ERASE = ["erase", "people", "--where", "email = $email", "--param", f"email={HER}", "--yes"]


def remains(varve: Varve) -> list[str]:
    return holders(everything_in(varve), MARK)


def load(varve: Varve, text: str, *flags: object, name: str = "people") -> Answer:
    return varve("load", name, varve.write("rows.csv", text), *flags)


def versions(varve: Varve) -> list[Answer]:
    return varve("history", "people")["versions"][::-1]


def rows_by_version(varve: Varve) -> dict[int, list[list[object]]]:
    return {
        each["version"]: varve.rows("FROM people ORDER BY ALL", "--at", f"people={each['version']}")
        for each in versions(varve)
        if not each["expired"]
    }


def tables(varve: Varve) -> list[str]:
    return [path.suffix for path in (varve.workspace / "tables").iterdir() if any(path.iterdir())]


def small_history(varve: Varve) -> None:
    load(varve, f"id,email\n1,a@example.org\n7,{HER}\n", "--key", "id")
    load(varve, "id,email\n1,b@example.org\n2,c@example.org\n", "--mode", "upsert")


def long_history(varve: Varve, vectors: bool) -> None:
    """She is number 7, and has the address in some versions only."""
    others = "".join(f"{id},p{id}@example.org,{id}00,a\n" for id in range(1, 7))
    load(varve, f"id,email,phone,team\n{others}7,{MARK}-old@example.org,1,a\n", "--key", "id")
    if vectors:
        varve("alter", "people", "--deletion-vectors")
    varve("edit", "UPDATE people SET email = $1 WHERE id = 7", "--param", HER)
    varve("name", "people", "audit_2024")
    upsert = ["--mode", "upsert"]
    load(varve, f"id,email,phone,team,note\n7,{HER},2,a,{MARK} late\n8,h@x.org,8,b,\n", *upsert)
    load(varve, "id,email,phone,team\n9,i@x.org,9,b\n", "--idempotency-key", "monday")
    varve("alter", "people", "--type", "phone=text")
    varve("edit", f"UPDATE people SET phone = '{MARK}-555' WHERE id = 7")
    varve("edit", "DELETE FROM people WHERE id = 2")
    varve("alter", "people", "--drop", "email")
    varve("edit", "DELETE FROM people WHERE id = 7")
    varve("optimize", "people")
    varve("restore", "people", 3)
    load(varve, "id,phone,team\n10,10,c\n")


@pytest.mark.parametrize("vectors", [False, True], ids=["plain", "with deletion vectors"])
def test_no_byte_keeps_her_and_all_else_stays(varve: Varve, vectors: bool) -> None:
    long_history(varve, vectors)
    table = Path(varve("show", "people")["location"])
    (table / "part-stray.parquet").write_text(HER)
    rows, history = rows_by_version(varve), versions(varve)
    assert {Path(name).suffix for name in remains(varve)} == {".json", ".parquet"}
    assert list(table.glob("_delta_log/*.checkpoint.parquet"))

    rehearsed = varve(*ERASE[:-1], "--dry-run")
    assert varve.refused(*ERASE[:-1])["flags"] == ["--yes"]
    assert rows_by_version(varve) == rows
    erased = varve(*ERASE)

    assert remains(varve) == []
    assert erased["location"] == varve("show", "people")["location"] == f"{table}.1"
    assert not table.exists()
    had_her = [version for version, each in rows.items() if any(row[0] == 7 for row in each)]
    for answer in (rehearsed, erased):
        assert (answer["rows"], answer["latest"], answer["versions"]) == (1, 1, len(had_her))
    left = {version: [row for row in each if row[0] != 7] for version, each in rows.items()}
    assert rows_by_version(varve) == left
    kept = ["version", "log_version", "committed_at", "id", "author", "names", "structure_version"]
    for before, after in zip(history, versions(varve), strict=True):
        assert [before[field] for field in kept] == [after[field] for field in kept]
        assert after.get("erased", 0) == (after["version"] in had_her)
        diff = varve("diff", "people", after["version"] - 1, after["version"])
        assert (after["added"], after["removed"]) == (diff["added"], diff["removed"])
    assert counts(versions(varve)[1]) == (0, 0, 0, 0, 6)
    assert [each["rows"] for each in varve("history", "people")["erasures"]] == [1]
    delta_rs.check_workspace(varve)

    again = load(varve, "id,email,phone,team\n9,i@x.org,9,b\n", "--idempotency-key", "monday")
    assert not again["changed"]
    assert load(varve, "id,phone,team\n11,11,c\n")["version"] == len(history) + 1
    assert varve("erase", "people", "--where", "id = 1", "--yes")["location"] == f"{table}.2"
    assert varve(*ERASE)["location"] == f"{table}.2"
    varve("vacuum")
    varve("verify")
    varve("trash", "people")
    varve("purge", "people", "--yes")
    assert tables(varve) == []


def test_rows_with_no_key_and_fields_with_no_column(varve: Varve) -> None:
    load(varve, "n\n1\n1\n")
    load(varve, f"n,email\n2,{HER}\n2,{HER}\n2,a@example.org\n")
    varve("alter", "people", "--add", "email=text")
    load(varve, f"n,email\n3,{HER}\n")

    erased = varve(*ERASE)

    assert (erased["latest"], erased["versions"], remains(varve)) == (3, 2, [])
    assert varve.rows("FROM people ORDER BY n") == [[1, None], [1, None], [2, "a@example.org"]]
    assert [each["added"] for each in versions(varve)] == [2, 1, 0]
    delta_rs.check_workspace(varve)


def test_what_only_an_expired_version_or_an_old_check_held(varve: Varve) -> None:
    small_history(varve)
    varve("alter", "people", "--check", f"one_of:email={HER},b@example.org,c@example.org")
    load(varve, "id,email\n1,b@example.org\n", "--mode", "replace")
    varve("alter", "people", "--check", "one_of:email=b@example.org")
    varve("vacuum", "people", "--keep", 1)
    assert remains(varve)

    assert varve(*ERASE)["rows"] == 0

    assert remains(varve) == []
    assert [each["expired"] for each in versions(varve)] == [True, True, False]
    delta_rs.check_workspace(varve)


def test_a_value_that_stayed_goes_once_a_condition_quotes_it(varve: Varve) -> None:
    small_history(varve)
    varve("alter", "people", "--check", f"one_of:email={HER},b@example.org,c@example.org")
    notes = varve("erase", "people", "--where", "id = 7", "--yes")["notes"]
    assert any("a condition that quotes the value" in note for note in notes)
    varve("alter", "people", "--check", "one_of:email=b@example.org,c@example.org")
    assert remains(varve)

    assert varve(*ERASE)["rows"] == 0

    assert remains(varve) == []


def test_a_feed_still_knows_a_file_whose_name_was_erased(varve: Varve) -> None:
    varve.write(f"inbox/{HER}.csv", f"id,email\n1,a@example.org\n7,{HER}\n")
    feed(varve, "./inbox", name="people")

    varve(*ERASE)

    assert remains(varve) == []
    assert not varve("sync", "people")["changed"]
    assert varve.rows("FROM people") == [[1, "a@example.org"]]


def test_short_numbers_and_dates_are_no_telltales(varve: Varve) -> None:
    common = ["'2024'", "'-1234.56'", "'2024-03-09'", "'2024-03-09T08:00:00Z'"]
    values = [*common, "'5550123'"]
    with Server(varve) as server:
        owner = server.owner
        owner.load("people", "id,email\n1,a@example.org\n")
        for value in values:
            owner("query.run", sql=f"SELECT {value}")

        owner("datasets.erase", name="people", where=f"email IN ({', '.join(values)})", yes=True)

        left = {each["sql"] for each in owner("queries.list")["queries"]}
        assert left == {f"SELECT {value}" for value in common}


def test_another_engines_commits_and_its_conditions(varve: Varve) -> None:
    small_history(varve)
    location = varve("show", "people")["location"]
    write_deltalake(location, pa.table({"id": [8], "email": [HER]}), mode="append")
    DeltaTable(location).delete(f"email = '{HER}' AND id = 7")
    history = versions(varve)

    assert varve(*ERASE)["rows"] == 2

    assert remains(varve) == []
    assert [(each["id"], each["external"]) for each in versions(varve)] == [
        (each["id"], each["external"]) for each in history
    ]
    delta_rs.check_workspace(varve)


def test_a_file_goes_with_its_content_and_its_name(varve: Varve) -> None:
    varve("create", "scans", "--kind", "object")
    varve("load", "scans", varve.write(f"{MARK}.txt", f"{MARK} first"), varve.write("a.txt", "a"))
    varve("load", "scans", varve.write(f"{MARK}.txt", f"{MARK} second"))
    varve("objects", "remove", "scans", f"{MARK}.txt")

    varve("erase", "scans", "--where", f"path = '{MARK}.txt'", "--yes")

    assert remains(varve) == []
    assert varve.run("objects", "get", "scans", "a.txt").stdout == "a"
    varve("verify")


def test_copies_are_named_and_can_be_erased_in_turn(varve: Varve) -> None:
    small_history(varve)
    varve("derive", "derived", "FROM people")
    varve("save", "saved", "FROM derived")

    assert varve(*ERASE)["copies"] == ["derived", "saved"]

    assert varve.rows("SELECT count(*) FROM derived") == [[2]]
    for copy in ("derived", "saved"):
        assert remains(varve)
        assert varve("erase", copy, *ERASE[2:])["rows"] == 1
    assert remains(varve) == []
    delta_rs.check_workspace(varve)


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ("emial = 'a'", "unknown_column"),
        ("email = $missing", "bad_parameter"),
        ("id IN (SELECT 1)", "sql_not_allowed"),
        ("id = 1) OR (true", "bad_sql"),
        ("7", "bad_sql"),
        ("id", "bad_sql"),
        ("email::INTEGER = 1", "query_failed"),
    ],
)
def test_a_bad_condition_erases_nothing(varve: Varve, condition: str, code: str) -> None:
    load(varve, f"id,email\n7,{HER}\n")
    assert varve.refused("erase", "people", "--where", condition, "--yes")["code"] == code
    assert (varve.rows("FROM people"), tables(varve)) == ([[7, HER]], [""])


def test_a_fault_is_placed_in_the_condition_and_a_miss_is_said(varve: Varve) -> None:
    load(varve, f"id,email\n7,{HER}\n")
    error = varve.refused("erase", "people", "--where", "id = 7 AND emial = 'a'", "--yes")
    assert "line 1, column 12" in error["message"]

    (varve.workspace / "catalog.db.damaged-1").write_text(HER)
    said = varve.run("erase", "people", "--where", "id = 8", "--yes").stdout
    assert said.startswith("No row of any version matches")
    assert "catalog.db.damaged-1 may hold erased values" in said


def leave_traces(server: Server) -> None:
    """Puts her in each place where a server keeps values."""
    owner = server.owner
    owner.load("people", f"id,email\n1,a@example.org\n7,{HER}\n", key=["id"])
    owner("query.run", sql=f"FROM people WHERE email = '{HER}'")
    owner("query.run", sql="FROM people")
    owner("datasets.profile", name="people")
    owner("exports.create", sql="FROM people", file="all.parquet")
    bad = owner.upload("bad.csv", f"id,email\n{MARK},{HER}\n")
    owner.refused("datasets.load", name="people", files=[bad], rejects="rejects.csv")
    owner.upload("unused.csv", f"id,email\n7,{HER}\n")
    logs = [{"id": "x", "email": HER}, {"id": "y", "email": "other@example.org"}]
    lines = [*map(json.dumps, logs), f'{{"email": "{HER}", ']
    owner.load("logs", "id,email\n1,a@example.org\n")
    owner("events.lines", name="logs", content="\n".join(lines))


def erase_traces(server: Server) -> None:
    owner = server.owner
    request = {"where": "email = $1", "param": [HER], "yes": True}
    assert owner("datasets.erase", name="people", **request)["rows"] == 1
    assert owner("datasets.erase", name="logs", **request)["dead_letters"] == 2
    assert owner("query.run", sql="FROM people")["rows"] == [[1, "a@example.org"]]
    assert MARK not in json.dumps(owner("datasets.profile", name="people"))
    assert len(owner("dead_letters.list", name="logs")["dead_letters"]) == 1
    assert {each["sql"] for each in owner("queries.list")["queries"]} == {"FROM people"}
    entries = [each for each in owner("audit.list")["entries"] if "erase" in each["operation"]]
    assert [(each["actor"], each["subject"]) for each in entries] == [
        ("owner", "logs"),
        ("owner", "people"),
    ]
    assert MARK not in server.log_file.read_text()


def test_a_server_keeps_no_trace(varve: Varve) -> None:
    with Server(varve) as server:
        leave_traces(server)
        places = {name.split("/")[0].split(".")[0] for name in remains(varve)}
        assert places == {"catalog", "exports", "staging", "tables"}
        erase_traces(server)
        assert remains(varve) == []


def test_a_bucket_and_postgresql_keep_no_trace(clustered: Clustered) -> None:
    with Server(clustered) as server, Server(clustered.node("other"), set_up=False) as other:
        leave_traces(server)
        elsewhere = Caller(other, key=server.owner.key)
        assert [7, HER] in elsewhere("query.run", sql="FROM people")["rows"]
        places = {name.split("/")[0] for name in remains(clustered)}
        assert places == {"catalog", "exports", "staging", "tables"}
        erase_traces(server)
        assert remains(clustered) == []
        assert elsewhere("query.run", sql="FROM people")["rows"] == [[1, "a@example.org"]]
        assert elsewhere.load("people", "id,email\n2,b@example.org\n")["version"] == 2
    delta_rs.check_workspace(clustered)


@pytest.mark.parametrize("place", ["varve", "clustered"])
def test_no_write_is_lost_while_it_switches(place: str, request: pytest.FixtureRequest) -> None:
    varve = request.getfixturevalue(place)
    with Server(varve) as server, ThreadPoolExecutor() as pool:
        server.owner.load("people", "id,email\n" + "".join(f"-{n},x\n" for n in range(1, 3)))

        def erase() -> None:
            for n in range(1, 3):
                varve("erase", "people", "--where", f"id = -{n}", "--yes")

        def write(first: int) -> list[int]:
            ids = itertools.takewhile(lambda _: not erasing.done(), itertools.count(first, 3))
            rows = ({"id": id, "email": "a"} for id in ids)
            return [
                row["id"] for row in rows if server.owner("rows.load", name="people", rows=[row])
            ]

        erasing = pool.submit(erase)
        acknowledged = sorted(itertools.chain(*pool.map(write, range(3))))
        erasing.result()
    assert varve.rows("SELECT id FROM people ORDER BY id") == [[id] for id in acknowledged]
    assert varve("show", "people")["location"].endswith(".2")
    varve("verify")


def test_a_writer_that_sleeps_through_it_lands_once(varve: Varve) -> None:
    small_history(varve)
    saved = shutil.copytree(varve.workspace, varve.folder / "saved")
    command = ["load", "people", varve.write("new.csv", "id,email\n1,new\n"), "--mode", "upsert"]
    for moment in itertools.count(1, 2):
        shutil.rmtree(varve.workspace)
        shutil.copytree(saved, varve.workspace)
        writer, is_reached = run_until(varve, varve.workspace / "tables", moment, command)
        writer.send_signal(signal.SIGSTOP)
        eraser = varve.start(*ERASE)
        with suppress(subprocess.TimeoutExpired):
            eraser.wait(1)  # It waits if the writer has stopped inside the catalog.
        writer.send_signal(signal.SIGCONT)
        for process in (writer, eraser):
            errors = process.communicate()[1]
            assert process.returncode == 0, f"moment {moment}: {errors}"
        assert varve.rows("FROM people ORDER BY id") == [[1, "new"], [2, "c@example.org"]]
        assert (len(versions(varve)), remains(varve)) == (3, []), f"moment {moment}"
        if not is_reached:
            break


def test_a_killed_erasure_leaves_old_or_new(varve: Varve) -> None:
    small_history(varve)
    saved = shutil.copytree(varve.workspace, varve.folder / "saved")
    outcomes = set()
    for moment in itertools.count(1, 4):
        shutil.rmtree(varve.workspace)
        shutil.copytree(saved, varve.workspace)
        if not killed_at(varve, moment, ERASE):
            break
        load(varve, "id,email\n3,d@example.org\n")
        ids = [id for (id,) in varve.rows("SELECT id FROM people ORDER BY id")]
        assert ids in ([1, 2, 3, 7], [1, 2, 3]), f"moment {moment}"
        outcomes.add(len(ids))
        varve(*ERASE) if 7 in ids else varve("vacuum")
        assert (remains(varve), tables(varve)) == ([], [".1"]), f"moment {moment}"
        assert [each["total"] for each in versions(varve)] == [1, 2, 3], f"moment {moment}"
        varve("verify")
    assert outcomes == {3, 4}
