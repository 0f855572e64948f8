"""A dataset that asks for deletion vectors: what is written, and that every reader honours it."""

import os
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest

from harness import delta_rs
from harness.program import Varve, counts

ROWS = 20
MANY_ROWS = 300_000  # Three row groups.


@pytest.fixture
def folder(varve: Varve) -> Path:
    """That of `t`, which has deletion vectors turned on, and none yet."""
    rows = [(number, "bad" if number == 3 else number) for number in range(ROWS)]
    varve("load", "t", varve.write_csv("t.csv", ["id", "code"], rows), "--key", "id")
    varve("alter", "t", "--deletion-vectors")
    return Path(varve("show", "t")["location"])


def ids(varve: Varve, *flags: object) -> list[int]:
    return [number for (number,) in varve.rows("SELECT id FROM t ORDER BY id", *flags)]


def without(*numbers: int) -> list[int]:
    return [number for number in range(ROWS) if number not in numbers]


def vectors(folder: Path) -> set[Path]:
    return set(folder.glob("deletion_vector_*.bin"))


def test_only_a_dataset_that_asks_changes_protocol(varve: Varve) -> None:
    varve("load", "t", varve.write("t.csv", "id\n1\n2\n3\n"), "--key", "id")
    varve("edit", "DELETE FROM t WHERE id = 1")
    assert delta_rs.open_table(varve, "t").protocol()[:2] == (1, 2)
    assert "deletion_vectors" not in varve("show", "t")["structure"]

    asked = varve.run("alter", "t", "--deletion-vectors")
    assert "shuts out readers" in " ".join((asked.stdout + asked.stderr).split())
    table = delta_rs.open_table(varve, "t")
    assert table.protocol()[:2] == (3, 7)
    assert len(table.protocol().writer_features) == 3  # With appendOnly and invariants.
    assert table.metadata().configuration["delta.enableDeletionVectors"] == "true"


def test_changes_mark_rows_and_every_reader_honours_that(varve: Varve, folder: Path) -> None:
    (first,) = folder.glob("*.parquet")
    varve("edit", "DELETE FROM t WHERE id IN (0, 3, 4)")
    assert list(folder.glob("*.parquet")) == [first]
    varve("edit", "UPDATE t SET code = '500' WHERE id = 5")
    upsert = varve.write("more.csv", "id,code\n4,400\n6,6\n7,700\n")
    assert counts(varve("load", "t", upsert, "--mode", "upsert")) == (1, 1, 1, 0, ROWS - 2)
    assert len(vectors(folder)) == 3

    assert ids(varve) == without(0, 3)
    assert varve.rows("SELECT count(*), min(id) FROM t") == [[ROWS - 2, 1]]
    assert varve.rows("SELECT id FROM t WHERE code::INT > 99 ORDER BY 1") == [[4], [5], [7]]
    assert varve("preview", "t")["total"] == varve("profile", "t")["rows"] == ROWS - 2
    varve("export", "t", "out.parquet")
    assert sorted(pq.read_table(varve.folder / "out.parquet")["id"].to_pylist()) == without(0, 3)
    steps = [step["change"] for step in varve("row", "t", 4)["versions"]]
    assert steps == ["added", "removed", "added"]
    diff = varve("diff", "t", 1, 4)
    assert (diff["added"], diff["updated"], diff["removed"]) == (0, 3, 2)
    assert sorted(pl.read_delta(str(folder))["id"]) == without(0, 3)

    varve("restore", "t", 2)
    assert ids(varve) == without(0, 3, 4)
    delta_rs.check_workspace(varve)


@pytest.mark.parametrize("rule", [["--filter", "id < 5"], ["--hide", "code"]], ids=str)
def test_a_policy_shows_no_deleted_row(varve: Varve, folder: Path, rule: list[str]) -> None:
    varve("edit", "DELETE FROM t WHERE id = 1")
    varve("users", "add", "owner", "--role", "owner")
    varve("users", "add", "analyst", "--role", "viewer")
    varve("policies", "set", "t", "--user", "analyst", *rule)
    assert ids(varve, "--as-user", "analyst")[:4] == [0, 2, 3, 4]


