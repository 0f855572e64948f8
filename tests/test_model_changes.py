"""Random loads, restores, edits, changes of structure and compactions agree with a simple model."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

import pytest

from harness import delta_rs
from harness.model import Counts, Model, Refused, Row
from harness.program import Answer, Varve, counts

STEPS = 30
DIFFS = 8
WIDER = {"int16": "int64", "int64": "text"}

type Types = dict[str, str]


def typed(value: Any, type_name: str) -> Any:
    """Every value is a small whole number, so that it converts between all of the types."""
    if value is None:
        return None
    return str(value) if type_name == "text" else int(value)


def reshaped(rows: list[Row], columns: list[str], types: Types) -> list[Row]:
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    return [tuple(typed(record.get(name), types[name]) for name in types) for record in records]


def literal(value: Any) -> str:
    return "NULL" if value is None else repr(value)


def values(rows: list[Row]) -> str:
    return "VALUES " + ", ".join(f"({', '.join(map(literal, row))})" for row in rows)


@dataclass
class ChangingModel(Model):
    """A dataset whose first column is `id`, and whose others come and go."""

    types: Types = field(default_factory=dict)
    types_by_version: dict[int, Types] = field(default_factory=dict)

    def restructure(self, types: Types) -> None:
        self.rows = reshaped(self.rows, self.columns, types)
        self.columns, self.types = list(types), types

    def rows_under(self, version: int, types: Types) -> list[Row]:
        old = self.versions[version - 1]
        return reshaped(old.rows, old.columns, types)

    def restore(self, version: int) -> Counts:
        return self.load("replace", self.rows_under(version, self.types))

    def update(self, ids: list[int], change: Callable[[Row], Row], new: list[Row]) -> Counts:
        matched = [row for row in self.rows if row[0] in ids]
        same = sum(change(row) == row for row in matched)
        rows = [change(row) if row[0] in ids else row for row in self.rows]
        return self.commit(rows + new, len(new), len(matched) - same, same)

    def delete(self, ids: list[int]) -> Counts:
        kept = [row for row in self.rows if row[0] not in ids]
        return self.commit(kept, added=0, removed=len(self.rows) - len(kept))

    def diff(self, start: int, end: int) -> Counter[tuple[Row | None, Row | None]]:
        """Pairs of a row before and after, under the later version's columns."""
        types = self.types_by_version[max(start, end)]
        before, after = (Counter(self.rows_under(version, types)) for version in (start, end))
        gone, come = list((before - after).elements()), list((after - before).elements())
        if not self.key:
            return Counter([(row, None) for row in gone] + [(None, row) for row in come])
        old, new = {row[0]: row for row in gone}, {row[0]: row for row in come}
        return Counter((old.get(key), new.get(key)) for key in old | new)


