"""A table with the extremes of every type. It needs only pyarrow, so any Python can run it."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa

_INF, _NAN = float("inf"), float("nan")
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_JSON = pa.array(['{"a":[1.10,null],"b":12345678901234567890}', "null", '"x"', "[]"], pa.json_())

_COLUMNS = {
    "id": ("int64", pa.int64(), [1, 2, 3, 4, 5]),
    "words": ("text", pa.string(), ["", "NA", "007", ' Währung 🪨\0\r\n"', None]),
    "i16": ("int16", pa.int16(), [-(2**15), 2**15 - 1, 0, 1, None]),
    "i32": ("int32", pa.int32(), [-(2**31), 2**31 - 1, 0, 1, None]),
    "i64": ("int64", pa.int64(), [-(2**63), 2**63 - 1, 0, 2**53 + 1, None]),
    "f32": ("float32", pa.float32(), [0.1, -0.0, _INF, _NAN, None]),
    "f64": ("float64", pa.float64(), [5e-324, -0.0, -_INF, _NAN, None]),
    "price": ("decimal(6,2)", pa.decimal128(6, 2), [Decimal("1.10"), -9999, 0, 1, None]),
    "huge": ("decimal(38,9)", pa.decimal128(38, 9), [Decimal("9" * 38 + "e-9"), -1, 0, 1, None]),
    "flag": ("bool", pa.bool_(), [True, False, True, False, None]),
    "day": ("date", pa.date32(), [dt.date.min, dt.date.max, dt.date(1582, 10, 10), 0, None]),
    "clock": ("time", pa.time64("us"), [dt.time.min, dt.time.max, 1, dt.time(12), None]),
    "moment": (
        "timestamp",
        pa.timestamp("us", "UTC"),
        [_EPOCH.replace(year=1), dt.datetime.max.replace(tzinfo=dt.UTC), -1, _EPOCH, None],
    ),
    "raw": ("binary", pa.binary(), [b"", b"\0\xff", bytes(range(256)), b"text", None]),
    "numbers": ("list<int64>", pa.list_(pa.int64()), [[], [None], [2**63 - 1, 0], [1], None]),
    "labels": ("list<text>", pa.list_(pa.string()), [[], [""], ["a,b", None], ["[]"], None]),
    "doc": ("json", pa.json_(), [*_JSON.to_pylist(), None]),
}

TYPES = {name: spelled for name, (spelled, _, _) in _COLUMNS.items()}
TABLE = pa.table({name: pa.array(values, kind) for name, (_, kind, values) in _COLUMNS.items()})


def check(table: pa.Table) -> None:
    """Values are compared as text, so that NaN equals itself and -0.0 is not 0.0."""
    assert table.column_names == TABLE.column_names
    for name in TABLE.column_names:
        assert table[name].type == TABLE[name].type, name
        assert repr(table[name].to_pylist()) == repr(TABLE[name].to_pylist()), name
