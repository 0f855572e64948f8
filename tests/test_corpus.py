"""Every entry of the public corpus gives its rows, its columns, and the values that peers read."""

import base64
import csv
import json
import os
import random
import re
from collections import Counter, defaultdict
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, QueryBuilder

from harness.program import Answer, Varve

type Entry = dict[str, str]

# What a refusal must offer for the files that hold lines which are not records.
NEEDED_FLAGS = {
    "Datagov_FY10_EDU_recp_by_State.csv": ["--skip-footer", "2"],
    "steak-risk-survey.csv": ["--skip-first-row"],
}
# The index counts an unnamed empty column at the end, which a load drops.
ENDS_IN_AN_EMPTY_COLUMN = {
    "FY09_EDU_Recipients_by_State.csv",
    "event-notification-rpt-lastmonth.txt",
}
BEYOND_DELTA_RS = {"table-with-columnmapping-mode-id", "type-widening"}


def entries(*formats: str) -> list[Any]:
    """The index's entries as test cases. With no corpus, one case for the fixture to skip."""
    if not os.environ.get("VARVE_CORPUS"):
        return [{}]
    with Path(os.environ["VARVE_CORPUS"], "index.tsv").open(encoding="utf-8") as file:
        index = list(csv.DictReader(file, delimiter="\t"))
    return [pytest.param(entry, id=entry["path"]) for entry in index if entry["format"] in formats]


def check_size(entry: Entry, rows: int, names: list[str]) -> None:
    fields = {name.split(".")[0] for name in names}
    dropped = Path(entry["path"]).name in ENDS_IN_AN_EMPTY_COLUMN
    assert (rows, len(fields) + dropped) == (int(entry["rows"]), int(entry["columns"]))


def decoded(value: Any, kind: pa.DataType) -> Any:
    """A value of a JSON answer, as pyarrow would give it for that type."""
    if value is None:
        return None
    if pa.types.is_map(kind):
        spelled = pa.types.is_string(kind.key_type) or pa.types.is_string_view(kind.key_type)
        return [
            (decoded(k if spelled else json.loads(k), kind.key_type), decoded(v, kind.item_type))
            for k, v in value.items()
        ]
    if pa.types.is_struct(kind):
        return {field.name: decoded(value[field.name], field.type) for field in kind}
    if isinstance(value, list):
        return [decoded(item, kind.value_type) for item in value]
    for fits, convert in [
        (pa.types.is_integer, int),
        (pa.types.is_floating, lambda number: pa.scalar(float(number), kind).as_py()),
        (pa.types.is_decimal, lambda number: Decimal(str(number))),
        (pa.types.is_date, date.fromisoformat),
        (pa.types.is_timestamp, datetime.fromisoformat),
        (lambda kind: "binary" in str(kind), base64.b64decode),
    ]:
        if fits(kind):
            return convert(value)
    return value


def comparable(value: Any) -> Any:
    match value:
        case datetime():
            return value if value.tzinfo else value.replace(tzinfo=UTC)
        case dict():
            return tuple(map(comparable, value.values()))
        case [tuple(), *_] if isinstance(value, list):
            return frozenset(map(comparable, value))
        case list() | tuple():
            return tuple(map(comparable, value))
    return value


def check_values(answer: Answer, table: pa.Table) -> None:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    assert len(answer["columns"]) == table.num_columns
    ours = [list(map(decoded, row, table.schema.types)) for row in answer["rows"]]
    theirs = zip(*(column.to_pylist() for column in table.columns), strict=True)
    assert Counter(map(comparable, ours)) == Counter(map(comparable, theirs))


def names_in(answer: Answer) -> list[str]:
    return [column["name"] for column in answer["columns"]]


@pytest.mark.parametrize("entry", entries("csv", "json", "jsonl", "geojson", "xlsx"))
def test_a_file(varve: Varve, corpus: Path, entry: Entry) -> None:
    path = corpus / entry["path"]
    flags = NEEDED_FLAGS.get(path.name, [])
    if flags:
        assert varve.refused("load", "t", path)["flags"] == flags
    total = varve("load", "t", path, *flags)["total"]
    check_size(entry, total, list(varve.types("t")))
    if path.parent.name == "spectrum":
        expected = json.loads(path.with_suffix(".json").read_bytes())
        found = varve("query", "SELECT COLUMNS(*)::TEXT FROM t")["rows"]
        spelled = [[cell or "" for cell in row] for row in found]
        assert spelled == [list(record.values()) for record in expected]


