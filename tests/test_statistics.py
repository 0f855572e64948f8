"""Statistics never hide a matching row, from varve or from delta-rs.

Each case spreads awkward values over files of their own, so that a wrong bound skips a whole file.
"""

import math
import operator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from deltalake import DeltaTable, QueryBuilder

from harness import delta_rs
from harness.program import Varve

COMPARISONS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NINES = "9" * 38


@dataclass(frozen=True)
class Case:
    sql_type: str
    parse: Any
    files: list[list[str]]


CASES = {
    "timestamp": Case(
        "TIMESTAMP WITH TIME ZONE",
        datetime.fromisoformat,
        [
            ["2024-06-01T10:00:00.807126Z"],
            ["2024-06-01T10:00:00.807001Z", "2024-06-01T10:00:00.807999Z"],
            ["1969-12-31T23:59:59.999999Z"],
        ],
    ),
    "date": Case("DATE", date.fromisoformat, [["0001-01-01"], ["1969-12-31"], ["9999-12-31"]]),
    "decimal(9,2)": Case(
        "DECIMAL(9,2)", Decimal, [["-0.01"], ["-1234567.89", "-5.50"], ["-0.10", "0.00"]]
    ),
    "decimal(38,0)": Case(
        "DECIMAL(38,0)", Decimal, [[NINES], [f"-{NINES}"], ["12345678901234567891"]]
    ),
    "decimal(22,4)": Case(
        "DECIMAL(22,4)", Decimal, [["-123456789012345678.9012"], ["0.0001"], ["-0.0001"]]
    ),
    "int64": Case("BIGINT", int, [[str(2**53 + 1)], [str(2**63 - 1)], [str(-(2**63))]]),
    "float64": Case(
        "DOUBLE",
        float,
        [["1.5", "NaN"], ["-Infinity", "0.1"], ["2.5", "Infinity"], ["NaN"], ["5e-324", "1e+308"]],
    ),
    "float32": Case("FLOAT", lambda text: pa.scalar(float(text), "f4").as_py(), [["0.1"], ["0.7"]]),
    "text": Case(
        "VARCHAR", str, [["z" * 99 + "a"], ["z" * 99 + "b", "Z"], ["é" * 70], ["😀" * 40]]
    ),
}


def rank(value: Any) -> tuple[bool, Any]:
    """SQL's order, where NaN equals itself and is above all else."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return is_nan, 0 if is_nan else value


def check_filters(varve: Varve, case: Case, texts: list[str]) -> None:
    table = delta_rs.open_table(varve, "t")
    dataset = table.to_pyarrow_dataset()
    builder = QueryBuilder().register("t", table)
    values = [case.parse(text) for text in texts]
    expected = {}
    for text, value in dict(zip(texts, values, strict=True)).items():
        for sign, holds in COMPARISONS.items():
            where = f"v {sign} CAST('{text}' AS {case.sql_type})"
            expected[where] = [i for i, v in enumerate(values) if holds(rank(v), rank(value))]
            found = pa.table(builder.execute(f"SELECT id FROM t WHERE {where}").read_all())
            assert sorted(found["id"].to_pylist()) == expected[where], f"QueryBuilder: {where}"

            if rank(value)[0]:
                continue  # pyarrow compares NaN as IEEE 754 does: with nothing.
            literal = pa.scalar(value, dataset.schema.field("v").type)
            found = dataset.to_table(["id"], filter=holds(pc.field("v"), literal))
            ids = [i for i, v in enumerate(values) if holds(v, value)]
            assert sorted(found["id"].to_pylist()) == ids, f"pyarrow: {where}"

    lists = (f"(SELECT list(id ORDER BY id) FROM t WHERE {where})" for where in expected)
    [ours] = varve.rows("SELECT " + ", ".join(lists))
    assert {where: ids or [] for where, ids in zip(expected, ours, strict=True)} == expected


@pytest.mark.parametrize("type_name", CASES)
def test_filters_find_every_row_before_and_after_a_checkpoint(varve: Varve, type_name: str) -> None:
    case = CASES[type_name]
    varve.create("t", {"id": "int64", "v": type_name}, key=["id"])
    texts: list[str] = []
    for values in case.files:
        varve("load", "t", varve.write_csv("v.csv", ["id", "v"], enumerate(values, len(texts))))
        texts += values
    check_filters(varve, case, texts)

    log = Path(varve("show", "t")["location"]) / "_delta_log"
    blanks = 0
    while not (log / "_last_checkpoint").exists():
        blanks += 1
        assert blanks <= 100, "No checkpoint was written."
        varve("load", "t", varve.write_csv("v.csv", ["id", "v"], [[-blanks, None]]))
    check_filters(varve, case, texts)
    nulls = DeltaTable(log.parent).to_pyarrow_dataset().count_rows(pc.field("v").is_null())
    assert nulls == blanks


@pytest.mark.parametrize("type_name", [name for name in CASES if not name.startswith("float")])
def test_an_upsert_finds_every_key(varve: Varve, type_name: str) -> None:
    varve.create("t", {"k": type_name, "n": "int64"}, key=["k"], mode="upsert")
    for round in (1, 2):
        for keys in CASES[type_name].files:
            file = varve.write_csv("k.csv", ["k", "n"], ([key, round] for key in keys))
            assert varve("load", "t", file)["added" if round == 1 else "updated"] == len(keys)
    delta_rs.check_workspace(varve)
