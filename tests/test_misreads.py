"""Files that other tools are known to misread, and files in the manner of common exporters."""

import json
from typing import Any

import openpyxl
import pytest

from harness.program import Varve

# Each file, and the column names and rows that it must give with no flag.
FILES: dict[str, tuple[str, list[str], list[list[Any]]]] = {
    "leading_zeros": ("zip\n00417\n10001\n", ["zip"], [["00417"], ["10001"]]),
    "one_column": ("word\none\na;b\ntwo\n", ["word"], [["one"], ["a;b"], ["two"]]),
    "one_column_of_names": ("name\nDoe, Jo\nCher\n", ["name"], [["Doe, Jo"], ["Cher"]]),
    "namibia": ("code,n\nNA,1\nNO,NA\n", ["code", "n"], [["NA", 1], ["NO", None]]),
    "past_a_float": (
        "id,n\n1,9007199254740993\n2,\n",
        ["id", "n"],
        [[1, "9007199254740993"], [2, None]],
    ),
    "twenty_digits": ("n\n12345678901234567890.25\n", ["n"], [["12345678901234567890.25"]]),
    "mixed_offsets": (
        "seen\n2024-03-09T06:40Z\n2024-03-09T12:10+05:30\n2024-03-08 22:40:00-08\n",
        ["seen"],
        [["2024-03-09T06:40:00Z"]] * 3,
    ),
    "part_numbers": (
        "a,b,c\n12_03_4,1-2-3,1E5X\n",
        ["a", "b", "c"],
        [["12_03_4", "1-2-3", "1E5X"]],
    ),
    "inches": ('id,size\n1,5" nail\n2,"a, b"\n', ["id", "size"], [[1, '5" nail'], [2, "a, b"]]),
    "windows_paths": ('id,p\n1,"C:\\a\\"\n2,"b"\n', ["id", "p"], [[1, "C:\\a\\"], [2, "b"]]),
    "commas_among_semicolons": (
        "name;street\nDoe, Jo;1 High St, York\n",
        ["name", "street"],
        [["Doe, Jo", "1 High St, York"]],
    ),
    "bank_with_a_summary": (
        '"Konto:";"DE12";\n\n"Von:";"01.03.2024";\n\n"Tag";"Text";"Art";"Betrag";\n'
        '"01.03.2024";"Miete, März";"S";"-1.200,00";\n',
        ["Tag", "Text", "Art", "Betrag"],
        [["2024-03-01", "Miete, März", "S", "-1200.00"]],
    ),
    "bank_with_longer_rows": (
        "Posted,Amount,Slip\n03/14/2024,-4.50,,\n03/01/2024,2000.00,,\n",
        ["Posted", "Amount", "Slip"],
        [["2024-03-14", "-4.50", None], ["2024-03-01", "2000.00", None]],
    ),
    "bank_with_no_header": (
        '"03/14/2024","-4.50","","COFFEE"\n"03/01/2024","20.00","7","PAY"\n',
        ["column_1", "column_2", "column_3", "column_4"],
        [["2024-03-14", "-4.50", None, "COFFEE"], ["2024-03-01", "20.00", 7, "PAY"]],
    ),
    "years_as_headers": (
        "land,2019,2020\nFrance,1500,2500\nSpain,1100,2200\n",
        ["land", "_2019", "_2020"],
        [["France", 1500, 2500], ["Spain", 1100, 2200]],
    ),
    "odd_headers": (
        "name,name,,Цена\na,b,c,1\n",
        ["name", "name_2", "column_3", "cena"],
        [["a", "b", "c", 1]],
    ),
    "r_with_row_names": (
        '"","mpg","ok"\n"a",1e+05,TRUE\n"b",NA,FALSE\n',
        ["column_1", "mpg", "ok"],
        [["a", 100000, True], ["b", None, False]],
    ),
    "pandas_with_numbered_columns": (
        ",0,1\n0,0.5,0.25\n1,0.7,0.2\n",
        ["column_1", "_0", "_1"],
        [[0, 0.5, 0.25], [1, 0.7, 0.2]],
    ),
    "mysql": (
        'id,said,n\n1,"say \\"hi\\"",\\N\n2,"a\\\\",5\n',
        ["id", "said", "n"],
        [[1, 'say "hi"', None], [2, "a\\", 5]],
    ),
    "title_as_wide_as_the_table": ("Sales, March\n\nid,n\n1,5\n", ["id", "n"], [[1, 5]]),
    "labels_above_the_table": (
        "Report:,Sales,\nDate:,2024-03-01,\n,,\nid,name,n\n1,a,5\n2,b,6\n",
        ["id", "name", "n"],
        [[1, "a", 5], [2, "b", 6]],
    ),
    "comments_above_the_table": (
        "# station 4, Leeds, UK\n# units: mm\nday,rain,sun\n2024-03-01,5,1\n",
        ["day", "rain", "sun"],
        [["2024-03-01", 5, 1]],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_with_no_flag(varve: Varve, name: str) -> None:
    content, columns, rows = FILES[name]
    varve("load", "t", varve.write(f"{name}.csv", content))
    answer = varve("query", "SELECT * FROM t")
    assert ([column["name"] for column in answer["columns"]], answer["rows"]) == (columns, rows)


def test_footnotes_under_text_columns_are_not_records(varve: Varve) -> None:
    content = "area,a,b\nNorth,12,[c]\nSouth,[x],23\n,,\nSource: a survey,,\n1. Provisional,,\n"
    file = varve.write("areas.csv", content)
    assert varve("load", "t", file, *varve.refused("load", "t", file)["flags"])["total"] == 2


def test_memory_settles_nothing_once_files_have_gone_both_ways(varve: Varve) -> None:
    for day in ("25/03/2024", "03/25/2024"):
        varve("load", "t", varve.write("a.csv", f"day\n{day}\n"))
    error = varve.refused("load", "t", varve.write("a.csv", "day\n03/04/2024\n"))
    assert "--date-format" in error["flags"]


def test_a_late_fraction_and_a_late_quote(varve: Varve) -> None:
    lines = "".join(f'{i},"a word of some length"\n' for i in range(50_000))
    varve("load", "t", varve.write("late.csv", f'n,word\n{lines}6.75,"5"" nail"\n'))
    assert varve.rows("SELECT * FROM t WHERE word LIKE '5%'") == [[6.75, '5" nail']]
    assert varve.rows("SELECT count(*), sum(n) FROM t") == [[50_001, sum(range(50_000)) + 6.75]]


def test_a_late_json_field_gets_a_column(varve: Varve) -> None:
    records = [{"id": i, "pad": "x" * 100} for i in range(19_999)] + [{"id": -1, "late": True}]
    varve("load", "t", varve.write("late.jsonl", "\n".join(map(json.dumps, records))))
    assert varve.rows("SELECT id FROM t WHERE late") == [[-1]]


@pytest.mark.parametrize("word", ["NaN", "Infinity", "-Infinity"])
@pytest.mark.parametrize("number", ["3", "1.25", "0.5"])
def test_a_json_number_that_is_not_finite_makes_floats(
    varve: Varve, number: str, word: str
) -> None:
    varve("load", "t", varve.write("a.jsonl", f'{{"n": {number}}}\n{{"n": {word}}}\n'))
    answer = varve("query", "FROM t")
    assert (answer["columns"][0]["type"], answer["rows"]) == ("float64", [[float(number)], [word]])


def test_a_byte_order_mark_does_not_hide_the_key(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "\ufeffid,word\n1,one\n"), "--key", "id")
    assert varve("show", "t")["structure"]["key"] == ["id"]


def test_empty_text_and_null_stay_apart(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", 'id,word\n1,""\n2,\n'))
    varve("export", "t", "out.csv")
    varve("load", "again", "out.csv")
    assert varve.rows("SELECT * FROM again") == [[1, ""], [2, None]]


def test_headers_that_differ_by_a_symbol_are_matched_again(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "fee $,fee €\n1,2\n"))
    varve("load", "t", varve.write("b.csv", "Fee €,Fee $\n20,10\n"))
    assert varve.rows("SELECT * FROM t ORDER BY 1") == [[1, 2], [10, 20]]


def test_an_amount_is_exact_or_refused(varve: Varve) -> None:
    varve.create("t", {"n": "decimal(22,2)"})
    varve("load", "t", varve.write("a.csv", "n\n12345678901234567890\n"))
    error = varve.refused("load", "t", varve.write("b.csv", "n\n1.005\n"))
    assert [(problem["line"], problem["value"]) for problem in error["problems"]] == [(2, "1.005")]
    assert varve.rows("SELECT n FROM t") == [["12345678901234567890.00"]]


def test_a_sheet_is_chosen_by_name_or_number(varve: Varve) -> None:
    book = openpyxl.Workbook()
    for title in ("North", "South"):
        sheet = book.create_sheet(title)
        sheet.append(["area", "n"])
        sheet.append([title, 1])
    book.save(varve.folder / "areas.xlsx")

    assert "--sheet" in " ".join(varve("load", "t", "areas.xlsx")["notes"])
    varve("load", "t", "areas.xlsx", "--sheet", "South")
    varve("load", "t", "areas.xlsx", "--sheet", 3)
    assert varve.rows("SELECT area FROM t ORDER BY 1") == [["North"], ["South"], ["South"]]
    error = varve.refused("load", "t", "areas.xlsx", "--sheet", "West")
    assert "South" in error["message"] + error["hint"]


def test_a_formula_with_no_stored_value_is_refused(varve: Varve) -> None:
    book = openpyxl.Workbook()
    book.active.append(["n", "twice"])
    book.active.append([2, "=A2*2"])
    book.save(varve.folder / "sums.xlsx")
    assert "formula" in json.dumps(varve.refused("load", "t", "sums.xlsx"))


def test_text_in_an_exported_workbook_is_never_a_formula(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "word,n\n=1+1,-2\n"))
    varve("export", "t", "out.xlsx")
    cells = openpyxl.load_workbook(varve.folder / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (-2, "n")]
