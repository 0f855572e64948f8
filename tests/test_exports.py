"""Every type survives every format: an export, loaded back, changes nothing."""

import csv
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from harness import delta_rs
from harness.program import Varve, counts

FORMATS = ["csv", "parquet", "json", "jsonl"]

# Each as a JSON answer gives it.
VALUES = {
    "text": ["", ' a, "b"\r\n\\ 😀 ', "NA", "=1+1"],
    "int16": [-32768, 32767, 0, 1],
    "int32": [-(2**31), 2**31 - 1, 0, 1],
    "int64": [str(-(2**63)), str(2**63 - 1), str(2**53 + 1), 2**53 - 1],
    "float32": [0.1, 3.4028235e38, "NaN", "-Infinity"],
    "float64": [0.30000000000000004, 5e-324, "Infinity", -0.0],
    "decimal(5,3)": ["-0.001", "12.500", "1.000", "0.000"],
    "decimal(38,10)": ["9" * 28 + "." + "9" * 10, "-0.0000000001", "0.0000000000", "1.5000000000"],
    "bool": [True, False, True, False],
    "date": ["0001-01-01", "9999-12-31", "1969-12-31", "2024-02-29"],
    "time": ["00:00:00", "23:59:59.999999", "12:30:00", "00:00:00.000001"],
    "timestamp": [
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:59.999999Z",
        "1969-12-31T23:59:59.999999Z",
        "2025-10-26T00:30:00Z",
    ],
    "binary": ["AP8=", "aGVsbG8=", "AA==", "/w=="],
    "json": [{"a": [1, None], "b": {}}, [], "12", 12],
    "list<int64>": [[], [1, None], [str(2**53 + 1)], [0]],
    "list<text>": [[""], ["a,b", '"'], [None], []],
    "list<list<date>>": [[[]], [["2024-02-29"], None], [], [[None]]],
    "list<decimal(4,2)>": [["1.50"], ["-0.01", "0.00"], [], [None]],
}
TYPES = {f"c{i}": type_name for i, type_name in enumerate(VALUES)}
ROWS = [*map(list, zip(*VALUES.values(), strict=True)), [None] * len(VALUES)]


@pytest.fixture
def every_type(varve: Varve) -> None:
    varve.create("t", TYPES)
    records = [dict(zip(TYPES, row, strict=True)) for row in ROWS]
    varve("load", "t", varve.write("given.json", json.dumps(records)))


@pytest.mark.usefixtures("every_type")
def test_every_type_is_stored_exactly_in_a_plain_table(varve: Varve) -> None:
    assert varve.types("t") == TYPES
    assert repr(varve.rows("SELECT * FROM t")) == repr(ROWS)
    protocol = delta_rs.open_table(varve, "t").protocol()
    assert (protocol.min_reader_version, protocol.min_writer_version) == (1, 2)
    delta_rs.check_workspace(varve)


@pytest.mark.usefixtures("every_type")
@pytest.mark.parametrize("extension", FORMATS)
def test_every_type_comes_back(varve: Varve, extension: str) -> None:
    assert varve("export", "t", f"out.{extension}")["rows"] == len(ROWS)
    answer = varve("load", "t", f"out.{extension}", "--mode", "replace")
    assert counts(answer) == (0, 0, len(ROWS), 0, len(ROWS))
    assert (answer["changed"], answer["version"], answer["structure_version"]) == (False, 1, 1)


INFERRED = {
    "aliases.csv": "Order Date,fee $,fee €,Order\n2025-01-02,1.50,2,x\n",
    "european.csv": "tag;preis;menge\n01.02.2025;1,125;1.234,5\n13.02.2025;2,5;7\n",
    "nested.jsonl": '{"a": {"b": 1, "c": {"d e": [1.5]}}, "f": [{"g": 1}]}\n{"a": {"b": null}}\n',
    "one_column.csv": 'word\nfirst\n""\nlast\n',
    "one_column_with_null.jsonl": '{"n": 1}\n{"n": null}\n{"n": 3}\n',
    "always_blank.csv": "id,nothing\n1,\n2,\n",
}


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("file", INFERRED)
def test_an_inferred_dataset_comes_back(varve: Varve, file: str, extension: str) -> None:
    first = varve("load", "t", varve.write(file, INFERRED[file]))
    varve("export", "t", f"out.{extension}")
    answer = varve("load", "t", f"out.{extension}", "--mode", "replace")
    assert counts(answer) == (0, 0, first["total"], 0, first["total"])
    assert answer["structure_version"] == 1


@pytest.mark.parametrize("extension", FORMATS)
def test_extra_fields_and_empty_datasets_come_back(varve: Varve, extension: str) -> None:
    varve.create("t", {"id": "int64"})
    for content in ('{"id": 1, "a": {"b": [1.10]}, "c d": "x"}\n{"id": 2}\n', None):
        given = varve.write("a.jsonl", content) if content else varve.write("a.csv", "id\n")
        assert varve("load", "t", given, "--mode", "replace")["changed"]
        varve("export", "t", f"out.{extension}")
        assert not varve("load", "t", f"out.{extension}", "--mode", "replace")["changed"]


def test_other_programs_read_an_export(varve: Varve) -> None:
    records = [{"id": 1, "word": 'a "b",\nc'}, {"id": 2, "word": "é"}]
    varve("load", "t", varve.write("given.json", json.dumps(records)))

    def exported(extension: str) -> Path:
        return varve.folder / varve("export", "t", f"out.{extension}")["file"]

    assert json.loads(exported("json").read_bytes()) == records
    assert list(map(json.loads, exported("jsonl").read_bytes().splitlines())) == records
    assert pq.read_table(exported("parquet")).to_pylist() == records
    with exported("csv").open(encoding="utf-8", newline="") as file:
        assert [row | {"id": int(row["id"])} for row in csv.DictReader(file)] == records
