"""Previews and profiles against plain Python, and the cache that keeps them."""

import random
import re
from collections import Counter

from harness.program import Varve
from harness.server import Server


def test_a_profile_agrees_with_counting(varve: Varve) -> None:
    chance = random.Random(3)
    columns = {
        f"n{i}": [chance.choice([None, chance.randint(-i, 3 * i)]) for _ in range(300)]
        for i in range(20)
    }
    varve(
        "load",
        "t",
        varve.write_csv("t.csv", ["id", *columns], zip(range(300), *columns.values(), strict=True)),
    )
    for profile in varve("profile", "t")["columns"][1:]:
        values = [value for value in columns[profile["name"]] if value is not None]
        low, high = min(values), max(values)
        commonest = sorted(Counter(values).items(), key=lambda item: (-item[1], item[0]))[:10]
        assert (profile["blanks"], profile["distinct"]) == (300 - len(values), len(set(values)))
        assert (profile["min"], profile["max"]) == (low, high)
        assert [(item["value"], item["count"]) for item in profile["commonest"]] == commonest
        steps = min(20, high - low + 1)
        places = Counter(min(int((v - low) / (high - low or 1) * steps), steps - 1) for v in values)
        assert profile["histogram"] == [places[step] for step in range(steps)]


def test_every_type_is_profiled(varve: Varve) -> None:
    types = [
        "text",
        "int16",
        "int64",
        "float32",
        "float64",
        "decimal(38,2)",
        "bool",
        "date",
        "time",
        "timestamp",
        "list<text>",
        "binary",
        "json",
    ]
    varve.create(
        "t",
        dict(
            zip(
                ["n", "d", "step", "x", "v0", "number", "a", "b", "c", "e", "f", "g", "h"],
                types,
                strict=True,
            )
        ),
    )
    assert [column["distinct"] for column in varve("profile", "t")["columns"]] == [0] * len(types)
    varve("fill", "t", "--rows", 50, "--seed", 1)
    varve(
        "edit",
        "INSERT INTO t (n, step, v0) VALUES (' ', 9223372036854775807, 'NaN'), "
        "('', -9223372036854775808, 1.7e308), (NULL, 0, -1.7e308)",
    )
    profiles = {column["name"]: column for column in varve("profile", "t")["columns"]}
    for name, profile in profiles.items():
        ((distinct, known),) = varve.rows(f"SELECT count(DISTINCT {name}), count({name}) FROM t")
        assert profile["distinct"] == distinct
        assert sum(profile["histogram"]) == (
            0 if name in ["n", "a", "f", "g", "h"] else known - (name == "v0")
        )
    assert profiles["n"]["blanks"] >= 3
    assert (profiles["step"]["max"], profiles["v0"]["max"]) == ("9223372036854775807", 1.7e308)


def test_very_many_values_are_estimated(varve: Varve) -> None:
    varve.create("t", {"n": "int64"})
    varve("edit", "INSERT INTO t SELECT if(range % 4 = 0, -1, range) FROM range(400000)")
    (profile,) = varve("profile", "t")["columns"]
    assert profile["estimated"]
    assert 200_000 < profile["distinct"] <= 400_000
    assert profile["commonest"][0] == {"value": -1, "count": 100_000}


def test_pages_of_a_sorted_preview_neither_overlap_nor_skip(varve: Varve) -> None:
    varve(
        "load",
        "t",
        varve.write_csv("t.csv", ["id", "Tie"], [(n * 37 % 100, n % 3) for n in range(100)]),
    )
    flags = ["--sort", "tie:desc", "--where", "id >= $least", "--param", "least=10", "--limit", 40]
    pages = [varve("preview", "t", *flags, "--offset", offset) for offset in (0, 40, 80)]
    assert [(page["total"], page["truncated"]) for page in pages] == [
        (90, True),
        (90, True),
        (90, False),
    ]
    expected = varve.rows("FROM t WHERE id >= 10 ORDER BY Tie DESC, id")
    assert [row for page in pages for row in page["rows"]] == expected
    varve.refused("preview", "t", "--where", "true) UNION FROM range(2) WHERE (true")


def test_answers_are_cached_by_version_within_a_budget(varve: Varve) -> None:
    with Server(varve, "--cache-mb", 1) as server:
        owner = server.owner

        def figure(name: str) -> int:
            return int(
                float(
                    re.search(rf"^varve_cache_{name} (\S+)", owner.http.get("/metrics").text, re.M)[
                        1
                    ]
                )
            )

        def hits(operation: str, **fields) -> int:
            before = figure("hits_total")
            owner(operation, **fields)
            return figure("hits_total") - before

        varve("load", "t", varve.write("t.csv", "n\n1\n"))
        asks = [
            ("query.run", {"sql": "FROM t"}),
            ("rows.preview", {"name": "t"}),
            ("datasets.profile", {"name": "t"}),
        ]
        assert [hits(name, **fields) for name, fields in asks * 2] == [0, 0, 0, 1, 1, 1]
        varve("load", "t", varve.write("t.csv", "n\n2\n"))
        assert [hits(name, **fields) for name, fields in asks] == [0, 0, 0]
        assert owner("query.run", sql="FROM t")["rows"] == [[1], [2]]
        assert [hits("query.run", sql=sql) for sql in ["SELECT random()", "SELECT now()"] * 2] == [
            0
        ] * 4
        for n in range(12):
            owner("query.run", sql=f"SELECT range + {n} FROM range(1000)")
        assert 1 << 19 < figure("bytes") <= 1 << 20
        assert [hits("query.run", sql=f"SELECT range + {n} FROM range(1000)") for n in (11, 0)] == [
            1,
            0,
        ]