@pytest.mark.parametrize("entry", entries("parquet"))
def test_a_parquet_file(varve: Varve, corpus: Path, entry: Entry) -> None:
    path = corpus / entry["path"]
    varve("load", "t", path)
    answer = varve("query", "SELECT * FROM t")
    check_size(entry, len(answer["rows"]), names_in(answer))
    if path.name == "int96_from_spark.parquet":
        assert ["9999-12-31T03:00:00Z"] in answer["rows"]
    elif path.name != "nested_structs.rust.parquet":  # Its years are past Python's.
        check_values(answer, pq.read_table(path))


def scanned(path: Path | str, version: int | None = None) -> pa.Table:
    table = DeltaTable(path, version=version)
    return pa.table(QueryBuilder().register("t", table).execute("SELECT * FROM t").read_all())


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("entry", entries("delta"))
def test_a_delta_table(varve: Varve, corpus: Path, entry: Entry) -> None:
    path = corpus / entry["path"]
    original = contents(path)
    version = varve("adopt", "t", path)["version"]
    answer = varve("query", "SELECT * FROM t")
    check_size(entry, len(answer["rows"]), names_in(answer))

    if path.name not in BEYOND_DELTA_RS:
        check_values(answer, scanned(path))
        versions = varve("history", "t")["versions"]
        if len(versions) > 1:
            earlier = versions[len(versions) // 2]
            commit = int(re.findall(r"at commit (\d+)$", earlier["files"][0]["name"])[0])
            then = varve("query", "SELECT * FROM t", "--at", f"t={earlier['version']}")
            check_values(then, scanned(path, commit))

    record = dict(zip(names_in(answer), (answer["rows"] or [[1]])[0], strict=True))
    loaded = varve("load", "t", varve.write("one.jsonl", json.dumps(record)))
    assert (loaded["version"], loaded["total"]) == (version + 1, len(answer["rows"]) + 1)
    assert scanned(varve("show", "t")["location"]).num_rows == loaded["total"]
    assert contents(path) == original


def test_columns_mapped_by_id_read_as_those_mapped_by_name(varve: Varve, corpus: Path) -> None:
    varve("adopt", "t", corpus / "delta/table-with-columnmapping-mode-id")
    twin = scanned(corpus / "delta/table-with-columnmapping-mode-name")
    check_values(varve("query", "SELECT * FROM t"), twin)


def test_widened_columns_keep_their_earlier_values(varve: Varve, corpus: Path) -> None:
    varve("adopt", "t", corpus / "delta/type-widening")
    sql = "SELECT int_long, decimal_decimal_greater_scale, date_timestamp_ntz FROM t ORDER BY 1"
    assert varve.rows(sql, "--at", "t=1") == [[2, "67.89", "2024-09-09"]]
    assert varve.rows(sql) == [
        [2, "67.89000", "2024-09-09T00:00:00Z"],
        [str(2**63 - 1), "12345678901.23456", "2024-09-09T12:34:56.123456Z"],
    ]


def test_a_workbook_gives_real_dates_and_stored_values(varve: Varve, corpus: Path) -> None:
    path = corpus / "xlsx/ne_1033_data.xlsx"
    header, *rows = openpyxl.load_workbook(path, read_only=True, data_only=True).active.values
    varve("load", "t", path)
    ours = varve.rows("SELECT item_name, total_cost, ship_date FROM t")
    theirs = [dict(zip(header, row, strict=True)) for row in rows]
    assert ours == [
        [row["item_name"], float(f"{row['total_cost']:.15g}"), f"{row['ship_date'].isoformat()}Z"]
        for row in theirs
    ]


def test_earthquakes_arrive_by_the_hour_in_any_order(varve: Varve, corpus: Path) -> None:
    path = corpus / "json/earthquakes.json"
    whole = json.loads(path.read_bytes())
    by_hour = defaultdict(list)
    for feature in whole["features"]:
        by_hour[feature["properties"]["time"] // 3_600_000].append(feature)
    files = [
        varve.write(f"{hour}.json", json.dumps(whole | {"features": features}))
        for hour, features in by_hour.items()
    ]
    random.Random(1).shuffle(files)

    # The first hours come singly, while the types are still unsettled.
    loads = [[file] for file in files[:24]] + [files[i : i + 30] for i in range(24, len(files), 30)]
    for load in loads:
        varve("load", "hourly", *load, "--mode", "upsert", "--key", "id")

    varve("load", "whole", path, "--key", "id")
    assert varve.types("hourly") == varve.types("whole")
    rows = varve.rows("SELECT *, _extra FROM hourly ORDER BY id")
    assert rows == varve.rows("SELECT *, _extra FROM whole ORDER BY id")
    magnitudes = sorted([f["id"], f["properties"]["mag"]] for f in whole["features"])
    assert varve.rows("SELECT id, properties.mag FROM hourly ORDER BY id") == magnitudes
