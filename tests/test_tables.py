"""The tables that varve writes stay plain, and open anywhere."""

import json
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from harness import delta_rs
from harness.program import Varve, counts


@pytest.mark.parametrize("folder", ["a b", "100% sure", "a+b", "it's", "données", "R&D [1]*"])
def test_a_workspace_may_have_any_path(tmp_path: Path, folder: str) -> None:
    varve = Varve(tmp_path, workspace=folder)
    varve("load", "t", varve.write(f"{folder}.csv", "id,n\n1,1\n2,2\n"), "--key", "id")
    varve("load", "t", varve.write("b.csv", "id,n\n2,3\n"), "--mode", "upsert")

    assert varve.rows("SELECT * FROM t ORDER BY id") == [[1, 1], [2, 3]]
    delta_rs.check_workspace(varve)


def test_a_workspace_can_be_moved(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "id\n1\n"))
    moved = shutil.move(varve.workspace, varve.folder / "moved %25")

    assert varve("-w", moved, "load", "t", varve.write("b.csv", "id\n2\n"))["total"] == 2
    assert varve.rows("SELECT id FROM t", "-w", moved, "--at", "t=1") == [[1]]


def test_every_version_outlives_later_loads_and_checkpoints(varve: Varve) -> None:
    long_ago = (1e9, 1e9)
    for number in range(1, 24):
        varve("load", "t", varve.write("n.csv", f"n\n{number}\n"), "--mode", "replace")
        for path in (varve.workspace / "tables").rglob("*"):
            os.utime(path, long_ago)

    assert len(list(varve.workspace.rglob("*.checkpoint.parquet"))) == 2
    for number in (1, 10, 11, 23):
        assert varve.rows("SELECT n FROM t", "--at", f"t={number}") == [[number]]
    delta_rs.check_workspace(varve)


@pytest.mark.parametrize("hint", ["", "{", '{"version": 0, "size": 1}', '{"version": 99}', None])
def test_a_wrong_last_checkpoint_misleads_nobody(varve: Varve, hint: str | None) -> None:
    for number in range(12):
        varve("load", "t", varve.write("n.csv", f"n\n{number}\n"))
    [path] = varve.workspace.rglob("_last_checkpoint")
    path.unlink()
    if hint is not None:
        path.write_text(hint)

    assert varve("load", "t", varve.write("n.csv", "n\n12\n"))["version"] == 13
    assert varve.rows("SELECT n FROM t ORDER BY n") == [[number] for number in range(13)]


def test_a_commit_says_what_it_did_and_holds_no_cells(varve: Varve) -> None:
    answer = varve("load", "t", varve.write("a.csv", "id,word\n1,confidential\n"))
    [commit] = Path(varve("show", "t")["location"]).glob("_delta_log/*.json")
    actions = [json.loads(line) for line in commit.read_text().splitlines()]
    [info] = [action["commitInfo"] for action in actions if "commitInfo" in action]

    assert (info["varve"]["dataset"], info["varve"]["version"]) == ("t", 1)
    assert [changeset["id"] for changeset in info["varve"]["changesets"]] == [answer["id"]]
    assert "confidential" not in json.dumps(info)


def test_an_old_catalog_catches_up_with_the_log(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "id\n1\n"))
    older = {path: path.read_bytes() for path in varve.workspace.glob("catalog.db*")}
    second = ["load", "t", varve.write("b.csv", "id\n2\n"), "--idempotency-key", "b"]
    varve(*second)
    history = varve("history", "t")
    for path in varve.workspace.glob("catalog.db*"):
        path.unlink()
    for path, content in older.items():
        path.write_bytes(content)

    assert varve("history", "t") == history
    assert varve(*second)["total"] == 2


def test_an_upsert_of_150_000_rows_holds_each_key_once(varve: Varve) -> None:
    def load(ids: range, changed: int) -> tuple[int, ...]:
        shuffled = sorted(ids, key=lambda id: id * 7919 % 10_007)
        rows = ([id, changed * (id % 2)] for id in shuffled)
        file = varve.write_csv("rows.csv", ["id", "n"], rows)
        return counts(varve("load", "t", file, "--key", "id", "--mode", "upsert"))

    assert load(range(150_000), 0) == (150_000, 0, 0, 0, 150_000)
    assert load(range(50_000, 200_000), 1) == (50_000, 50_000, 50_000, 0, 200_000)
    sql = "SELECT count(*), count(DISTINCT id), sum(n)::BIGINT FROM t"
    assert varve.rows(sql) == [[200_000, 200_000, 75_000]]
    theirs = delta_rs.read(delta_rs.open_table(varve, "t"))
    assert sorted(theirs["id"].to_pylist()) == list(range(200_000))
    varve("verify")


def test_a_checkpoint_keeps_the_tombstones_of_earlier_ones(varve: Varve) -> None:
    """Without them, another engine's vacuum would take the files of old versions for strays."""
    for number in range(21):
        varve("load", "t", varve.write("t.csv", f"id\n{number}\n"), "--mode", "replace")
    (file,) = Path(varve("show", "t")["location"]).glob("_delta_log/*20.checkpoint.parquet")
    checkpoint = pq.ParquetFile(file)
    removes = [checkpoint.read_row_group(group)["remove"].drop_null() for group in range(2)]
    assert list(map(len, removes)) == [0, 20]
    assert varve.rows("FROM t") == [[20]]
    assert delta_rs.read(delta_rs.open_table(varve, "t")).to_pylist() == [{"id": 20}]
