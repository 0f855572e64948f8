"""Random loads and restores agree with a simple model, at every step and at every version."""

import json
from collections import Counter
from functools import partial
from random import Random

import pytest

from harness import delta_rs
from harness.model import Model, Refused, Row
from harness.program import Varve, counts

STEPS = 30
TYPES = {
    "id": "int64",
    "site": "text",
    "amount": "decimal(9,2)",
    "seen": "timestamp",
    "code": "int32",
}
SHAPES = {
    "no key": {},
    "one-column key": {"key": ["id"]},
    "two-column key": {"key": ["site", "id"]},
    "key and unique": {"key": ["id"], "unique": ["code"]},
}


def random_row(random: Random) -> Row:
    """Drawn from few values, so that rows often meet. Each is as a JSON answer gives it."""
    return (
        random.randrange(-5, 25) if random.random() > 0.01 else None,
        random.choice(["a", "A", 'b, "é"']),
        random.choice(["-0.01", "12.50", None]),
        random.choice(["1969-12-31T23:59:59.999999Z", "2025-03-01T12:00:00Z"]),
        random.choice([None, random.randrange(30)]),
    )


def random_rows(random: Random, model: Model, mode: str) -> list[Row]:
    rows = [random_row(random) for _ in range(random.randrange(8))]
    rows += random.sample(model.rows, random.randint(0, min(len(model.rows), 6)))
    if model.key and random.random() < 0.8:  # Else most loads would be refused.
        width = len(model.key)
        by_key = {row[:width]: row for row in rows}
        stored = {row[:width]: row for row in model.rows} if mode == "append" else {}
        rows = [stored.get(key, row) for key, row in by_key.items()]
    rows += random.sample(rows, min(len(rows), random.randrange(3)))
    random.shuffle(rows)
    return rows


def save(varve: Varve, random: Random, name: str, rows: list[Row]) -> str:
    if rows and random.random() < 0.3:
        records = [json.dumps(dict(zip(TYPES, row, strict=True))) + "\n" for row in rows]
        return varve.write(f"{name}.jsonl", "".join(records))
    return varve.write_csv(f"{name}.csv", TYPES, rows)


def take_step(varve: Varve, random: Random, model: Model) -> None:
    if model.versions and random.random() < 0.2:
        version = random.randint(1, len(model.versions))
        command, expect = ["restore", "t", version], partial(model.restore, version)
    else:
        mode = random.choice(["append", "append", "upsert", "upsert", "replace"])
        rows = random_rows(random, model, mode)
        cut = random.randint(0, len(rows))
        parts = random.choice([[rows], [rows[:cut], rows[cut:]]])
        files = [save(varve, random, f"part{i}", part) for i, part in enumerate(parts)]
        command, expect = ["load", "t", *files, "--mode", mode], partial(model.load, mode, rows)
    before = len(model.versions)
    try:
        expected = expect()
    except Refused:
        assert varve.refused(*command)["code"] in ("bad_rows", "key_needed")
        return
    answer = varve(*command)
    assert counts(answer) == expected, command
    assert answer["version"] == len(model.versions)
    assert answer["changed"] == (len(model.versions) > before)


@pytest.mark.parametrize("vectors", [False, True], ids=["rewriting", "deletion vectors"])
@pytest.mark.parametrize("shape", SHAPES)
def test_loads_and_restores_agree_with_the_model(varve: Varve, shape: str, vectors: bool) -> None:
    random = Random(f"{shape} {vectors:d}")
    model = Model(list(TYPES), **SHAPES[shape])
    checks = [{"kind": "unique", "columns": model.unique}] if model.unique else []
    varve.create("t", TYPES, key=model.key, checks=checks, deletion_vectors=vectors)
    for _ in range(STEPS):
        take_step(varve, random, model)

    assert len(model.versions) >= STEPS // 3, "Too few steps landed to show much."
    history = varve("history", "t")["versions"][::-1]
    assert list(map(counts, history)) == [version.counts for version in model.versions]
    for number, version in enumerate(model.versions, 1):
        rows = varve.rows("SELECT * FROM t", "--at", f"t={number}")
        assert Counter(map(tuple, rows)) == Counter(version.rows), f"version {number}"
    delta_rs.check_workspace(varve)
