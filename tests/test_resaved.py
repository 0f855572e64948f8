"""One table, saved again as people, Windows and spreadsheets save it, always reads the same."""

import csv
import gzip
import io
import json
import shutil
from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

import openpyxl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from harness.program import Varve, counts

HEADER = ["id", "full_name", "day", "seen", "amount", "ratio", "active", "zip"]
TYPES = ["int64", "text", "date", "timestamp", "decimal(18,2)", "float64", "bool", "text"]
CLEAN = [
    [1, "Zoë Müller", "2024-03-09", "2024-03-09T08:05:00Z", "1234.55", 0.125, True, "00417"],
    [2, "Smith, José", "2024-03-13", "2024-03-13T17:30:15Z", "12500.75", 2.5, False, "10001"],
    [3, 'Café "Le Nord"', "2024-11-25", "2024-11-25T23:59:59Z", "-1050.25", -0.5, True, "02134"],
    [4, "Ångström; d’Or", None, "2024-12-01T00:10:00Z", None, 17.75, False, None],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in CLEAN]
READERS = {
    "day": date.fromisoformat,
    "seen": lambda text: datetime.fromisoformat(text).replace(tzinfo=None),
    "amount": Decimal,
}

type Spelling = Callable[[Any], Any]


def records(**spellings: Spelling) -> list[dict[str, Any]]:
    """The table as Python values, with some columns spelled another way."""

    def cell(name: str, value: Any) -> Any:
        value = READERS[name](value) if name in READERS else value
        return spellings[name](value) if name in spellings else value

    return [{n: v if v is None else cell(n, v) for n, v in r.items()} for r in RECORDS]


def text(
    header: list[str] = HEADER,
    dialect: dict[str, Any] | None = None,
    blank: str | None = None,
    **spellings: Spelling,
) -> str:
    out = io.StringIO()
    writer = csv.writer(out, **{"lineterminator": "\n"} | (dialect or {}))
    writer.writerow(header)
    for record in records(**spellings):
        record["amount"] = record["amount"] or blank
        writer.writerow(record.values())
    return out.getvalue()


def grouped(thousands: str, mark: str) -> Spelling:
    return lambda number: f"{number:,}".translate({ord(","): thousands, ord("."): mark})


def dated(day: str, clock: str = "%H:%M:%S") -> dict[str, Spelling]:
    return {"day": lambda d: f"{d:{day}}", "seen": lambda t: f"{t:{day} {clock}}"}


def as_json(value: Any, **options: Any) -> str:
    def plain(cell: Any) -> Any:
        return float(cell) if isinstance(cell, Decimal) else cell.isoformat()

    return json.dumps(value, default=plain, **{"ensure_ascii": False} | options)


def json_lines(end: str = "\n") -> str:
    return "".join(as_json(record) + end for record in records())


def workbook(change: Callable[[Any], object] = id, **spellings: Spelling) -> bytes:
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    for record in records(**spellings):
        book.active.append(list(record.values()))
    change(book.active)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def with_title(sheet: Any) -> None:
    sheet.move_range(sheet.dimensions, rows=3, cols=1)
    sheet["B1"] = "People, March to December"
    sheet.merge_cells("B1:I1")


def with_formats(sheet: Any) -> None:
    for row in range(2, 30):
        sheet[f"C{row}"].number_format = "dd/mm/yy"
        sheet[f"E{row}"].number_format = '#,##0 "days";[Red](#,##0)'
        sheet[f"F{row}"].number_format = "0%"
        sheet[f"K{row}"].number_format = "0.00"


def arrow_bytes(write: Callable[..., object], **options: Any) -> bytes:
    table = pa.Table.from_pylist(records(amount=str))
    table = table.set_column(4, "amount", table["amount"].cast(pa.decimal128(18, 2)))
    out = io.BytesIO()
    write(table, out, **options)
    return out.getvalue()


def arrow_stream(table: pa.Table, out: io.BytesIO) -> None:
    with pa.ipc.new_stream(out, table.schema) as writer:
        writer.write_table(table, max_chunksize=3)


SEMICOLON, TAB = {"delimiter": ";"}, {"delimiter": "\t"}
GERMAN = {"amount": grouped(".", ","), "ratio": grouped("", ","), **dated("%d.%m.%Y")}
FRENCH = {"amount": grouped("\u202f", ","), "ratio": grouped("", ","), **dated("%d/%m/%Y")}
INDIA = timezone(timedelta(hours=5, minutes=30))

