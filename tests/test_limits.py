"""A file past a limit, or not a table at all, is refused for what it is, in bounded memory."""

import gzip
import io
import json
import os
import random
import re
import subprocess
import threading
import zipfile
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from harness.program import Answer, Varve

MIB = 1 << 20
MEMORY_CAP = (3000 if os.environ.get("VARVE_SANITIZER") else 600) * MIB
WATCH_SECONDS = 0.01


def peak_bytes(process: subprocess.Popen[str]) -> int:
    """The kernel's high-water mark of resident memory, which the fork's does not enter."""
    try:
        status = Path(f"/proc/{process.pid}/status").read_text()
    except OSError:
        return 0
    return 1024 * int((status.partition("VmHWM:")[2].split() or [0])[0])


def refused_under_the_cap(varve: Varve, file: str) -> Answer:
    process = varve.start("--json", "load", "t", file)
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(WATCH_SECONDS):
            if peak_bytes(process) > MEMORY_CAP:
                process.kill()

    watcher = threading.Thread(target=watch)
    watcher.start()
    output, errors = process.communicate()
    ended.set()
    watcher.join()
    assert process.returncode == 1, f"exited {process.returncode} (-9 is the cap): {errors}"
    assert len(output) < 20_000
    assert not list(varve.workspace.rglob("*.parquet"))
    return json.loads(output)["error"]


def zstd(pieces: Iterable[bytes]) -> bytes:
    """A frame for each piece, so that a gigabyte of repeats costs nothing to make."""
    frames: dict[bytes, bytes] = {}
    for piece in (pieces := list(pieces)):
        if piece not in frames:
            frames[piece] = pa.compress(piece, "zstd", asbytes=True)
    return b"".join(frames[piece] for piece in pieces)


