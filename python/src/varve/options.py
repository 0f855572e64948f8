"""Keyword arguments. Each is a flag of the command, so `add_columns=True` is --add-columns."""

import os
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal, TypedDict

from varve.errors import usage

Mode = Literal["replace", "append", "upsert"]
Names = str | Sequence[str]

# A version's number or name, or a moment.
At = int | str | datetime


class LoadOptions(TypedDict, total=False):
    """As `varve load --help` explains them."""

    mode: Mode
    key: Names
    as_of: date | str
    add_columns: bool
    allow_missing: bool
    idempotency_key: str
    collection: str
    dry_run: bool
    if_version: int
    rejects: str | os.PathLike[str]
    format: Literal["csv", "tsv", "json", "jsonl", "parquet", "arrow", "xlsx"]
    encoding: str
    delimiter: str
    quote: str
    escape: str
    multiline: bool
    header: bool
    skip: int
    skip_footer: int
    skip_first_row: bool
    skip_bad_lines: bool
    pad_short_lines: bool
    sheet: str
    records: str
    decimal: Literal[".", ","]
    date_format: str
    null: Names
    zone: str
    ambiguous_time: Literal["earlier", "later"]
    type: Mapping[str, str]
    rename: Mapping[str, str]


class Alteration(TypedDict, total=False):
    """As `varve alter --help` explains them."""

    add: Mapping[str, str]
    drop: Names
    type: Mapping[str, str]
    optional: Names
    order: Names
    alias: Mapping[str, str]
    describe: Mapping[str, str]
    zone: Mapping[str, str]
    key: Names
    check: Names
    drop_check: Names
    relationship: Names
    drop_relationship: Names
    mode: Mode
    refresh: Literal["hourly", "daily", "weekly", "monthly", "quarterly", "yearly"]
    drop_refresh: bool
    keep_extra: bool
    deletion_vectors: bool
    wait: bool
    dry_run: bool
    retire: Names


def fields_of(options: Mapping[str, Any], kind: type) -> dict[str, Any]:
    """The options, which are of the class `kind`, as a request's fields."""
    fields: dict[str, Any] = {}
    for name, value in options.items():
        if value is None:
            continue
        if kind.__annotations__.get(name) == Names:
            fields[name] = listed(value)
        elif isinstance(value, date):
            fields[name] = value.isoformat()
        elif isinstance(value, os.PathLike):
            fields[name] = os.fspath(value)
        else:
            fields[name] = dict(value) if isinstance(value, Mapping) else value
    return fields


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def spelled(at: At | None) -> str | None:
    if isinstance(at, datetime) and at.utcoffset() is None:
        raise usage(f"The moment {at} has no zone.", "Give it a tzinfo, such as datetime.UTC.")
    if isinstance(at, datetime):
        return at.isoformat()
    return None if at is None else str(at)
