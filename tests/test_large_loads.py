"""Loads that span many blocks and data files, where the start of a file can mislead."""

import contextlib
import os
import pty
import re
from collections.abc import Iterator

import pyarrow.compute as pc
import pytest

from harness import delta_rs
from harness.program import Varve, counts

ROWS = 200_000
PADDING = "x" * 300
HEADER = "id,size,code,padding\n"


def save(varve: Varve, last_line: str, rows: int = ROWS) -> str:
    """About 60 MB, with `last_line` on line `rows` + 2."""
    lines = "".join(f"{id},{id % 1000},1.{id % 10}0,{PADDING}\n" for id in range(rows))
    return varve.write("big.csv", HEADER + lines + last_line)


@pytest.fixture(autouse=True)
def _free_the_disk(varve: Varve) -> Iterator[None]:
    yield
    (varve.folder / "big.csv").unlink(missing_ok=True)


def test_the_last_row_decides_the_types_and_nothing_is_rounded(varve: Varve) -> None:
    answer = varve("load", "t", save(varve, f"{ROWS},6.75,A7,\n"), "--key", "id")

    assert counts(answer) == (ROWS + 1, 0, 0, 0, ROWS + 1)
    assert varve("show", "t")["files"] > 1
    assert varve.types("t") == {"id": "int64", "size": "float64", "code": "text", "padding": "text"}
    assert varve.rows(f"SELECT size, code FROM t WHERE id IN (1, {ROWS}) ORDER BY id") == [
        [1, "1.10"],
        [6.75, "A7"],
    ]
    theirs = delta_rs.read(delta_rs.open_table(varve, "t"))
    assert sorted(theirs["id"].to_pylist()) == list(range(ROWS + 1))
    assert pc.sum(theirs["size"]).as_py() == sum(id % 1000 for id in range(ROWS)) + 6.75
    assert len(list(varve.workspace.rglob("*.parquet"))) == varve("show", "t")["files"]
    varve("verify")


def test_standard_input_can_be_read_again_after_a_late_surprise(varve: Varve) -> None:
    save(varve, "-1,0,A7,\n", rows=50_000)
    assert varve.shell("cat big.csv | varve load t -").returncode == 0
    assert varve.rows("SELECT count(*), min(code), max(code) FROM t") == [[50_001, "1.00", "A7"]]


def test_a_json_field_first_seen_late_gets_a_column(varve: Varve) -> None:
    lines = "".join(f'{{"id": {id}, "padding": "{PADDING}"}}\n' for id in range(40_000))
    varve("load", "t", varve.write("late.jsonl", lines + '{"id": -1, "late": {"n": 7}}\n'))
    assert varve.rows("SELECT id, late.n FROM t WHERE late.n IS NOT NULL") == [[-1, 7]]


def test_a_key_repeated_far_apart_is_refused_with_both_lines(varve: Varve) -> None:
    error = varve.refused("load", "t", save(varve, "5,6,1.50,other\n"), "--key", "id")

    [problem] = error["problems"]
    assert (problem["line"], problem["value"], problem["rule"]) == (ROWS + 2, "5", "duplicate_key")
    assert "line 7" in problem["detail"]
    assert varve("list")["datasets"] == []
    assert list(varve.workspace.rglob("*.parquet")) == []


def test_an_upsert_rewrites_only_the_files_that_it_touches(varve: Varve) -> None:
    varve("load", "t", save(varve, ""), "--key", "id")
    before = set(delta_rs.open_table(varve, "t").file_uris())
    change = varve.write("change.csv", HEADER + "7,-1,2.50,new\n")

    assert counts(varve("load", "t", change, "--mode", "upsert")) == (0, 1, 0, 0, ROWS)
    after = set(delta_rs.open_table(varve, "t").file_uris())
    assert len(before - after) == 1 < len(before)
    assert counts(varve("restore", "t", 1)) == (0, 1, ROWS - 1, 0, ROWS)


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(varve: Varve) -> None:
    file = save(varve, "", rows=60_000)
    screen, terminal = pty.openpty()
    process = varve.start("load", "t", file, stderr=terminal)
    os.close(terminal)
    drawn = b""
    with contextlib.suppress(OSError):  # How a terminal says that its other end has closed.
        while chunk := os.read(screen, 4096):
            drawn += chunk
    os.close(screen)

    assert "60,000 added" in process.communicate()[0]
    percents = [int(percent) for percent in re.findall(rb"\[[# ]+] +(\d+)%", drawn)]
    assert len(percents) > 1
    assert percents == sorted(percents)
    assert percents[-1] == 100
    assert drawn.endswith(b"\r\x1b[K"), "The bar must be wiped."
    assert varve.run("load", "t", file).stderr == ""