FILES: dict[str, str | bytes] = {
    "clean.csv": text(),
    "windows.csv": text(dialect={"lineterminator": "\r\n"}).encode("utf-8-sig"),
    "old_mac.csv": text(dialect={"lineterminator": "\r"}).rstrip(),
    "doubled_line_ends.csv": text(dialect={"lineterminator": "\r\r\n"}),
    "ansi.csv": text().encode("cp1252"),
    "unicode_text.txt": text(dialect=TAB).encode("utf-16"),
    "unmarked_utf16.tsv": text(dialect=TAB).encode("utf-16-be"),
    "pipes.txt": text(dialect={"delimiter": "|"}),
    "all_quoted.csv": text(dialect={"quoting": csv.QUOTE_ALL}),
    "backslashes.csv": text().replace('""Le Nord""', r"\"Le Nord\""),
    "sep_line.csv": "sep=;\n" + text(dialect=SEMICOLON),
    "titled.csv": "People,,,,,,,\nSaved on 1 May\n\n" + text() + ",,,,,,,\n\n",
    "trailing_separators.csv": text().replace("\n", ",,\n"),
    "spoken_headers.csv": text([f" {name.replace('_', ' ').title()} " for name in HEADER]),
    "german.csv": text(dialect=SEMICOLON, **GERMAN).encode("cp1252"),
    "german_with_commas.csv": text(**GERMAN),
    "french.tsv": text(dialect=TAB, **FRENCH),
    "swiss.csv": text(dialect=SEMICOLON, amount=grouped("'", "."), **dated("%d.%m.%y")),
    "american.csv": text(amount=grouped(",", "."), **dated("%-m/%-d/%Y", "%-I:%M:%S %p")),
    "accounting.csv": text(amount=lambda n: f" {n:,} " if n > 0 else f"({-n:,})"),
    "exponents.csv": text(ratio=lambda n: f"{n:+.3E}", amount=lambda n: f"{n:+}"),
    "yes_no.csv": text(active=lambda truth: "YES" if truth else "no", blank="#N/A"),
    "month_names.csv": text(**dated("%B %-d, %Y")),
    "short_month_names.csv": text(**dated("%d-%b-%y")),
    "offsets.csv": text(seen=lambda t: (t + INDIA.utcoffset(None)).replace(tzinfo=INDIA)),
    "gzip.csv.gz": gzip.compress(text().encode()),
    "zstd.tsv.zst": pa.compress(text(dialect=TAB).encode(), "zstd", asbytes=True),
    "clean.json": as_json(records()),
    "powershell.json": as_json(records(), indent=4).replace("\n", "\r\n").encode("utf-16"),
    "escaped.json": as_json(records(), ensure_ascii=True).encode("utf-8-sig"),
    "under_a_key.json": as_json({"page": 1, "result": {"people": records()}}),
    "no_nulls.json": as_json([{k: v for k, v in r.items() if v is not None} for r in records()]),
    "clean.jsonl": json_lines(),
    "windows.ndjson": json_lines("\r\n\r\n").encode("utf-8-sig"),
    "clean.xlsx": workbook(),
    "titled.xlsx": workbook(with_title),
    "formatted.xlsx": workbook(with_formats),
    "mac.xlsx": workbook(lambda sheet: setattr(sheet.parent, "epoch", CALENDAR_MAC_1904)),
    "second_sheet.xlsx": workbook(lambda sheet: sheet.parent.create_sheet("Empty", 0)),
    "typed_as_text.xlsx": workbook(day=str, amount=str, id=str),
    "file.arrow": arrow_bytes(pa.feather.write_feather, compression="zstd"),
    "stream.arrow": arrow_bytes(arrow_stream),
    "tabs_called.csv": text(dialect=TAB),
    "lines_called.json": json_lines(),
    "json_called.csv": as_json(records()),
    "text_called.xlsx": text(),
    "workbook_called.csv": workbook(),
    "gzip_called.csv": gzip.compress(text().encode()),
    "parquet_called.json": arrow_bytes(pa.parquet.write_table),
}

# These make another dataset when they come first, but fit the clean one.
LATER_FILES: dict[str, str | bytes] = {
    "no_header.csv": text().partition("\n")[2],
    "whole_with_point.csv": text(id=float, active=int),
    "currency.csv": text(amount=lambda n: f"{'-' * (n < 0)}${abs(n):,}"),
    "days_with_midnight.csv": text(day=lambda d: f"{d} 00:00:00"),
    "compact_days.csv": text(day=lambda d: f"{d:%Y%m%d}"),
    "sorted_keys.json": as_json(records(), sort_keys=True),
    "numbers_as_text.json": as_json(records(id=str, amount=str, ratio=str)),
    "other_order.xlsx": workbook(lambda sheet: sheet.move_range("A1:A5", cols=8)),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory: pytest.TempPathFactory) -> Varve:
    varve = Varve(tmp_path_factory.mktemp("clean"))
    varve("load", "people", varve.write("clean.csv", text()), "--key", "id")
    return varve


@pytest.mark.parametrize("name", FILES)
def test_into_a_new_dataset(varve: Varve, name: str) -> None:
    varve("load", "people", varve.write(name, FILES[name]))
    answer = varve("query", "SELECT * FROM people")
    columns = [(column["name"].lower(), column["type"]) for column in answer["columns"]]
    assert columns == list(zip(HEADER, TYPES, strict=True))
    assert answer["rows"] == CLEAN


@pytest.mark.parametrize("name", FILES | LATER_FILES)
def test_an_append_changes_nothing(varve: Varve, clean: Varve, name: str) -> None:
    shutil.copytree(clean.workspace, varve.workspace)
    answer = varve("load", "people", varve.write(name, (FILES | LATER_FILES)[name]))
    assert counts(answer) == (0, 0, 4, 0, 4)
    assert (answer["version"], answer["structure_version"]) == (1, 1)
