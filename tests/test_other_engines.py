"""What delta-rs writes, to a table of its own or to one of ours, is read or refused by name."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from harness import delta_rs
from harness.program import Varve, counts

EVERYTHING = "SELECT * FROM t ORDER BY id"


@pytest.fixture
def ours(varve: Varve) -> str:
    """The location of the keyed dataset `t`."""
    varve("load", "t", varve.write("a.csv", "id,word\n1,one\n2,two\n"), "--key", "id")
    return varve("show", "t")["location"]


def rows(*values: tuple[Any, ...], more: tuple[str, ...] = ()) -> pa.Table:
    return pa.table(dict(zip(("id", "word", *more), zip(*values, strict=True), strict=True)))


def append(location: str | Path, table: pa.Table) -> None:
    write_deltalake(location, table, mode="append", schema_mode="merge")


def history(varve: Varve) -> list[tuple[int, bool, int]]:
    versions = reversed(varve("history", "t")["versions"])
    return [(version["version"], version["external"], version["total"]) for version in versions]


def test_each_change_is_an_external_version(varve: Varve, ours: str) -> None:
    append(ours, rows((3, "three")))
    DeltaTable(ours).delete("id = 1")
    merge = DeltaTable(ours).merge(rows((2, "TWO"), (4, "four")), "t.id = s.id", "s", "t")
    columns = {"id": "s.id", "word": "s.word"}
    merge.when_matched_update(columns).when_not_matched_insert(columns).execute()

    assert varve.rows(EVERYTHING) == [[2, "TWO"], [3, "three"], [4, "four"]]
    assert history(varve) == [(1, False, 2), (2, True, 3), (3, True, 2), (4, True, 3)]
    assert varve.rows(EVERYTHING, "--at", "t=3") == [[2, "two"], [3, "three"]]
    difference = varve("diff", "t", 2, 4)
    assert [difference[name] for name in ("added", "updated", "removed")] == [1, 1, 1]

    answer = varve("load", "t", varve.write("b.csv", "id,word\n3,3\n4,four\n"), "--mode", "upsert")
    assert (answer["version"], counts(answer)) == (5, (0, 1, 1, 0, 3))
    delta_rs.check_workspace(varve)


def test_compaction_and_a_checkpoint_change_no_row(varve: Varve, ours: str) -> None:
    varve("load", "t", varve.write("b.csv", "id,word\n3,three\n"))
    assert DeltaTable(ours).optimize.compact()["numFilesRemoved"] == 2
    DeltaTable(ours).create_checkpoint()

    assert history(varve) == [(1, False, 2), (2, False, 3)]
    assert not varve("load", "t", "a.csv", "b.csv")["changed"]
    delta_rs.check_workspace(varve)


def test_an_added_column_joins_the_structure(varve: Varve, ours: str) -> None:
    append(ours, rows((3, "three", 1.5), more=("weight",)))

    assert varve.types("t") == {"id": "int64", "word": "text", "weight": "float64"}
    assert history(varve) == [(1, False, 2), (2, True, 3)]
    assert varve("load", "t", varve.write("b.csv", "id,word,weight\n4,four,2.5\n"))["version"] == 3
    assert varve.rows("SELECT weight FROM t ORDER BY id") == [[None], [None], [1.5], [2.5]]
    assert varve("show", "t")["structure"]["key"] == ["id"]
    varve("verify")


def test_a_repeated_key_stops_keyed_writes_until_it_is_mended(varve: Varve, ours: str) -> None:
    append(ours, rows((2, "again")))
    later = varve.write("b.csv", "id,word\n9,nine\n")

    assert varve.rows("SELECT count(*) FROM t") == [[3]]
    for words in [
        ("load", "t", later),
        ("load", "t", later, "--mode", "upsert"),
        ("edit", "UPDATE t SET word = 'x' WHERE id = 1"),
    ]:
        problems = varve.refused(*words)["problems"]
        assert [(p["rule"], p["value"]) for p in problems] == [("duplicate_key", "2")]
    varve.refused("verify")
    assert history(varve) == [(1, False, 2), (2, True, 3)]

    varve("restore", "t", 1)
    varve("load", "t", later)
    assert varve.rows(EVERYTHING) == [[1, "one"], [2, "two"], [9, "nine"]]
    varve("verify")


def demand(table: Path, reader: list[str], writer: list[str]) -> None:
    """Commits a protocol with these features."""
    log = table / "_delta_log"
    versions = {"minReaderVersion": 3, "minWriterVersion": 7}
    protocol = versions | {"readerFeatures": reader, "writerFeatures": reader + writer}
    commit = log / f"{len(list(log.glob('*.json'))):020}.json"
    commit.write_text(json.dumps({"protocol": protocol}) + "\n")


def test_an_unknown_feature_is_refused_by_name(varve: Varve) -> None:
    append(varve.folder / "theirs", rows((1, "one")))
    demand(varve.folder / "theirs", reader=["sortedShelves"], writer=[])

    error = varve.refused("adopt", "t", "theirs")
    assert error["code"] == "unsupported_feature"
    assert "sortedShelves" in error["message"]
    assert varve("list")["datasets"] == []


def test_an_unknown_writer_feature_stops_only_writes(varve: Varve, ours: str) -> None:
    demand(Path(ours), reader=[], writer=["sortedShelves"])

    assert varve.rows(EVERYTHING) == [[1, "one"], [2, "two"]]
    error = varve.refused("load", "t", varve.write("b.csv", "id,word\n3,three\n"))
    assert "sortedShelves" in error["message"]


def test_an_adopted_table_keeps_its_history_and_stands_alone(varve: Varve) -> None:
    theirs = varve.folder / "theirs"
    write_deltalake(theirs, rows((1, "a/b"), (2, None)), partition_by="word")
    append(theirs, rows((3, "c d", True), more=("Is New",)))
    DeltaTable(theirs).delete("id = 1")

    assert "adopt" in json.dumps(varve.refused("load", "t", "theirs"))
    varve("adopt", "t", "theirs")
    varve.refused("adopt", "t", "theirs")
    theirs.rename(varve.folder / "elsewhere")

    assert varve.rows(EVERYTHING, "--at", "t=1") == [[1, "a/b"], [2, None]]
    varve("load", "t", varve.write("b.csv", "Is New,id,word\nno,4,e\n"))
    assert varve.rows(EVERYTHING) == [[2, None, None], [3, "c d", True], [4, "e", False]]
    assert [total for _, _, total in history(varve)] == [2, 3, 2, 3]
    delta_rs.check_workspace(varve)
