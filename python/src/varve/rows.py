"""A query's answer as Arrow: whole, or batch by batch."""

import importlib
import io
import weakref
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self, cast

import pyarrow as pa

from varve import notebook
from varve.answers import Reading
from varve.door import Flow
from varve.errors import usage

if TYPE_CHECKING:
    import pandas
    import polars


def optional_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"This needs {name}: pip install {name}", name=name) from error


class _File(io.RawIOBase):
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return self._flow.read(size)


class Stream:
    """Record batches as they arrive, to be read once. `datasets` is filled after the last.

    It raises if the answer breaks off. Closing it early stops the query.
    """

    def __init__(self, flow: Flow) -> None:
        self._flow, self._is_whole = flow, False
        self._close = weakref.finalize(self, flow.close)
        self.datasets: dict[str, Reading] = {}
        try:
            self._reader = pa.ipc.open_stream(_File(flow))
        except BaseException:
            self.close()
            raise
        self.schema: pa.Schema = self._reader.schema

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> pa.RecordBatch:
        if self._is_whole:
            raise StopIteration
        if not self._close.alive:
            raise usage("The stream was closed before its end.", "Run the query again.")
        try:
            batch = next(self._reader, None)
            if batch is not None:
                return batch
            self.datasets, self._is_whole = self._flow.finish(), True
        except BaseException:
            self.close()
            raise
        self.close()
        raise StopIteration

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        reader = pa.RecordBatchReader.from_batches(self.schema, self)
        return reader.__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Result:
    """Every row of an answer. `datasets` tells which versions it came from."""

    def __init__(self, table: pa.Table, datasets: dict[str, Reading]) -> None:
        self._table, self.datasets = table, datasets

    def to_arrow(self) -> pa.Table:
        return self._table

    def to_pandas(self, *, numpy: bool = False) -> "pandas.DataFrame":
        """With Arrow's types, which lose nothing.

        With `numpy`, whole numbers beside a null become floats, and a float's null becomes NaN.
        """
        arrow_type = optional_module("pandas").ArrowDtype
        frame = self._table.to_pandas(types_mapper=None if numpy else arrow_type)
        return cast("pandas.DataFrame", frame)

    def to_polars(self) -> "polars.DataFrame":
        return cast("polars.DataFrame", optional_module("polars").from_arrow(self._table))

    def to_pylist(self) -> list[dict[str, Any]]:
        return list(self._table.to_pylist())

    def __len__(self) -> int:
        return len(self._table)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return f"<varve.Result of {', '.join(self._table.column_names)}: {self._summary()}>"

    def _repr_html_(self) -> str:
        columns = min(self._table.num_columns, notebook.COLUMNS)
        shown = self._table.slice(0, notebook.ROWS).select(range(columns))
        caption = self._summary()
        if shown.shape != self._table.shape:
            caption += f" Shown: {len(shown)} rows, {columns} of {self._table.num_columns} columns."
        return notebook.table(shown.column_names, tuples_of(shown), caption)

    def _summary(self) -> str:
        read = ", ".join(
            f"{name} at version {reading.version}"
            + (" (out of date)" if reading.freshness == "out_of_date" else "")
            for name, reading in self.datasets.items()
        )
        return f"{len(self):,} row{'s' * (len(self) != 1)}." + (f" Read {read}." if read else "")


def tuples_of(rows: pa.Table | pa.RecordBatch) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist() for column in rows.columns), strict=True))
