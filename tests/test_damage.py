"""`verify` finds damage, and a workspace that cannot be trusted is refused."""

import hashlib
import random
import re
from pathlib import Path

import pytest

from harness import delta_rs
from harness.clustered import Clustered
from harness.custody import files_in, flip, flip_stored, stock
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
    with varve.sqlite_catalog() as catalog:
        catalog.execute("INSERT INTO migrations SELECT max(number) + 1 FROM migrations")

    error = varve.refused(*command)
    assert (error["code"], error["hint"]) == ("newer_workspace", "Upgrade varve.")


def test_a_commit_from_a_newer_release_is_refused(varve: Varve, table: Path) -> None:
    text = commit(table, 2).read_text()
    assert '"format":1' in text
    commit(table, 3).write_text(text.replace('"format":1', '"format":999'))

    assert varve.refused("load", "t", "rows.csv")["code"] == "newer_workspace"
    assert varve.refused("verify")["code"] == "newer_workspace"


def test_a_flipped_bit_or_a_missing_file_is_found_wherever_it_is(varve: Varve) -> None:
    stock(varve)
    files = files_in(varve.workspace, "tables/t-*/**/*") | files_in(varve.workspace, "blobs/*/*")
    chance = random.Random(1)
    for file, content in files.items():
        # The hint's one number that matters is its version.
        at = content.index(b"10") if file.name[0] == "_" else chance.randrange(len(content))
        flip(file, at)
        assert str(file.relative_to(varve.workspace)) in files_named(varve), at
        file.unlink()
        if file.name != "_last_checkpoint":
            assert files_named(varve), file
        file.write_bytes(content)
    varve("verify")


def files_named(varve: Varve) -> dict[str, str]:
    """The versions that each damaged file affects."""
    return {
        problem["file"]: re.findall(r"Versions? (.*) needs? it", problem["detail"])[0]
        for problem in varve.refused("verify")["problems"]
    }


def test_exactly_the_versions_that_are_affected_are_named(varve: Varve, table: Path) -> None:
    varve("restore", "t", 1)
    for id in range(100, 108):
        varve("load", "t", varve.write("more.csv", f"id,word\n{id},a\n"), "--mode", "append")
    for file, versions in [
        (data_file(varve, 0), "1, 4 to 12"),
        (commit(table, 2), "3 to 10"),
        (table / f"_delta_log/{10:020}.checkpoint.parquet", "11 to 12"),
    ]:
        flip(file)
        assert list(files_named(varve).values()) == [versions]
        assert varve.refused("verify")["hint"].startswith(f"Versions {versions} of t are affected.")
        flip(file)


def test_damage_in_a_bucket_is_found(clustered: Clustered) -> None:
    stock(clustered)
    clustered("verify")
    old_blob = hashlib.sha256(b"old").hexdigest()
    keys = clustered.stored()
    damaged = [
        next(key for key in keys if re.search(pattern, key))
        for pattern in (
            old_blob,
            "/owners-.*parquet",
            "/total-.*json",
            r"/t-.*\.bin",
            "checkpoint.p",
        )
    ]
    for key in damaged[:-2] + damaged[-1:]:
        flip_stored(clustered, key)
    clustered.minio.client.delete_object(**clustered.place_of(damaged[-2]))

    named = files_named(clustered)
    assert (set(named), named[damaged[0]]) == (set(damaged), "1")
