"""Usage: orders.py FILE ROWS. Writes the benchmark's input, a CSV file of orders.

order_id is the key, and ascends. The other nine columns are of the kinds that real files mix:
whole numbers, a timestamp, a category, money, coordinates, a flag, and free text that is sometimes
blank or quoted. Each value follows from its row's number, so the file is always the same.
"""

import sys
from datetime import datetime
from pathlib import Path

import polars as pl

ROWS_AT_ONCE = 500_000
STATUSES = ["open", "shipped", "completed", "cancelled"]
ID = pl.col("order_id")


def draw(stream: int, below: int) -> pl.Expr:
    """An evenly spread whole number. Different streams are independent."""
    return (ID.hash(stream) % below).cast(pl.Int64)


def fixed_point(units: pl.Expr, places: int) -> pl.Expr:
    size = units.abs()
    sign = pl.when(units < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    fraction = (size % 10**places).cast(pl.String).str.zfill(places)
    return pl.format("{}{}.{}", sign, size // 10**places, fraction)


def degrees(stream: int, limit: int) -> pl.Expr:
    return fixed_point(draw(stream, 2 * limit * 10**5) - limit * 10**5, 5).cast(pl.Float64)


def note() -> pl.Expr:
    byte_names = {byte: f"{byte:02x}" for byte in range(256)}
    code = pl.concat_str(draw(100 + i, 256).replace_strict(byte_names) for i in range(10))
    kind = draw(8, 10)
    return (
        pl.when(kind == 1)
        .then(pl.format('leave at gate, marked "B" {}', ID))
        .when(kind > 1)
        .then(pl.format("note {}", code))
    )


def orders(start: int, stop: int) -> pl.DataFrame:
    return pl.select(order_id=pl.int_range(start, stop)).with_columns(
        customer_id=draw(1, 200_000),
        ordered_at=pl.lit(datetime(2024, 1, 1)) + pl.duration(seconds=6 * ID),
        status=draw(2, len(STATUSES)).replace_strict(dict(enumerate(STATUSES))),
        amount=fixed_point(draw(3, 100_000), 2),
        quantity=draw(4, 20) + 1,
        latitude=degrees(5, 90),
        longitude=degrees(6, 180),
        is_gift=draw(7, 2) == 1,
        note=note(),
    )


def write(path: Path, rows: int) -> None:
    """The file appears only once it is whole, so that a later run can trust it."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        for start in range(0, rows, ROWS_AT_ONCE):
            orders(start, min(start + ROWS_AT_ONCE, rows)).write_csv(
                file, include_header=start == 0, datetime_format="%Y-%m-%d %H:%M:%S"
            )
    partial.rename(path)


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]))
