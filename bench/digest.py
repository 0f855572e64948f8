"""Usage: digest.py FOLDER. Prints the count of the orders stored there, and a hash of every value.

The folder holds one Delta table, or else Parquet files. The order of rows does not matter, nor
whether a tool chose a float for the amount, or a zone for the time.
"""

import sys
from pathlib import Path

import duckdb
from deltalake import DeltaTable

DIGEST = """
    SELECT count(*), sum(hash(order_id::BIGINT, customer_id::BIGINT, epoch_us(ordered_at), status,
                              amount::DECIMAL(18, 2), quantity::BIGINT, latitude::DOUBLE,
                              longitude::DOUBLE, is_gift::BOOLEAN, note))
    FROM read_parquet(?)"""


def data_files(folder: Path) -> list[str]:
    if log := next(folder.rglob("_delta_log"), None):
        return DeltaTable(log.parent).file_uris()
    return [str(file) for file in folder.glob("*.parquet")]


if __name__ == "__main__":
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    print(*connection.execute(DIGEST, [data_files(Path(sys.argv[1]))]).fetchall()[0])
