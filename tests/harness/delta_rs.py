"""Holds what varve says of its tables against what delta-rs, an independent reader, finds."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable

from harness.program import Varve

DELTA_TYPES = {
    "text": "string",
    "int16": "short",
    "int32": "integer",
    "int64": "long",
    "float32": "float",
    "float64": "double",
    "bool": "boolean",
    "date": "date",
    "time": "long",
    "timestamp": "timestamp",
    "binary": "binary",
    "json": "string",
}


def open_table(varve: Varve, name: str, log_version: int | None = None) -> DeltaTable:
    return DeltaTable(
        varve("show", name)["location"], version=log_version, storage_options=varve.storage_options
    )


def read(table: DeltaTable) -> pa.Table:
    return table.to_pyarrow_table(engine="datafusion")


def check_workspace(varve: Varve) -> None:
    """`verify` passes, and delta-rs agrees on every kept version of every dataset."""
    varve("verify")
    for dataset in varve("list")["datasets"]:
        check_dataset(varve, dataset["name"])


def check_dataset(varve: Varve, name: str) -> None:
    """delta-rs finds the columns, types and rows that `query` gives, now and at each version."""
    shown = varve("show", name)
    if shown["structure"] is None:
        return
    flags_by_log_version = {shown["log_version"]: []}
    for version in varve("history", name)["versions"]:
        if not version["expired"]:
            flags_by_log_version[version["log_version"]] = ["--at", f"{name}={version['version']}"]
    for log_version, flags in flags_by_log_version.items():
        table = DeltaTable(
            shown["location"], version=log_version, storage_options=varve.storage_options
        )
        _check_state(varve, name, flags, table)


def _check_state(varve: Varve, name: str, flags: list[str], table: DeltaTable) -> None:
    where = f"{name} at log version {table.version()}"
    fields = json.loads(table.schema().to_json())["fields"]
    their_columns = [(field["name"], _spelled(field["type"])) for field in fields]
    sql = f"SELECT *{', _extra' if '_extra' in dict(their_columns) else ''} FROM {name}"
    answer = varve("query", sql, *flags)
    types = [column["type"] for column in answer["columns"]]
    assert their_columns == [
        (column["name"], _delta_type(column["type"])) for column in answer["columns"]
    ], where

    rows = varve.rows(sql, *flags) if answer["truncated"] else answer["rows"]
    ours = _tally(map(_from_json, row, types) for row in rows)
    columns = [column.to_pylist() for column in read(table).columns]
    theirs = _tally(map(_from_delta, row, types) for row in zip(*columns, strict=True))
    only_ours, only_theirs = list(ours - theirs)[:5], list(theirs - ours)[:5]
    assert only_ours == only_theirs == [], f"{where}: varve alone has the first rows"


def _tally(rows: Iterable[Iterable[Any]]) -> Counter[str]:
    """Rows as text, so that NaN equals itself, and neither 0.0 and -0.0 nor 1.5 and 1.50 do."""
    return Counter(repr(tuple(row)) for row in rows)


def _element(type_name: str) -> str | None:
    found = re.fullmatch(r"list<(.*)>", type_name)
    return found[1] if found else None


def _delta_type(type_name: str) -> str:
    if element := _element(type_name):
        return f"array<{_delta_type(element)}>"
    return type_name if type_name.startswith("decimal") else DELTA_TYPES[type_name]


def _spelled(delta_type: Any) -> str:
    if isinstance(delta_type, str):
        return delta_type
    return f"{delta_type['type']}<{_spelled(delta_type['elementType'])}>"


def _from_json(value: Any, type_name: str) -> Any:
    if value is None:
        return None
    match type_name:
        case "text" | "bool" | "json":
            return value
        case "int16" | "int32" | "int64":
            return int(value)
        case "float64":
            return float(value)
        case "float32":
            return pa.scalar(float(value), pa.float32()).as_py()
        case "date":
            return date.fromisoformat(value)
        case "time":
            at = time.fromisoformat(value)
            return ((at.hour * 60 + at.minute) * 60 + at.second) * 1_000_000 + at.microsecond
        case "timestamp":
            return datetime.fromisoformat(value)
        case "binary":
            return base64.b64decode(value)
    if element := _element(type_name):
        return [_from_json(item, element) for item in value]
    return Decimal(value)


def _from_delta(value: Any, type_name: str) -> Any:
    if value is None:
        return None
    if isinstance(value, list):
        return [_from_delta(item, _element(type_name) or "") for item in value]
    if type_name == "json":
        return json.loads(value)
    return value.astimezone(UTC) if type_name == "timestamp" else value