def test_rows_keep_their_places_across_row_groups(varve: Varve) -> None:
    pl.select(id=pl.int_range(MANY_ROWS), n=0).write_parquet(varve.folder / "t.parquet")
    varve("load", "t", "t.parquet", "--key", "id")
    varve("alter", "t", "--deletion-vectors")
    varve("edit", "DELETE FROM t WHERE id % 1000 = 7 OR id BETWEEN 100000 AND 150000")
    varve("edit", "UPDATE t SET n = 1 WHERE id IN (8, 299008)")
    varve("load", "t", varve.write("last.csv", "id,n\n299998,2\n"), "--mode", "upsert")

    live = [n for n in range(MANY_ROWS) if n % 1000 != 7 and not 100_000 <= n <= 150_000]
    assert varve.rows("SELECT count(*), sum(id), sum(n) FROM t") == [[len(live), sum(live), 4]]
    late = "SELECT id, n FROM t WHERE id BETWEEN 299006 AND 299009 ORDER BY id LIMIT 3"
    assert varve.rows(late) == [[299_006, 0], [299_008, 1], [299_009, 0]]
    assert varve("row", "t", 299_997)["versions"][0]["values"] == {"id": 299_997, "n": 0}
    changed = [change["before"]["id"] for change in varve("diff", "t", 2, 4)["changes"]]
    assert changed == [8, 299_008, 299_998]
    assert sorted(delta_rs.read(delta_rs.open_table(varve, "t"))["id"].to_pylist()) == live


def test_a_file_that_is_mostly_deleted_is_written_again(varve: Varve, folder: Path) -> None:
    varve("edit", "DELETE FROM t WHERE id > 5")
    assert not vectors(folder)


def test_a_dry_run_writes_no_vector(varve: Varve, folder: Path) -> None:
    assert varve("edit", "DELETE FROM t WHERE id = 1", "--dry-run")["total"] == ROWS - 1
    assert not vectors(folder)


def test_vectors_outlast_a_checkpoint(varve: Varve, folder: Path) -> None:
    for number in range(9):
        varve("edit", f"DELETE FROM t WHERE id = {number}")
    assert list(folder.glob("_delta_log/*10.checkpoint.parquet"))
    assert ids(varve) == without(*range(9))
    delta_rs.check_workspace(varve)


def test_compaction_folds_them_away_and_vacuum_frees_them(varve: Varve, folder: Path) -> None:
    varve("edit", "DELETE FROM t WHERE id = 1")
    varve("edit", "DELETE FROM t WHERE id = 2")
    for file in vectors(folder):
        os.utime(file, (0, 0))
    assert varve("vacuum", "t")["files"] == 0
    assert varve("vacuum", "t", "--keep", 1)["files"] == 1
    assert (ids(varve), len(vectors(folder))) == (without(1, 2), 1)

    varve("alter", "t", "--no-deletion-vectors")
    assert varve("optimize", "t")["version"] == 3
    (folded,) = delta_rs.open_table(varve, "t").file_uris()
    assert pq.read_table(folded)["id"].to_pylist() == without(1, 2)
    varve("edit", "DELETE FROM t WHERE id = 4")
    varve("vacuum", "t", "--keep", 1)
    assert (len(list(folder.glob("*.parquet"))), vectors(folder)) == (1, set())
    delta_rs.check_workspace(varve)


def test_a_damaged_vector_is_refused_and_found(varve: Varve, folder: Path) -> None:
    varve("edit", "DELETE FROM t WHERE id = 1")
    (file,) = vectors(folder)
    file.chmod(0o600)
    file.write_bytes(file.read_bytes()[:-5] + b"\xff" * 5)
    assert varve.refused("query", "FROM t")["code"] == "damaged_table"
    (problem,) = varve.refused("verify")["problems"]
    assert f"{file.name} fails its checksum" in problem["detail"]
    assert ids(varve, "--at", "t=1") == without()
