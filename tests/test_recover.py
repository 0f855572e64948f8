"""`recover` gets back from storage all that it holds, opens it to nobody, and destroys nothing."""

import os
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from harness import delta_rs
from harness.clustered import Clustered
from harness.custody import contents, files_in, flip, stock
from harness.program import Answer, Varve
from harness.server import Server
from harness.sources.site import Reply, Site


def lose_catalog(varve: Varve) -> None:
    if isinstance(varve, Clustered):
        varve.environment["VARVE_CATALOG"] = varve.postgres.url(varve.postgres.new_database())
    else:
        (varve.workspace / "catalog.db").unlink()


def in_catalog(varve: Varve, sql: str) -> None:
    with varve.sqlite_catalog() as catalog:
        catalog.executescript(sql)


def load(varve: Varve, name: str, id: int) -> Path:
    varve("load", name, varve.write("rows.csv", f"id\n{id}\n"), "--key", "id")
    return Path(varve("show", name)["location"])


def names(answer: Answer, field: str = "datasets") -> list[str]:
    return [each["name"] for each in answer[field]]


@pytest.mark.parametrize("kind", ["folder", "cluster"])
def test_all_that_the_logs_hold_comes_back(
    kind: str, varve: Varve, request: pytest.FixtureRequest
) -> None:
    if kind == "cluster":
        varve = request.getfixturevalue("clustered")
    stock(varve)
    theirs = pa.table({"owner": [3]})
    location = varve("show", "owners")["location"]
    write_deltalake(location, theirs, mode="append", storage_options=varve.storage_options)
    before = contents(varve)
    lose_catalog(varve)

    answer = varve("recover")
    assert (names(answer), answer["left"]) == (["files", "owners", "t", "total"], [])
    assert "The query of total is lost" in answer["notes"][1]
    assert contents(varve) == before
    delta_rs.check_workspace(varve)
    assert varve.rows("SELECT DISTINCT word FROM t", "--at", "t=first") == [["word 1"]]
    assert varve.run("objects", "get", "files", "note.txt").stdout == "new"
    assert varve.refused("trash", "owners")["code"] == "in_use"
    assert varve("recover") == {"datasets": [], "left": [], "notes": []}

    varve("edit", "DELETE FROM t WHERE id = 9")
    assert varve.rows("FROM total") == [[6]]
    varve("derive", "total", "SELECT count(*) AS n FROM t")
    varve("edit", "DELETE FROM t WHERE id = 8")
    assert varve.rows("FROM total") == [[4]]
    assert varve.refused("derive", "total", "SELECT 1 AS n")["code"] == "name_taken"


@pytest.mark.parametrize("damage", ["overwritten", "cut short", "a page", "a table"])
def test_a_damaged_catalog_is_set_aside(varve: Varve, damage: str) -> None:
    load(varve, "t", 1)
    file = varve.workspace / "catalog.db"
    content = file.read_bytes()
    if damage == "a table":
        in_catalog(varve, "DROP TABLE grants")
    else:
        page = content[:-4096] + b"\xff" * 4096
        ways = {"overwritten": b"no database" * 999, "cut short": content[:9000], "a page": page}
        file.write_bytes(ways[damage])
    damaged = file.read_bytes()
    done = varve.run("verify")
    assert done.returncode != 0
    assert "varve recover" in done.stderr

    answer = varve("recover")
    assert Path(answer["set_aside"]).read_bytes() == damaged
    assert varve.rows("FROM t") == [[1]]
    varve("verify")


def test_a_wrong_cache_is_mended_and_the_rest_is_kept(varve: Varve) -> None:
    for id in range(3):
        load(varve, "t", id)
    varve("view", "v", "FROM t")
    before = contents(varve)
    for damage in ("DELETE FROM commits", "UPDATE commits SET record = '{'"):
        in_catalog(varve, f"{damage} WHERE log_version = 1")
        answer = varve("recover")
        assert (names(answer), answer["notes"]) == (["t"], [])
        assert contents(varve) == before
    assert len(varve.rows("FROM v")) == 3


