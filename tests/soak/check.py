"""Holds what the writers were told, and what the readers saw, against the model.

Each write stamps its rows with its own number. An acknowledged one names its version, and any other
version must be the work of a write whose outcome was unknown. That gives the order, in which the
model then makes the same writes.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from deltalake import DeltaTable

from harness import delta_rs
from harness.model import Model, Row
from harness.program import Answer, counts
from harness.server import Caller

COLUMNS = ["id", "amount", "stamp"]
DIGEST = "count(*), sum(id * amount), sum((id + 1) * stamp)"
PARTITIONS = 2
BAD_EVERY = 97  # Such a message of the stream must become a dead letter.
VERSIONS_FOR_DELTA_RS = 8


@dataclass
class Write:
    way: str
    stamp: int
    mode: str
    rows: list[Row] = field(default_factory=list)
    remainder: int = 0  # Of the ids that an edit changes.
    fate: Literal["acknowledged", "refused", "unknown"] = "unknown"
    code: str = ""
    version: int | None = None

    def sql(self, table: "Table") -> str:
        change = f"amount = amount + 1, stamp = {self.stamp}"
        return f"UPDATE {table.name} SET {change} WHERE id % 5 = {self.remainder}"

    def apply(self, model: Model) -> None:
        if self.mode != "edit":
            model.load(self.mode, self.rows)
            return
        chosen = [(id, n + 1, self.stamp) for id, n, _ in model.rows if id % 5 == self.remainder]
        model.load("upsert", chosen)


@dataclass
class Table:
    name: str
    key: list[str]
    writes: list[Write] = field(default_factory=list)
    sights: list[tuple[int, list[int]]] = field(default_factory=list)  # A version, and its digest.
    newest_acknowledged: int = 0


def digest(rows: list[Row]) -> list[int]:
    return [len(rows), sum(id * n for id, n, _ in rows), sum((id + 1) * s for id, _, s in rows)]


def replay(table: Table, versions: int, stamps_at: Callable[[int], set[int]]) -> Model:
    """The model after that many versions, if the writes and the sights agree with it."""
    claimed: dict[int, Write] = {}
    for write in table.writes:
        if write.version is not None:
            assert write.version <= versions, f"{table.name} lost {write}"
            assert claimed.setdefault(write.version, write) is write, f"{table.name} lost {write}"
    unclaimed = {write.stamp: write for write in table.writes if write.version is None}
    model = Model(COLUMNS, table.key)
    for version in range(1, versions + 1):
        write = claimed.get(version)
        if write is None:
            stamps = stamps_at(version) & unclaimed.keys()
            assert len(stamps) == 1, f"Version {version} of {table.name} doubles a write"
            write = unclaimed.pop(stamps.pop())
            assert write.fate == "unknown", f"Version {version} of {table.name} is {write}"
        write.apply(model)
        assert len(model.versions) == version, f"{write} should have changed nothing"
    for version, seen in table.sights:
        rows = model.versions[version - 1].rows if version else []
        assert seen == digest(rows), f"A reader saw a partial version {version} of {table.name}"
    return model


def check_table(owner: Caller, table: Table, chance: Random) -> None:
    def rows_at(version: int, what: str = "*") -> list[Row]:
        answer = owner(
            "query.run", sql=f"SELECT {what} FROM {table.name}", at={table.name: str(version)}
        )
        assert not answer["truncated"]
        return [tuple(row) for row in answer["rows"]]

    def stamps_at(version: int) -> set[int]:
        return set(rows_at(version, "list(DISTINCT stamp)")[0][0])

    history = list(every(owner, "versions.list", "versions", name=table.name))[::-1]
    history = [entry for entry in history if entry["version"] > 0]
    model = replay(table, len(history), stamps_at)
    for entry, expected in zip(history, model.versions, strict=True):
        told, modelled = list(counts(entry)), list(expected.counts)
        del told[2], modelled[2]  # An edit counts its unchanged rows in its own way.
        assert told == modelled, f"{table.name}: {entry}"
    sample = chance.sample(history, min(len(history), VERSIONS_FOR_DELTA_RS))
    for entry in [*sample, *history[-1:]]:
        expected_rows = model.versions[entry["version"] - 1].rows
        theirs = by_delta_rs(owner, table.name, entry["log_version"])
        assert Counter(theirs) == Counter(expected_rows), f"delta-rs, on {table.name}: {entry}"
        ours = [int(value) for value in rows_at(entry["version"], DIGEST)[0]]
        assert ours == digest(expected_rows), f"{table.name}: {entry}"


def check_prefixes(partitions: list[list[int]]) -> None:
    """Each partition's messages, distinct ones and highest number show no gap and no repeat."""
    for count, distinct, highest in partitions:
        assert count == distinct == highest - highest // BAD_EVERY, f"The stream is at {partitions}"


def check_stream(owner: Caller, sent: int) -> None:
    messages = [(part, n) for part in range(PARTITIONS) for n in range(1, sent + 1)]
    assert sorted(by_delta_rs(owner, "events")) == [m for m in messages if m[1] % BAD_EVERY]
    letters = every(owner, "dead_letters.list", "dead_letters", name="events")
    assert sorted(letter["record"] for letter in letters) == sorted(
        f'{{"part": {part}, "n": "bad {n}"}}' for part, n in messages if n % BAD_EVERY == 0
    )


def every(owner: Caller, operation: str, items: str, **fields: Any) -> Iterator[Answer]:
    while True:
        page = owner(operation, limit=1000, **fields)
        yield from page[items]
        fields["cursor"] = page.get("next_cursor")
        if not fields["cursor"]:
            return


def by_delta_rs(owner: Caller, name: str, log_version: int | None = None) -> list[Row]:
    location = owner("datasets.show", name=name)["location"]
    options = owner.server.varve.storage_options
    table = delta_rs.read(DeltaTable(location, version=log_version, storage_options=options))
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))
