"""Usage: digest.py FOLDER. Prints the count of the rows stored there, and a hash of every value.

The folder holds one Delta table, or else Parquet files. The order of rows does not matter, nor
whether a tool chose a float or a decimal for a number, or a zone or text for the time.
"""

import sys
from pathlib import Path
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable
from pyarrow import parquet

from peers import connect


def rows_in(folder: Path) -> Any:
    if log := next(folder.rglob("_delta_log"), None):
        return DeltaTable(log.parent).to_pyarrow_table(engine="datafusion")
    return parquet.read_table(folder)


def comparable(field: Any) -> str:
    if field.name == "ordered_at":
        return "epoch_us(ordered_at::TIMESTAMPTZ)"
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    return f"{field.name}::{'DOUBLE' if any(kind(field.type) for kind in kinds) else 'VARCHAR'}"


if __name__ == "__main__":
    rows = rows_in(Path(sys.argv[1]))
    values = ", ".join(map(comparable, rows.schema))
    print(*connect().from_arrow(rows).aggregate(f"count(*), sum(hash({values}))").fetchall()[0])