def test_what_is_added_beside_grants_is_closed(varve: Varve) -> None:
    load(varve, "salaries", 1)
    lose_catalog(varve)
    with Server(varve) as server:
        server.owner.load("public", "id\n1\n")
        editor = server.add_user("editor", "editor")
        assert names(varve("recover")) == ["salaries"]

        assert names(editor("datasets.list")) == ["public"]
        assert editor.refused("query.run", sql="FROM salaries")["code"] == "not_found"
        server.owner("grants.set", role="viewer", user="editor", dataset="salaries")
        assert editor("query.run", sql="FROM salaries")["rows"] == [[1]]

        lose_catalog(varve)
        assert varve.refused("recover")["code"] == "in_use"


def test_of_two_tables_with_one_name_the_later_has_it(varve: Varve) -> None:
    older = load(varve, "t", 1)
    lose_catalog(varve)
    load(varve, "t", 2)
    assert [left["location"] for left in varve("recover")["left"]] == [str(older)]
    lose_catalog(varve)

    answer = varve("recover")
    assert (names(answer), answer["left"][0]["location"]) == (["t"], str(older))
    varve("adopt", "older", older)
    assert varve.rows("FROM t, older") == [[2, 1]]


def test_a_damaged_table_is_reported_and_can_be_recovered_later(varve: Varve) -> None:
    load(varve, "sound", 1)
    load(varve, "t", 1)
    commit = load(varve, "t", 2) / f"_delta_log/{1:020}.json"
    unborn = varve.workspace / "tables/unborn-00000000-0000-4000-8000-000000000000"
    unborn.mkdir()
    (unborn / "part.parquet").write_text("from a load that never landed")
    shutil.copytree(commit.parents[1], varve.workspace / "tables/a stranger")
    flip(commit)
    lose_catalog(varve)

    answer = varve("recover")
    assert (names(answer), names(answer, "left")) == (["sound"], ["t"])
    assert commit.name in answer["left"][0]["reason"]
    flip(commit)
    assert names(varve("recover")) == ["t"]
    assert len(varve.rows("FROM t")) == 2


def test_the_trash_and_feeds_are_told_of(varve: Varve, site: Site) -> None:
    load(varve, "binned", 1)
    varve("trash", "binned")
    site.pages["/rows"] = Reply([{"id": 1}])
    varve("feeds", "set", "fed", "--from", f"{site.url}/rows", "--kind", "rest")
    varve("sync", "fed")
    lose_catalog(varve)

    answer = varve("recover")
    assert [dataset["kind"] for dataset in answer["datasets"]] == ["delta", "rest"]
    assert "binned was trashed" in answer["notes"][1]
    assert "The feed of fed is lost" in answer["notes"][2]
    assert varve.rows("FROM binned, fed") == [[1, 1]]


def test_vacuum_spares_the_tables_of_a_lost_catalog(varve: Varve) -> None:
    load(varve, "t", 1)
    tables = files_in(varve.workspace, "tables/**/*")
    for path in varve.workspace.rglob("*"):
        os.utime(path, (0, 0))
    lose_catalog(varve)
    varve("vacuum")
    load(varve, "other", 1)
    varve("vacuum")
    assert files_in(varve.workspace, "tables/t-*/**/*") == tables


def test_a_catalog_copied_during_a_creation_does_not_doom_the_dataset(varve: Varve) -> None:
    load(varve, "t", 1)
    load(varve, "t", 2)
    in_catalog(varve, "UPDATE names SET state = 'creating', created_at = 0")
    assert names(varve("recover")) == ["t"]
    varve("vacuum")
    assert len(varve.rows("FROM t")) == 2


def test_nor_one_that_was_loaded_only_once(varve: Varve) -> None:
    table = load(varve, "t", 1)
    in_catalog(varve, "UPDATE names SET state = 'creating', created_at = 0")
    assert names(varve("recover"), "left") == ["t"]
    os.utime(next(table.glob("_delta_log/*.json")), (0, 0))
    assert names(varve("recover")) == ["t"]
    varve("vacuum")
    assert varve.rows("FROM t") == [[1]]


def test_an_older_catalog_purges_nothing_that_was_brought_back(
    varve: Varve, tmp_path: Path
) -> None:
    for name in ("idle", "written"):
        load(varve, name, 1)
        varve("trash", name)
    shutil.copy(varve.workspace / "catalog.db", tmp_path)
    for name in ("idle", "written"):
        varve("untrash", name)
    load(varve, "written", 2)
    shutil.copy(tmp_path / "catalog.db", varve.workspace)
    in_catalog(varve, "UPDATE names SET purge_at = 0")

    answer = varve("recover")
    assert names(answer) == ["written"]
    assert "idle was due to be purged" in answer["notes"][0]
    varve("vacuum")
    varve("untrash", "idle")
    assert (len(varve.rows("FROM idle")), len(varve.rows("FROM written"))) == (1, 2)


