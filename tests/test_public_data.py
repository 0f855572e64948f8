"""Public files arrive whole: each value is what Python's own readers find in the file."""

import csv
import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from harness import delta_rs
from harness.program import Varve, counts

CHINOOK = ["Album", "Artist", "Customer", "Employee", "Genre", "Invoice", "InvoiceLine"]
CHINOOK += ["MediaType", "Playlist", "PlaylistTrack", "Track"]
SALES_BY_GENRE = """
    SELECT g.Name, count(DISTINCT c.CustomerId), sum(l.UnitPrice::DECIMAL(9,2) * l.Quantity)::TEXT
    FROM invoiceline l JOIN invoice USING (InvoiceId) JOIN customer c USING (CustomerId)
         JOIN track USING (TrackId) JOIN genre g USING (GenreId)
    WHERE year(InvoiceDate) >= 2011 GROUP BY ALL ORDER BY ALL"""


def as_answered(cell: str, type_name: str) -> Any:
    if cell == "":
        return None
    match type_name.partition("(")[0]:
        case "int64":
            return int(cell)
        case "float64":
            return float(cell)
        case "decimal":
            return str(Decimal(cell))
        case "timestamp":
            return f"{datetime.fromisoformat(cell).replace(tzinfo=UTC):%Y-%m-%dT%H:%M:%SZ}"
    return cell


def check_against_csv(varve: Varve, name: str, path: Path) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    types = varve.types(name)
    assert list(types) == header
    expected = [list(map(as_answered, line, types.values())) for line in lines]
    assert varve.rows(f"SELECT * FROM {name}") == expected


def test_the_chinook_tables(varve: Varve, corpus: Path) -> None:
    peer = duckdb.connect()
    for table in CHINOOK:
        path = corpus / f"csv/chinook/{table}.csv"
        key = "PlaylistId,TrackId" if table == "PlaylistTrack" else f"{table}Id"
        varve("load", table.lower(), path, "--key", key)
        check_against_csv(varve, table.lower(), path)
        assert not varve("load", table.lower(), path)["changed"]
        peer.read_csv(str(path)).create_view(table)

    invoice = varve.types("invoice")
    assert (invoice["InvoiceDate"], invoice["Total"]) == ("timestamp", "decimal(18,2)")
    assert varve.rows(SALES_BY_GENRE) == list(map(list, peer.sql(SALES_BY_GENRE).fetchall()))
    delta_rs.check_workspace(varve)


def test_zip_codes_keep_their_zeros(varve: Varve, corpus: Path) -> None:
    path = corpus / "csv/vega/zipcodes.csv"
    assert varve("load", "zipcodes", path, "--key", "zip_code")["added"] == 42_049

    assert list(varve.types("zipcodes").values()) == ["text", "float64", "float64"] + ["text"] * 3
    assert varve.rows("SELECT min(zip_code) FROM zipcodes") == [["00501"]]
    check_against_csv(varve, "zipcodes", path)
    delta_rs.check_workspace(varve)


def test_penguins_keep_their_nulls_and_headers(varve: Varve, corpus: Path) -> None:
    path = corpus / "json/penguins.json"
    records = json.loads(path.read_text())
    varve("load", "penguins", path)

    columns = varve("show", "penguins")["structure"]["columns"]
    assert [column.get("alias", column["name"]) for column in columns] == list(records[0])
    assert varve.types("penguins")["beak_length_mm"] == "float64"
    assert varve.rows("SELECT * FROM penguins") == [list(record.values()) for record in records]
    assert counts(varve("load", "penguins", path, "--mode", "replace")) == (0, 0, 344, 0, 344)
    delta_rs.check_workspace(varve)