@dataclass
class Walk:
    """Takes each step both in varve and in the model."""

    varve: Varve
    random: Random
    model: ChangingModel

    def load(self) -> None:
        mode = self.random.choice(["append", "replace", "upsert" if self.model.key else "append"])
        rows = self._rows()
        file = self.varve.write_csv("rows.csv", self.model.columns, rows)
        self._write(lambda: self.model.load(mode, rows), "load", "t", file, "--mode", mode)

    def restore(self) -> None:
        version = self.random.randint(1, len(self.model.versions))
        self._write(lambda: self.model.restore(version), "restore", "t", version)

    def insert(self) -> None:
        rows = self._rows()
        self._write(
            lambda: self.model.load("append", rows), "edit", f"INSERT INTO t {values(rows)}"
        )

    def update(self) -> None:
        ids, at = self._ids(), self.random.randrange(1, len(self.model.columns))
        value = self._rows()[0][at]
        sql = f"UPDATE t SET {self.model.columns[at]} = {literal(value)} WHERE id IN {ids}"
        self._write(
            lambda: self.model.update(ids, lambda row: (*row[:at], value, *row[at + 1 :]), []),
            *("edit", sql),
        )

    def delete(self) -> None:
        ids = self._ids()
        self._write(lambda: self.model.delete(ids), "edit", f"DELETE FROM t WHERE id IN {ids}")

    def merge(self) -> None:
        source = {row[0]: row for row in self._rows()}
        stored = {row[0] for row in self.model.rows}
        new = [row for key, row in source.items() if key not in stored]
        sql = (
            f"MERGE INTO t USING ({values(list(source.values()))}) "
            f"s({', '.join(self.model.columns)}) ON t.id = s.id "
            "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
        )
        self._write(
            lambda: self.model.update(list(source), lambda row: source[row[0]], new), "edit", sql
        )

    def alter(self) -> None:
        """Draws from few names, so that removed ones come back."""
        types, name = dict(self.model.types), self.random.choice(["id", "a", "b", "b", "c"])
        if name not in types:
            types[name] = self.random.choice(["int16", "int64", "text"])
            flags = ["--add", f"{name}={types[name]}"]
        elif name != "id" and len(types) > 2 and self.random.random() < 0.6:
            del types[name]
            flags = ["--drop", name]
        else:
            types[name] = "int64" if name == "id" else WIDER.get(types[name], "text")
            flags = ["--type", f"{name}={types[name]}"]
        assert self.varve("alter", "t", *flags)["version"] == len(self.model.versions)
        self.model.restructure(types)

    def optimize(self) -> None:
        assert self.varve("optimize", "t")["version"] == len(self.model.versions)

    def _ids(self) -> list[int]:
        return self.random.sample(range(30), self.random.randint(2, 8))

    def _rows(self) -> list[Row]:
        others = self.model.columns[1:]
        rows = [(key, *(self.random.choice([None, 1, 2]) for _ in others)) for key in self._ids()]
        return reshaped(rows, self.model.columns, self.model.types)

    def _write(self, expect: Callable[[], Counts], *command: object) -> None:
        try:
            expected = expect()
        except Refused:
            assert self.varve.refused(*command)["code"] == "bad_rows"
            return
        answer = self.varve(*command)
        assert (counts(answer), answer["version"]) == (expected, len(self.model.versions)), command
        self.model.types_by_version.setdefault(answer["version"], self.model.types)


def pairs_in(diff: Answer) -> Counter[tuple[Row | None, ...]]:
    sides = [(change["before"], change["after"]) for change in diff["changes"]]
    return Counter(tuple(row and tuple(row.values()) for row in pair) for pair in sides)


def check_diff(varve: Varve, model: ChangingModel, start: int, end: int) -> None:
    diff, expected = varve("diff", "t", start, end, "--limit", 1000), model.diff(start, end)
    assert pairs_in(diff) == expected, f"diff {start} {end}"
    kinds = Counter((bool(before), bool(after)) for before, after in expected.elements())
    assert diff["added"] == kinds[False, True]
    assert diff["updated"] == kinds[True, True]
    assert diff["removed"] == kinds[True, False]


@pytest.mark.parametrize("vectors", [False, True], ids=["rewriting", "deletion vectors"])
@pytest.mark.parametrize("key", [["id"], []], ids=["keyed", "keyless"])
def test_changes_agree_with_the_model(varve: Varve, key: list[str], vectors: bool) -> None:
    random = Random(f"changes {key}")
    types = {"id": "int16", "a": "int16", "b": "text"}
    model = ChangingModel(list(types), key, types=types)
    varve.create("t", types, key=key, deletion_vectors=vectors)
    walk = Walk(varve, random, model)
    kinds = [walk.load, walk.restore, walk.insert, walk.update, walk.delete, walk.merge]
    kinds += [walk.alter, walk.alter, walk.alter, walk.optimize]
    walk.load()
    for step in random.sample(kinds * (STEPS // len(kinds)), STEPS):
        step()

    assert len(model.versions) >= STEPS // 3, "Too few steps landed to show much."
    assert any(varve.workspace.rglob("deletion_vector_*")) == vectors
    history = varve("history", "t")["versions"][::-1]
    assert list(map(counts, history)) == [version.counts for version in model.versions]
    assert Counter(map(tuple, varve.rows("FROM t"))) == Counter(model.rows)
    for number, version in enumerate(model.versions, 1):
        answer = varve("query", "FROM t", "--at", f"t={number}")
        columns = [(column["name"], column["type"]) for column in answer["columns"]]
        assert columns == list(model.types_by_version[number].items()), f"version {number}"
        assert Counter(map(tuple, answer["rows"])) == Counter(version.rows), f"version {number}"
    delta_rs.check_workspace(varve)
    for _ in range(DIFFS):
        check_diff(varve, model, *random.sample(range(1, len(model.versions) + 1), 2))