def test_an_erased_dataset_comes_back_as_its_last_whole_table(varve: Varve, tmp_path: Path) -> None:
    load(varve, "t", 1)
    first = load(varve, "t", 2)
    shutil.copytree(first, tmp_path / "first")
    shutil.copy(varve.workspace / "catalog.db", tmp_path)
    varve("erase", "t", "--where", "id = 1", "--yes")
    erased, second = contents(varve), varve("show", "t")["location"]

    shutil.copy(tmp_path / "catalog.db", varve.workspace)  # From before the erasure.
    varve.run("vacuum")
    assert names(varve("recover")) == ["t"]
    assert contents(varve) == erased

    shutil.copytree(tmp_path / "first", first)  # Not yet deleted.
    shutil.copytree(second, f"{first}.2")  # Not finished: it has one erasure's commit, not two.
    lose_catalog(varve)
    assert varve("recover")["left"] == []
    assert (contents(varve), varve("show", "t")["location"]) == (erased, second)


@pytest.mark.parametrize("is_written_to", [False, True], ids=["idle", "written to"])
def test_what_is_put_back_from_before_an_erasure_costs_nothing_since(
    varve: Varve, tmp_path: Path, is_written_to: bool
) -> None:
    load(varve, "t", 1)
    first = load(varve, "t", 2)
    backup = tmp_path / "backup"
    varve("backup", backup)
    varve("erase", "t", "--where", "id = 1", "--yes")
    load(varve, "t", 3)
    second = load(varve, "t", 4)

    shutil.copy(backup / "catalog.db", varve.workspace)
    for command in (["query", "FROM t"], ["verify"]):
        assert "varve recover" in varve.refused(*command)["hint"]
    shutil.copytree(backup / "tables" / first.name, first)
    if is_written_to:
        load(varve, "t", 5)
    for command in (["vacuum"], ["erase", "t", "--where", "id = 2", "--yes"]):
        assert varve.refused(*command)["code"] == "older_catalog"

    answer = varve("recover")
    if is_written_to:
        assert [left["location"] for left in answer["left"]] == [str(second)]
        varve("adopt", "later", second)
        assert varve.rows("FROM later ORDER BY id") == [[2], [3], [4]]
        assert varve.rows("FROM t ORDER BY id") == [[1], [2], [5]]
    else:
        varve("vacuum")
        assert (varve.rows("FROM t ORDER BY id"), first.exists()) == ([[2], [3], [4]], False)


def test_verify_finds_damage_in_the_trash_as_backup_does(varve: Varve) -> None:
    file = next(load(varve, "t", 1).glob("*.parquet"))
    varve("trash", "t")
    assert varve("verify")["datasets"] == []
    flip(file)
    assert varve.refused("backup", "nightly")["code"] == "damaged"
    assert file.name in varve.refused("verify")["problems"][0]["file"]


def test_nothing_is_made_where_there_is_nothing(varve: Varve) -> None:
    assert varve.refused("recover")["code"] == "no_workspace"
    assert not varve.workspace.exists()


def test_a_lost_catalog_does_not_pass_for_sound(varve: Varve) -> None:
    forgotten = load(varve, "t", 1)
    lose_catalog(varve)
    assert varve.refused("verify")["code"] == "catalog_missing"

    load(varve, "other", 1)
    for command in (["verify"], ["backup", "nightly"]):
        assert forgotten.name in varve(*command)["notes"][0]
    varve("recover")
    assert "notes" not in varve("verify")


def test_another_workspaces_catalog_is_not_added_to(clustered: Clustered, tmp_path: Path) -> None:
    other = Clustered(tmp_path / "other", clustered.minio, clustered.postgres)
    load(clustered, "ours", 1)
    load(other, "theirs", 1)
    clustered.environment["VARVE_CATALOG"] = other.environment["VARVE_CATALOG"]
    assert clustered.refused("recover")["code"] == "wrong_storage"
