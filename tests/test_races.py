"""Processes that write at once lose nothing and break no key."""

import json
from collections.abc import Iterable

import pytest

from harness import delta_rs
from harness.program import PATIENCE_SECONDS, Answer, Varve, counts

WRITERS = range(8)
HEADER = ["id", "writer"]


def race(varve: Varve, commands: Iterable[list[object]]) -> list[Answer]:
    processes = [varve.start("--json", *command) for command in commands]
    outputs = [process.communicate(timeout=PATIENCE_SECONDS)[0] for process in processes]
    assert {process.returncode for process in processes} <= {0, 1}, outputs
    return [json.loads(output) for output in outputs]


def file_of(varve: Varve, writer: int, ids: Iterable[int]) -> str:
    return varve.write_csv(f"{writer}.csv", HEADER, ([id, writer] for id in ids))


def landed(answers: list[Answer]) -> list[Answer]:
    assert [answer for answer in answers if "error" in answer] == []
    return answers


@pytest.mark.parametrize("key", [[], ["--key", "id"]], ids=["no key", "key"])
@pytest.mark.parametrize("existing", ["nothing", "workspace", "dataset"])
def test_eight_appends_all_land(varve: Varve, existing: str, key: list[str]) -> None:
    if existing != "nothing":
        name = "t" if existing == "dataset" else "other"
        varve.create(name, dict.fromkeys(HEADER, "int64"), key=key[1:])
    files = [file_of(varve, writer, range(writer, 1600, 8)) for writer in WRITERS]
    answers = landed(race(varve, (["load", "t", file, *key] for file in files)))

    assert sorted((a["version"], a["total"]) for a in answers) == [
        (n, n * 200) for n in range(1, 9)
    ]
    assert varve.rows("SELECT * FROM t ORDER BY id") == [[id, id % 8] for id in range(1600)]
    delta_rs.check_workspace(varve)


def test_eight_datasets_start_one_workspace(varve: Varve) -> None:
    landed(race(varve, [["load", f"t{w}", file_of(varve, w, range(w + 1))] for w in WRITERS]))
    listed = [(dataset["name"], dataset["rows"]) for dataset in varve("list")["datasets"]]
    assert listed == [(f"t{writer}", writer + 1) for writer in WRITERS]


def test_overlapping_upserts_land_one_after_another(varve: Varve) -> None:
    ids = [range(writer * 50, writer * 50 + 200) for writer in WRITERS]
    files = [file_of(varve, writer, ids[writer]) for writer in WRITERS]
    answers = landed(race(varve, (["load", "t", f, "--key=id", "--mode=upsert"] for f in files)))

    state: dict[int, int] = {}
    for version, writer in enumerate(sorted(WRITERS, key=lambda w: answers[w]["version"]), 1):
        updated = len(state.keys() & ids[writer])
        state |= dict.fromkeys(ids[writer], writer)
        assert counts(answers[writer]) == (200 - updated, updated, 0, 0, len(state))
        rows = varve.rows("SELECT * FROM t ORDER BY id", "--at", f"t={version}")
        assert list(map(tuple, rows)) == sorted(state.items())
    delta_rs.check_workspace(varve)


@pytest.mark.parametrize(
    "rule", [{"key": ["id"]}, {"checks": [{"kind": "unique", "columns": ["id"]}]}], ids=str
)
def test_one_of_eight_appends_gets_a_contested_value(varve: Varve, rule: dict) -> None:
    varve.create("t", dict.fromkeys(HEADER, "int64"), **rule)
    answers = race(varve, [["load", "t", file_of(varve, w, [w, 99])] for w in WRITERS])

    [winner] = [writer for writer in WRITERS if "error" not in answers[writer]]
    assert {answer["error"]["code"] for answer in answers if "error" in answer} == {"bad_rows"}
    assert varve.rows("SELECT * FROM t ORDER BY id") == [[winner, winner], [99, winner]]
    delta_rs.check_workspace(varve)


def test_replaces_at_once_never_mix(varve: Varve) -> None:
    varve.create("t", dict.fromkeys(HEADER, "int64"))
    files = [file_of(varve, writer, range(500 + writer)) for writer in WRITERS]
    answers = landed(race(varve, (["load", "t", file, "--mode=replace"] for file in files)))

    for writer, answer in enumerate(answers):
        sql = "SELECT writer, count(*) FROM t GROUP BY writer"
        assert varve.rows(sql, "--at", f"t={answer['version']}") == [[writer, 500 + writer]]
    delta_rs.check_workspace(varve)


def test_one_idempotency_key_lands_once(varve: Varve) -> None:
    command = ["load", "t", file_of(varve, 0, range(100)), "--idempotency-key", "monday"]
    answers = landed(race(varve, [command] * 8))

    assert len({answer["id"] for answer in answers}) == 1
    assert varve.rows("SELECT count(*) FROM t") == [[100]]


def test_loads_that_each_add_a_column_keep_them_all(varve: Varve) -> None:
    varve("load", "t", varve.write("first.jsonl", '{"id": -1}\n'), "--key", "id")
    files = [varve.write(f"{w}.jsonl", json.dumps({"id": w, f"c{w}": w})) for w in WRITERS]
    landed(race(varve, (["load", "t", file, "--add-columns"] for file in files)))

    columns = ", ".join(f"c{writer}" for writer in WRITERS)
    assert varve.rows(f"SELECT {columns} FROM t ORDER BY id") == [
        [writer if writer == id else None for writer in WRITERS] for id in range(-1, 8)
    ]
    delta_rs.check_workspace(varve)


def test_a_reader_sees_only_whole_versions(varve: Varve) -> None:
    varve("load", "t", file_of(varve, 9, range(100)))
    loads = [["load", "t", file_of(varve, writer, range(100))] for writer in range(4)]
    query = ["query", "SELECT count(*) FROM t"]
    answers = landed(race(varve, [command for load in loads for command in (load, query)]))

    for answer in answers[1::2]:
        assert answer["rows"] == [[100 * answer["datasets"]["t"]["version"]]]
