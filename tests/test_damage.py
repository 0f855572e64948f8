"""`verify` finds damage, and a workspace that cannot be trusted is refused."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

from harness import delta_rs
from harness.program import Varve


@pytest.fixture
def table(varve: Varve) -> Path:
    """The folder of t, where each of three versions has one data file, beside a sound dataset."""
    for number in range(3):
        rows = ([id, f"word {id * number}"] for id in range(100))
        file = varve.write_csv("rows.csv", ["id", "word"], rows)
        varve("load", "t", file, "--key", "id", "--mode", "replace")
    varve("load", "sound", file)
    return Path(varve("show", "t")["location"])


def data_file(varve: Varve, log_version: int) -> Path:
    [file] = delta_rs.open_table(varve, "t", log_version).file_uris()
    return Path(file)


def commit(table: Path, log_version: int) -> Path:
    return table / f"_delta_log/{log_version:020}.json"


def damage_found(varve: Varve) -> list[dict]:
    error = varve.refused("verify")
    assert (error["code"], error["message"]) == ("damaged", "Damage was found in t.")
    varve("verify", "sound")
    assert len(varve("list")["datasets"]) == 2
    return error["problems"]


@pytest.mark.usefixtures("table")
@pytest.mark.parametrize("log_version", [0, 2], ids=["old", "current"])
@pytest.mark.parametrize("damage", ["flipped byte", "cut short", "missing"])
def test_a_damaged_data_file_is_named(varve: Varve, damage: str, log_version: int) -> None:
    file = data_file(varve, log_version)
    content = bytearray(file.read_bytes())
    content[100] ^= 1
    file.unlink()
    if damage != "missing":
        file.write_bytes(content if damage == "flipped byte" else content[:100])

    [problem] = damage_found(varve)
    assert problem["file"].endswith(file.name)
    assert f"Version {log_version + 1} needs it." in problem["detail"]
    assert varve.rows("SELECT count(word) FROM t", "--at", "t=2") == [[100]]


@pytest.mark.usefixtures("table")
def test_a_query_of_a_missing_file_fails_and_is_not_answered_short(varve: Varve) -> None:
    data_file(varve, 2).unlink()
    done = varve.run("query", "SELECT max(word) FROM t")
    assert (done.returncode, done.stdout) == (3, "")
    assert "verify" in done.stderr


@pytest.mark.parametrize("log_version", [0, 1, 2], ids=["first", "middle", "last"])
def test_a_gap_in_the_log_is_found_and_never_filled(
    varve: Varve, table: Path, log_version: int
) -> None:
    commit(table, log_version).unlink()

    assert {problem["rule"] for problem in damage_found(varve)} == {"log"}
    varve.refused("load", "t", varve.write("more.csv", "id,word\n-1,a\n"))
    assert not commit(table, log_version).exists()


@pytest.mark.parametrize(
    ("old", "new"), [('"updated":99', '"updated":98'), ('{"add"', '{"add')], ids=["count", "syntax"]
)
def test_an_altered_commit_is_found(varve: Varve, table: Path, old: str, new: str) -> None:
    text = commit(table, 1).read_text()
    assert old in text
    commit(table, 1).write_text(text.replace(old, new))
    assert damage_found(varve)[0]["rule"] == "log"


@pytest.mark.usefixtures("table")
@pytest.mark.parametrize("command", [["list"], ["query", "FROM t"], ["load", "t", "rows.csv"]])
def test_a_workspace_from_a_newer_release_is_refused(varve: Varve, command: list[str]) -> None:
    with contextlib.closing(sqlite3.connect(varve.workspace / "catalog.db")) as catalog, catalog:
        catalog.execute("INSERT INTO migrations SELECT max(number) + 1 FROM migrations")

    error = varve.refused(*command)
    assert (error["code"], error["hint"]) == ("newer_workspace", "Upgrade varve.")


def test_a_commit_from_a_newer_release_is_refused(varve: Varve, table: Path) -> None:
    text = commit(table, 2).read_text()
    assert '"format":1' in text
    commit(table, 3).write_text(text.replace('"format":1', '"format":999'))

    assert varve.refused("load", "t", "rows.csv")["code"] == "newer_workspace"
    assert varve.refused("verify")["code"] == "newer_workspace"
