"""Made-up rows keep every rule, and a seed repeats them."""

from harness import delta_rs
from harness.program import Varve

TYPES = [
    *("text", "int16", "int32", "int64", "float32", "float64", "decimal(3,3)", "decimal(38,0)"),
    *("bool", "date", "time", "timestamp", "list<int16>", "list<text>", "binary", "json"),
]


def test_every_type_is_filled_as_the_preview_shows(varve: Varve) -> None:
    columns = {"id": "int64"} | {f"c{i}": type_name for i, type_name in enumerate(TYPES)}
    varve.create("t", columns, key=["id"])
    preview = varve("fill", "t", "--preview")
    assert varve("fill", "t", "--seed", preview["seed"])["version"] == 1

    rows = varve.rows("FROM t ORDER BY id")
    assert len(rows) == 100
    assert rows[:20] == preview["preview"]["rows"]
    for type_name, column in zip(columns.values(), zip(*rows, strict=True), strict=True):
        assert len(set(map(repr, column))) > 1, type_name
    delta_rs.check_workspace(varve)


def test_unique_columns_stay_unique_from_one_fill_to_the_next(varve: Varve) -> None:
    types = ["text", "int16", "float64", "decimal(6,2)", "date", "time", "timestamp", "binary"]
    columns = {f"c{i}": type_name for i, type_name in enumerate(types)}
    checks = [{"kind": k, "columns": [name]} for name in columns for k in ("unique", "not_blank")]
    varve.create("t", columns, checks=checks)
    for _ in range(2):
        varve("fill", "t", "--rows", 500, "--seed", 1)
    assert varve.rows("SELECT count(DISTINCT COLUMNS(*)) FROM t") == [[1000] * len(types)]


def test_a_key_of_foreign_keys_is_filled_to_its_last_combination(varve: Varve) -> None:
    links = [{"columns": ["team"], "to": "teams"}, {"columns": ["person"], "to": "people"}]
    varve.create("teams", {"code": "text"}, key=["code"])
    varve.create("people", {"id": "int32"}, key=["id"])
    columns = {"team": "text", "person": "int64"}
    varve.create("members", columns, key=list(columns), relationships=links)
    assert varve.refused("fill", "members")["code"] == "cannot_fill"

    varve("fill", "teams", "--rows", 5, "--seed", 1)
    varve("fill", "people", "--rows", 20, "--seed", 1)
    varve("fill", "members", "--rows", 60, "--seed", 1)
    assert varve.refused("fill", "members", "--rows", 41)["code"] == "cannot_fill"
    reports = varve("fill", "members", "--rows", 40, "--seed", 1)["relationships"]
    assert [(report["matched"], report["unmatched"]) for report in reports] == [(100, 0)] * 2


def test_the_largest_fill_keeps_a_relationship_to_its_own_key(varve: Varve) -> None:
    link = {"columns": ["boss"], "to": "staff"}
    varve.create("staff", {"id": "int32", "boss": "int32"}, key=["id"], relationships=[link])
    answer = varve("fill", "staff", "--rows", 100_000, "--seed", 1)
    assert answer["total"] == answer["relationships"][0]["matched"] == 100_000


def test_a_key_with_too_few_values_is_refused(varve: Varve) -> None:
    varve.create("t", {"id": "int16"}, key=["id"])
    assert varve.refused("fill", "t", "--rows", 70_000)["code"] == "cannot_fill"
