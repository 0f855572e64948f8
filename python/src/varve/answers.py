"""What varve answers, under the names that its OpenAPI document explains."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal, TypeVar

from varve import notebook

T = TypeVar("T")
Freshness = Literal["up_to_date", "out_of_date", "unknown"]


class Listing(list[T]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        shown: list[Any] = self[: notebook.ROWS]
        names = [column.name for column in fields(shown[0]) if column.repr] if shown else []
        caption = f"The first {len(shown)} of {len(self):,}." if len(shown) < len(self) else ""
        rows = ([getattr(item, name) for name in names] for item in shown)
        return notebook.table(names, rows, caption if shown else "None.")


@dataclass(frozen=True)
class Reading:
    """The state in which a query found a dataset."""

    version: int
    freshness: Freshness


@dataclass(frozen=True)
class Outcome:
    """Of a load, edit or restore. `repeated` means that its idempotency key had landed before."""

    id: str = field(repr=False)
    dataset: str
    mode: str
    version: int
    structure_version: int = field(repr=False)
    freshness: Freshness = field(repr=False)
    changed: bool
    dry_run: bool = field(repr=False)
    added: int
    updated: int
    unchanged: int
    removed: int
    total: int
    verified: list[str] = field(repr=False)
    notes: list[str]
    repeated: bool = field(default=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """On a server, `status` tells of a load that is under way or that failed."""

    name: str
    kind: str
    status: Literal["available", "pending", "failed"]
    version: int
    structure_version: int = field(repr=False)
    rows: int
    freshness: Freshness
    as_of: datetime | None = None
    owner: str
    alias: str
    description: str
    tags: list[str]
    collection: str = ""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    required: bool = False
    guessed: bool = False
    alias: str = ""
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Details(Dataset):
    """`structure` is what `propose` takes. `location` is empty under a data policy."""

    location: str
    log_version: int
    structure: dict[str, Any] | None = None

    @property
    def columns(self) -> Listing[Column]:
        names = {column.name for column in fields(Column)}
        return Listing(
            Column(**{name: column[name] for name in names & column.keys()})
            for column in (self.structure or {}).get("columns", [])
        )

    def _repr_html_(self) -> str:
        names = [column.name for column in fields(Column)]
        rows = ([getattr(column, name) for name in names] for column in self.columns)
        about = f"{self.name} at version {self.version}: {self.rows:,} rows. {self.description}"
        return notebook.table(names, rows, about)


@dataclass(frozen=True, kw_only=True)
class Version:
    version: int
    structure_version: int = field(repr=False)
    log_version: int = field(repr=False)
    id: str = field(repr=False)
    committed_at: datetime
    as_of: datetime | None = field(default=None, repr=False)
    author: str
    action: str
    mode: str
    added: int
    updated: int
    unchanged: int
    removed: int
    total: int
    names: list[str]
    expired: bool = field(repr=False)
    idempotency_key: str = field(default="", repr=False)


@dataclass(frozen=True)
class Change:
    """One row that differs. Its values are as JSON gives them, so a decimal is a string."""

    change: Literal["added", "updated", "removed"]
    key: dict[str, Any] | None
    columns: list[str]
    before: dict[str, Any] | None
    after: dict[str, Any] | None


@dataclass(frozen=True)
class Diff:
    """The counts are of all changes, and `changes` is one page of them."""

    dataset: str
    from_version: int
    to_version: int
    added: int
    updated: int
    removed: int
    structure_changes: list[str]
    changes: Listing[Change]
    next_offset: int | None = None

    def _repr_html_(self) -> str:
        def part(change: Change, row: dict[str, Any] | None) -> dict[str, Any] | None:
            return {name: row[name] for name in change.columns} if row and change.columns else row

        rows = (
            [change.change, change.key, part(change, change.before), part(change, change.after)]
            for change in self.changes[: notebook.ROWS]
        )
        about = (
            f"{self.dataset} from version {self.from_version} to {self.to_version}: "
            f"{self.added:,} added, {self.updated:,} updated, {self.removed:,} removed."
        )
        caption = " ".join([about, *self.structure_changes])
        return notebook.table(["change", "key", "before", "after"], rows, caption)


@dataclass(frozen=True)
class Proposal:
    dataset: str
    number: int
    state: Literal["waiting", "approved", "rejected", "withdrawn"]
    author: str
    proposed_at: datetime
    changes: list[str]
    warnings: list[str]
    structure: dict[str, Any] | None = field(default=None, repr=False)
    decided_by: str = ""
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Job:
    id: str
    operation: str
    dataset: str = ""
    author: str
    state: Literal["queued", "running", "waiting", "done", "failed", "cancelled"]
    created_at: datetime
    bytes: int = field(repr=False)
    total_bytes: int = field(repr=False)
    rows: int
    proposal: int | None = field(default=None, repr=False)
    answer: dict[str, Any] | None = field(default=None, repr=False)
    error: dict[str, Any] | None = field(default=None, repr=False)
