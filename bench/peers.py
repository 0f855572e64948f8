"""Usage: peers.py WORK ARGUMENT... Does work with other tools. Prints [seconds, result] as JSON.

Each work imports only what it needs, before its clock starts. None checks a key or syncs a table.
"""

import io
import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

REPEATS = 5
BLOCK_BYTES = 1 << 20

type Timed = tuple[float, object]


def timed(work: Callable[[], object]) -> Timed:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start, None


def timed_rows(ask: Callable[[], list[Any]]) -> Timed:
    """The median of several askings, and the rows as text."""
    rows = [list(map(str, row)) for row in ask()]
    return median(timed(ask)[0] for _ in range(REPEATS)), rows


def connect() -> Any:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    return connection


def load_by_pyarrow(file: str, folder: str) -> Timed:
    import deltalake
    from pyarrow import csv, parquet
    from pyarrow import json as json_lines

    blanks = csv.ConvertOptions(strings_can_be_null=True)
    readers: dict[str, Callable[[], Any]] = {
        ".csv": lambda: csv.read_csv(file, convert_options=blanks),
        ".jsonl": lambda: json_lines.read_json(file),
        ".parquet": lambda: parquet.read_table(file),
    }
    return timed(lambda: deltalake.write_deltalake(folder, readers[Path(file).suffix]()))


def load_by_polars(file: str, folder: str) -> Timed:
    import deltalake
    import polars

    readers = {
        ".csv": lambda: polars.read_csv(file, try_parse_dates=True),
        ".jsonl": lambda: polars.read_ndjson(file),
        ".parquet": lambda: polars.read_parquet(file),
    }
    return timed(lambda: deltalake.write_deltalake(folder, readers[Path(file).suffix]()))


def copy_by_duckdb(file: str, folder: str) -> Timed:
    connection = connect()
    return timed(lambda: connection.sql(f"FROM '{file}'").write_parquet(f"{folder}/orders.parquet"))


def limit(file: str, workspace: str, folder: str) -> Timed:
    """Reads the file's bytes, compresses the table's values, and durably writes its files."""
    import pyarrow
    from pyarrow import parquet

    tables = list(Path(workspace).glob("tables/*/*.parquet"))
    outputs = {table.name: table.read_bytes() for table in tables}
    columns = [column for table in tables for column in parquet.read_table(table).columns]
    buffers = [part for column in columns for chunk in column.chunks for part in chunk.buffers()]

    def read(offset: int) -> None:
        os.pread(source.fileno(), BLOCK_BYTES, offset)

    def compress(buffer: object) -> None:
        pyarrow.compress(buffer, "snappy")

    def write(name: str) -> None:
        with Path(folder, name).open("wb", buffering=0) as output:
            output.write(outputs[name])
            os.fsync(output.fileno())

    def work() -> None:
        list(pool.map(read, range(0, Path(file).stat().st_size, BLOCK_BYTES)))
        list(pool.map(compress, filter(None, buffers)))
        list(pool.map(write, outputs))

    with open(file, "rb") as source, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return timed(work)


def merge(file: str, folder: str) -> Timed:
    import deltalake
    from pyarrow import csv

    def work() -> None:
        rows = csv.read_csv(file, convert_options=csv.ConvertOptions(strings_can_be_null=True))
        # Unstreamed, it uses the source's bounds to skip files.
        deltalake.DeltaTable(folder).merge(
            rows, "s.order_id = t.order_id", source_alias="s", target_alias="t", streamed_exec=False
        ).when_matched_update_all().when_not_matched_insert_all().execute()

    return timed(work)


def append(folder: str, appends: str, rows: str) -> Timed:
    """The mean of the appends, to a table that is kept open. Gives their rows' count and sum."""
    import deltalake
    from pyarrow import csv

    def rows_of(version: int) -> Any:
        lines = "".join(f"{version * int(rows) + n},{n},note {n}\n" for n in range(int(rows)))
        return io.BytesIO(f"id,n,note\n{lines}".encode())

    if not deltalake.DeltaTable.is_deltatable(folder):
        deltalake.write_deltalake(folder, csv.read_csv(rows_of(0)))
    table = deltalake.DeltaTable(folder)
    first = table.version() + 1
    files = [rows_of(first + step) for step in range(1 + int(appends))]
    deltalake.write_deltalake(table, csv.read_csv(files.pop(0)), mode="append")  # Warms it up.

    def work() -> None:
        for file in files:
            deltalake.write_deltalake(table, csv.read_csv(file), mode="append")

    seconds, _ = timed(work)
    sql = f"SELECT count(*), sum(n) FROM read_parquet(?) WHERE id >= {(first + 1) * int(rows)}"
    return seconds / len(files), connect().execute(sql, [table.file_uris()]).fetchone()


def query(tables: str, sql: str, *other_duckdb: str) -> Timed:
    """DuckDB on the Parquet files of each table."""
    import deltalake

    sys.path[:0] = other_duckdb

    connection = connect()
    for name, folder in json.loads(tables).items():
        connection.read_parquet(deltalake.DeltaTable(folder).file_uris()).create_view(name)
    return timed_rows(lambda: connection.execute(sql).fetchall())


def look_up(folder: str, sql: str) -> Timed:
    """As varve does, it looks for new commits before each query."""
    import deltalake

    connection, table = connect(), deltalake.DeltaTable(folder)

    def ask() -> list[Any]:
        table.update_incremental()
        connection.read_parquet(table.file_uris()).create_view("orders")
        return list(connection.execute(sql).fetchall())

    return timed_rows(ask)


def imports() -> Timed:
    return timed(lambda: [__import__(name) for name in ("deltalake", "duckdb")])


def start_duckdb(folder: str) -> Timed:
    """Only opening a database, once its library has been loaded."""
    sys.path.insert(0, folder)
    __import__("duckdb")
    return timed(connect)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
