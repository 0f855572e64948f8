"""What a dataset should hold, worked out in the plainest way. It shares nothing with varve."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

type Row = tuple[Any, ...]


class Counts(NamedTuple):
    added: int
    updated: int
    unchanged: int
    removed: int
    total: int


class Refused(Exception):
    """The rows break a rule, so nothing may change."""


@dataclass(frozen=True)
class Version:
    columns: list[str]
    rows: list[Row]
    counts: Counts


@dataclass
class Model:
    """A dataset. A row has a value, or None, for each of `columns`."""

    columns: list[str]
    key: list[str] = field(default_factory=list)
    unique: list[str] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def load(self, mode: str, rows: list[Row]) -> Counts:
        if self.key:
            return self._load_by_key(mode, self._by_key(rows))
        if mode == "upsert":
            raise Refused("An upsert needs a key.")
        if mode == "append":
            return self.commit(self.rows + rows, added=len(rows))
        same = (Counter(rows) & Counter(self.rows)).total()
        return self.commit(rows, len(rows) - same, 0, same, len(self.rows) - same)

    def restore(self, version: int) -> Counts:
        return self.load("replace", self.versions[version - 1].rows)

    def commit(
        self, rows: list[Row], added: int, updated: int = 0, unchanged: int = 0, removed: int = 0
    ) -> Counts:
        """Makes `rows` the dataset, and a version if anything changed."""
        values = [self._pick(row, self.unique) for row in rows if self.unique]
        values = [value for value in values if None not in value]
        if len(set(values)) < len(values):
            raise Refused("A unique value repeats.")
        counts = Counts(added, updated, unchanged, removed, len(rows))
        if added or updated or removed:
            self.rows = rows
            self.versions.append(Version(list(self.columns), rows, counts))
        return counts

    def _load_by_key(self, mode: str, incoming: dict[Row, Row]) -> Counts:
        stored = self._by_key(self.rows)
        added = len(incoming.keys() - stored.keys())
        unchanged = len(incoming.items() & stored.items())
        updated = len(incoming) - added - unchanged
        if mode == "append" and updated:
            raise Refused("An append never changes a row.")
        result = incoming if mode == "replace" else stored | incoming
        removed = len(stored.keys() - result.keys())
        return self.commit(list(result.values()), added, updated, unchanged, removed)

    def _by_key(self, rows: list[Row]) -> dict[Row, Row]:
        by_key: dict[Row, Row] = {}
        for row in rows:
            key = self._pick(row, self.key)
            if None in key or by_key.setdefault(key, row) != row:
                raise Refused("A key is blank, or comes with two different rows.")
        return by_key

    def _pick(self, row: Row, columns: list[str]) -> Row:
        return tuple(row[self.columns.index(column)] for column in columns)
