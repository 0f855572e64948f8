"""Usage: peers.py PEER CSV FOLDER. Loads a file with another tool, and prints the seconds taken.

Each peer imports only what it needs, before its clock starts. None checks a key.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

type Load = Callable[[Path, Path], object]


def delta_rs_with_pyarrow() -> Load:
    import deltalake
    from pyarrow import csv

    blanks = csv.ConvertOptions(strings_can_be_null=True)
    return lambda file, folder: deltalake.write_deltalake(
        folder, csv.read_csv(file, convert_options=blanks)
    )


def delta_rs_with_polars() -> Load:
    import deltalake
    import polars

    return lambda file, folder: deltalake.write_deltalake(
        folder, polars.read_csv(file, try_parse_dates=True)
    )


def duckdb_to_parquet() -> Load:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    return lambda file, folder: connection.read_csv(str(file)).write_parquet(
        str(folder / "orders.parquet")
    )


PEERS = {
    "delta-rs with pyarrow": delta_rs_with_pyarrow,
    "delta-rs with polars": delta_rs_with_polars,
    "DuckDB to Parquet": duckdb_to_parquet,
}

if __name__ == "__main__":
    load = PEERS[sys.argv[1]]()
    start = time.perf_counter()
    load(Path(sys.argv[2]), Path(sys.argv[3]))
    print(time.perf_counter() - start)
