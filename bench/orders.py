"""Usage: orders.py FILE ROWS SHAPE. Writes one of the benchmark's inputs, for so many orders.

order_id is the key, and ascends. The other nine columns are of the kinds that real files mix:
whole numbers, a timestamp, a category, money, coordinates, a flag, and free text that is sometimes
blank or quoted. Each value follows from its row's number, so the file is always the same.
"""

import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import polars as pl

ROWS_AT_ONCE = 500_000
CUSTOMERS = 200_000
NATIONS = 25
WIDE_COLUMNS = 500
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


def orders(ids: pl.Expr) -> pl.DataFrame:
    return pl.select(order_id=ids).with_columns(
        customer_id=draw(1, CUSTOMERS),
        ordered_at=pl.lit(datetime(2024, 1, 1)) + pl.duration(seconds=6 * ID),
        status=draw(2, len(STATUSES)).replace_strict(dict(enumerate(STATUSES))),
        amount=fixed_point(draw(3, 100_000), 2),
        quantity=draw(4, 20) + 1,
        latitude=degrees(5, 90),
        longitude=degrees(6, 180),
        is_gift=draw(7, 2) == 1,
        note=note(),
    )


def changes(rows: int, scattered: bool) -> pl.DataFrame:
    """Of 5,000,000 orders, 10,000 with another quantity, and 1,000 new ones."""
    count = rows // 500
    changed = pl.int_range(0, rows, 500) if scattered else pl.int_range(rows - count, rows)
    ids = changed.append(pl.int_range(rows, rows + count // 10))
    return orders(ids).with_columns(pl.col("quantity") + 100)


def wide(ids: pl.Expr) -> pl.DataFrame:
    def column(number: int) -> pl.Expr:
        units = draw(number, 100_000)
        return [units, fixed_point(units, 2), pl.format("kind {}", units % 20)][number % 3]

    return pl.select(order_id=ids).with_columns(
        column(number).alias(f"c{number}") for number in range(1, WIDE_COLUMNS)
    )


def slices(rows: int, at_once: int) -> Iterator[pl.Expr]:
    return (pl.int_range(start, min(start + at_once, rows)) for start in range(0, rows, at_once))


def parts(shape: str, rows: int) -> Iterator[pl.DataFrame]:
    match shape:
        case "orders":
            yield from map(orders, slices(rows, ROWS_AT_ONCE))
        case "shuffled":
            key = pl.format("k{}-{}", draw(9, 10**9), ID)
            yield from (part.with_columns(order_id=key) for part in parts("orders", rows))
        case "wide":  # With as many cells as the orders have.
            yield from map(wide, slices(rows * 10 // WIDE_COLUMNS, ROWS_AT_ONCE // 50))
        case "recent" | "scattered":
            yield changes(rows, shape == "scattered")
        case "customers":
            yield pl.select(order_id=pl.int_range(min(CUSTOMERS, 10 * rows))).select(
                customer_id=ID,
                segment=pl.format("segment {}", draw(1, 5)),
                nation_id=draw(2, NATIONS),
            )
        case "nations":
            yield pl.select(order_id=pl.int_range(NATIONS)).select(
                nation_id=ID,
                nation=pl.format("nation {}", ID),
                region=pl.format("region {}", ID % 5),
            )
        case _:
            raise SystemExit(f"There is no shape {shape}.")


def write(path: Path, rows: int, shape: Path) -> None:
    """The file appears only once it is whole, so that a later run can trust it."""
    partial = path.with_suffix(".partial")
    frames = parts(shape.stem, rows)
    numeric = pl.col("amount").cast(pl.Float64)
    with partial.open("wb") as file:
        if shape.suffix == ".parquet":
            pl.concat(frames).with_columns(numeric).write_parquet(file)
        elif shape.suffix == ".jsonl":
            for frame in frames:
                frame.with_columns(numeric).write_ndjson(file)
        else:
            for at, frame in enumerate(frames):
                frame.write_csv(file, include_header=at == 0, datetime_format="%Y-%m-%d %H:%M:%S")
    partial.rename(path)


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
