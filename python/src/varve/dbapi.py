"""DB-API 2.0 (PEP 249), for `pandas.read_sql` and other tools that want a cursor.

There are no transactions: each edit lands as it is executed, as one version.
"""

import datetime
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Self

import pyarrow as pa

from varve import errors, workspace
from varve.inputs import FilePath
from varve.rows import Stream, tuples_of
from varve.statements import Parameters, is_edit

apilevel = "2.0"
threadsafety = 1
paramstyle = "qmark"

Error = DatabaseError = errors.Error
InterfaceError = errors.UsageError
ProgrammingError = errors.Refusal
DataError = IntegrityError = errors.BadRows
OperationalError = InternalError = errors.Failure


class NotSupportedError(errors.UsageError):
    pass


class Warning(Exception):
    """Never raised."""


class _Kind:
    """Equal to the type codes of its kind, which are Arrow types."""

    def __init__(self, *tests: Any) -> None:
        self._tests = tests

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pa.DataType) and any(test(other) for test in self._tests)


STRING = _Kind(pa.types.is_string)
BINARY = _Kind(pa.types.is_binary)
NUMBER = _Kind(pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
DATETIME = _Kind(pa.types.is_temporal)
ROWID = _Kind()

Date, Time, Timestamp, Binary = datetime.date, datetime.time, datetime.datetime, bytes


def TimestampFromTicks(ticks: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(ticks, datetime.UTC)


def DateFromTicks(ticks: float) -> datetime.date:
    return TimestampFromTicks(ticks).date()


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


Row = tuple[Any, ...]


def connect(place: workspace.Workspace | FilePath | None = None, **options: Any) -> "Connection":
    """Takes a workspace, or what `varve.connect` does."""
    if not isinstance(place, workspace.Workspace):
        place = workspace.connect(place, **options)
    return Connection(place)


class Connection:
    def __init__(self, opened: workspace.Workspace) -> None:
        self._workspace: workspace.Workspace | None = opened
        self._has_edited = False

    def cursor(self) -> "Cursor":
        self._opened()
        return Cursor(self)

    def commit(self) -> None:
        self._has_edited = False

    def rollback(self) -> None:
        """Raises if there is an edit to undo."""
        if self._has_edited:
            self._has_edited = False
            hint = "Bring the earlier rows back with `restore`."
            raise NotSupportedError("usage", "An edit has landed, and is not rolled back.", hint)

    def close(self) -> None:
        self._workspace = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _opened(self) -> workspace.Workspace:
        if self._workspace is None:
            raise errors.usage("The connection is closed.", "Connect again.")
        return self._workspace


class _Rows:
    """Unlike a chain or a generator, it does not pass for finished once its stream has raised."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._batch: Iterator[Row] = iter(())

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        while (row := next(self._batch, None)) is None:
            self._batch = iter(tuples_of(next(self._stream)))
        return row


class Cursor:
    """It streams, so `fetchmany` holds one batch of rows at a time."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self.arraysize, self.rowcount = connection, 1, -1
        self.description: list[tuple[str, pa.DataType, None, None, None, None, None]] | None = None
        self._stream: Stream | None = None
        self._rows: Iterator[Row] | None = None

    def execute(self, sql: str, parameters: Parameters | None = None) -> Self:
        self.close()
        opened = self.connection._opened()
        if is_edit(sql):
            outcome = opened.edit(sql, parameters)
            self.connection._has_edited |= outcome.changed
            self.rowcount = outcome.added + outcome.updated + outcome.removed
            return self
        self._stream = stream = opened.stream(sql, parameters)
        self.description = [(f.name, f.type, None, None, None, None, None) for f in stream.schema]
        self._rows = _Rows(stream)
        return self

    def executemany(self, sql: str, parameters: Sequence[Parameters]) -> None:
        message = "executemany would make a version of each row, and could stop halfway."
        raise NotSupportedError("usage", message, "Give all of the rows to `load`.")

    def __iter__(self) -> Iterator[Row]:
        if self._rows is None:
            raise errors.usage("There are no rows to fetch.", "Execute a SELECT first.")
        return self._rows

    def fetchone(self) -> Row | None:
        return next(iter(self), None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return list(itertools.islice(self, self.arraysize if size is None else size))

    def fetchall(self) -> list[Row]:
        return list(self)

    def setinputsizes(self, sizes: object) -> None:
        """Does nothing."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """Does nothing."""

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = self._rows = self.description = None
        self.rowcount = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