def endless(start: bytes, filler: bytes) -> bytes:
    return zstd(chain([start], repeat(filler * (MIB // len(filler)), 2000)))


def saved(write: Callable[[pa.Table, io.BytesIO], object], columns: dict[str, list]) -> bytes:
    out = io.BytesIO()
    write(pa.table(columns), out)
    return out.getvalue()


def workbook(*rows: list[object]) -> bytes:
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def swollen_workbook() -> bytes:
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(["a"], [1]))) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            start, tag, end = source.read(name).partition(b"<sheetData>")
            with target.open(name, "w") as part:
                part.writelines([start, tag, *repeat(b" " * MIB, 270 if tag else 0), end])
    return out.getvalue()


def names(count: int) -> list[str]:
    return [f"c{i}" for i in range(count)]


def keyed_lines(count: int) -> str:
    return "".join(f'{{"{name}":1}}\n' for name in names(count))


PAST_A_LIMIT: dict[str, tuple[Callable[[], str | bytes], str]] = {
    "wide.csv": (lambda: ",".join(names(2001)) + "\n" + "1," * 2000 + "1\n", "too_many_columns"),
    "very_wide.csv": (lambda: "a," * 10_000_000 + "a\n", "too_many_columns"),
    "wide.jsonl": (lambda: keyed_lines(200_000), "too_many_columns"),
    "wide.xlsx": (lambda: workbook(names(2001), [1] * 2001), "too_many_columns"),
    "wide.parquet": (
        lambda: saved(pa.parquet.write_table, dict.fromkeys(names(2001), [1])),
        "too_many_columns",
    ),
    "cell.csv": (lambda: "a,b\n1," + "x" * (16 * MIB + 1) + "\n", "cell_too_large"),
    "cell.json": (lambda: json.dumps([{"a": "x" * (16 * MIB + 1)}]), "cell_too_large"),
    "cell.parquet": (
        lambda: saved(pa.parquet.write_table, {"a": ["x" * (16 * MIB + 1)]}),
        "bad_rows",
    ),
    "line.csv.zst": (lambda: endless(b"a,b\n1,", b"x"), "record_too_large"),
    "open_quote.csv.zst": (lambda: endless(b'a,b\n1,"', b"x,y\n"), "record_too_large"),
    "cells.csv.zst": (lambda: endless(b"a,b\n1,2\n", b"1,"), "record_too_large"),
    "record.json.zst": (lambda: endless(b'[{"a":[', b"1,"), "record_too_large"),
    "lists.json": (lambda: '[{"a":' + "[" * 1_000_000, "nested_too_deeply"),
    "objects.jsonl": (lambda: '{"a":' * 200 + "1" + "}" * 200, "nested_too_deeply"),
    "rows.csv.zst": (lambda: endless(b"a,b\n", b"1," + b"x" * 1021 + b"\n"), "expands_too_far"),
    "spaces.json.zst": (lambda: endless(b"[", b" "), "expands_too_far"),
    "spaces.xlsx": (swollen_workbook, "expands_too_far"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(varve: Varve, name: str) -> None:
    make, code = PAST_A_LIMIT[name]
    error = refused_under_the_cap(varve, varve.write(name, make()))
    assert error["code"] == code
    assert name in error["message"]


def test_at_the_limits(varve: Varve) -> None:
    varve("load", "wide", varve.write_csv("wide.csv", names(2000), [range(2000)]))
    varve("load", "cell", varve.write_csv("cell.csv", "ab", [[1, "x" * 16 * MIB]]))
    varve("load", "deep", varve.write("deep.jsonl", '{"a":' + "[" * 120 + "]" * 120 + "}"))
    sql = "SELECT c1999, length(b), length(deep.a::TEXT) FROM wide, cell, deep"
    assert varve.rows(sql) == [[1999, 16 * MIB, 240]]


LINES = b"id,word\n" + b"".join(b"%d,word\n" % i for i in range(3000))
NUMBERS = {"id": list(range(100))}
# How Office stores a workbook that has a password: a compound file with these two streams.
LOCKED_WORKBOOK = bytes.fromhex("d0cf11e0a1b11ae1").ljust(1152, b"\0") + b"".join(
    name.encode("utf-16-le").ljust(128, b"\0") for name in ["EncryptionInfo", "EncryptedPackage"]
)

NOT_A_TABLE: dict[str, tuple[bytes, str]] = {
    "empty.csv": (b"", "empty|no records"),
    "empty.parquet": (b"", "empty|no records"),
    "blank.json": (b"\xef\xbb\xbf \r\n\r\n", "empty|no records"),
    "empty.csv.gz": (gzip.compress(b""), "empty|no records"),
    "cut.csv.gz": (gzip.compress(LINES)[:-20], "cut short|truncated"),
    "cut.csv.zst": (zstd([LINES])[:-20], "cut short|truncated"),
    "cut.json": (b'[{"id":1},{"id":2}', "cut short|truncated"),
    "cut.jsonl": (b'{"id":1}\n{"id":2,"wo', "cut short|truncated"),
    "cut.xlsx": (workbook(["id"], [1])[:-200], "cut short|truncated"),
    "cut.parquet": (saved(pa.parquet.write_table, NUMBERS)[:-20], "cut short|truncated"),
    "cut.arrow": (saved(pa.feather.write_feather, NUMBERS)[:-20], "cut short|truncated"),
    "noise.csv": (random.Random(1).randbytes(5000), "binary"),
    "zeros.csv": (bytes(5000), "binary"),
    "locked.xlsx": (LOCKED_WORKBOOK, "password|encrypted"),
    "locked.parquet": (b"PARE" + bytes(100) + b"PARE", "password|encrypted"),
    "page.csv": (b"<!DOCTYPE html>\n<html><body>Sign in</body></html>\n", "web page"),
    "paper.csv": (b"%PDF-1.7\n", "PDF"),
}


@pytest.mark.parametrize("name", NOT_A_TABLE)
def test_not_a_table(varve: Varve, name: str) -> None:
    content, words = NOT_A_TABLE[name]
    error = refused_under_the_cap(varve, varve.write(name, content))
    assert re.search(words, f"{error['message']} {error['hint']}".replace(name, ""))
    assert name in error["message"]
