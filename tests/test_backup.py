"""A backup is one moment of a workspace, whole, whatever races with it or interrupts it."""

import itertools
import json
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import delta_rs
from harness.clustered import Clustered
from harness.custody import Intercepting, contents, files_in, flip, opened, stock
from harness.kills import killed_at
from harness.program import Varve
from harness.server import Server, wait_until
from harness.sources.site import Reply, Site


@pytest.fixture
def place(tmp_path: Path) -> Path:
    return tmp_path / "backup"


def replace(varve: Varve, *ids: int, name: str = "t") -> None:
    file = varve.write_csv(f"{name}.csv", ["id"], ([id] for id in ids))
    varve("load", name, file, "--key", "id", "--mode", "replace")


@pytest.mark.parametrize("kind", ["folder", "cluster"])
def test_a_backup_is_a_folder_workspace_with_everything(
    kind: str, varve: Varve, place: Path, site: Site, request: pytest.FixtureRequest
) -> None:
    if kind == "cluster":
        varve = request.getfixturevalue("clustered")
    stock(varve)
    varve("view", "words", "SELECT DISTINCT word FROM t")
    replace(varve, 1, name="binned")
    varve("trash", "binned")
    secrets = varve.write("secrets.json", json.dumps({"token": "a token"}))
    varve("connections", "add", "api", site.url, "--secrets", secrets)

    answer = varve("backup", place)
    assert answer["datasets"] == 5
    assert "secret.key" in answer["notes"][0]
    assert stat.S_IMODE(place.stat().st_mode) == 0o700
    assert stat.S_IMODE((place / "secret.key").stat().st_mode) == 0o600

    restored = opened(varve, shutil.copytree(place, place.with_name("restored")))
    assert contents(restored) == contents(varve)
    delta_rs.check_workspace(restored)
    assert restored.rows("FROM words") == [["word 4"]]
    assert restored.run("objects", "get", "files", "note.txt", "--at", 1).stdout == "old"
    site.pages["/"] = Reply([])
    restored("connections", "test", "api")
    assert site.requests[-1].headers["Authorization"] == "Bearer a token"
    restored("untrash", "binned")
    restored("edit", "DELETE FROM t WHERE id = 9")
    assert (restored.rows("FROM total"), varve.rows("FROM total")) == ([[5]], [[6]])


def test_a_repeat_copies_what_is_new_and_drops_what_is_gone(varve: Varve, place: Path) -> None:
    replace(varve, 1)
    replace(varve, 2, name="gone")
    varve("backup", place)
    assert varve("backup", place)["files"] == 0

    replace(varve, 3)
    assert varve("backup", place)["files"] == 2
    varve("vacuum", "t", "--keep", 1)
    varve("trash", "gone")
    varve("purge", "gone", "--yes")
    answer = varve("backup", place)
    assert (answer["files"], answer["removed"]) == (1, 3)
    assert [path.name.split("-")[0] for path in (place / "tables").iterdir()] == ["t"]

    next(place.glob("tables/*/*.parquet")).unlink()
    next(place.glob("tables/*/_delta_log/*0.json")).unlink()
    assert varve("backup", place)["files"] == 2
    assert contents(opened(varve, place)) == contents(varve)


def test_what_reading_a_backup_built_there_gives_way(varve: Varve, place: Path) -> None:
    replace(varve, 1)
    varve("derive", "total", "SELECT sum(id) AS n FROM t")
    replace(varve, 2)
    varve("backup", place)
    assert opened(varve, place).rows("FROM total") == [[2]]

    replace(varve, 3)
    assert varve.rows("FROM total") == [[3]]
    varve("backup", place)
    assert contents(opened(varve, place)) == contents(varve)
    delta_rs.check_workspace(opened(varve, place))


def test_backups_beside_a_busy_server_are_each_one_moment(varve: Varve, place: Path) -> None:
    """The writer loads n into `a` and then into `b`, so at any moment `a` is at most one ahead."""
    stop = threading.Event()
    with Server(varve) as server, ThreadPoolExecutor(1) as pool:

        def step(n: int) -> None:
            for name in "ab":
                server.owner.load(name, f"n\n{n}\n", mode="replace")
            server.owner("datasets.vacuum", name="a", keep=1)

        def write() -> None:
            for n in itertools.takewhile(lambda _: not stop.is_set(), itertools.count(1)):
                step(n)

        step(0)
        writing = pool.submit(write)
        seen: set[int] = set()
        try:
            while len(seen) < 6 and not writing.done():
                [[acknowledged]] = varve.rows("FROM b")
                varve("backup", place)
                backup = opened(varve, place)
                [[a, b]] = backup.rows("FROM a, b")
                assert acknowledged <= b <= a <= b + 1
                backup("verify")
                seen.add(a)
        finally:
            stop.set()
        writing.result()


@pytest.mark.parametrize("rival", ["vacuum", "purge", "erase"])
def test_files_removed_under_a_backup_move_it_to_a_later_moment(
    clustered: Clustered, place: Path, rival: str
) -> None:
    replace(clustered, 1, 2)
    replace(clustered, 2, 3)
    commands = {
        "vacuum": [["vacuum", "t", "--keep", 1]],
        "purge": [["trash", "t"], ["purge", "t", "--yes"]],
        "erase": [["erase", "t", "--where", "id = 2", "--yes"]],
    }[rival]
    turn = threading.Lock()

    def race(request: str) -> None:
        with turn:
            while request.endswith(".parquet") and commands:
                clustered(*commands.pop(0))

    with Intercepting(clustered.minio, race) as proxy:
        proxy.used_by(clustered)("backup", place)

    assert not commands
    backup = opened(clustered, place)
    assert contents(backup) == contents(clustered)
    delta_rs.check_workspace(backup)
    copied = {str(path.relative_to(place)) for path in files_in(place, "tables/**/*")}
    assert copied <= set(clustered.stored("tables"))


def test_a_waiting_upload_lands_after_a_restore(varve: Varve, place: Path) -> None:
    with Server(varve) as server:
        server.owner.load("t", "id\n1\n")
        editor = server.add_user("editor", "editor")
        editor.upload("idle.csv", "id\n9\n")
        files = [editor.upload("wider.csv", "id,word\n2,two\n")]
        job = editor.send("datasets.load", name="t", files=files, add_columns=True).json()
        assert editor.finished(job)["state"] == "waiting"
        varve("backup", place)
    assert [path.name for path in (place / "staging").iterdir()] == files

    with Server(opened(varve, place), set_up=False) as server:
        server.sign_in("owner")("proposals.approve", name="t")
        wait_until(lambda: server.varve("jobs", "show", job["id"])["state"] == "done")
        assert server.varve.rows("FROM t ORDER BY id") == [[1, None], [2, "two"]]


@pytest.mark.parametrize("is_repeat", [False, True], ids=["first", "repeat"])
def test_a_killed_backup_leaves_the_old_or_the_new(
    varve: Varve, place: Path, is_repeat: bool
) -> None:
    def rows() -> object:
        done = backup.run("--json", "query", "FROM t")
        answer = json.loads(done.stdout)
        if "error" in answer:
            # Nothing at all has been written if it was killed before its first file.
            return answer["error"]["code"] if any(place.iterdir()) else "unfinished_backup"
        backup("verify")
        return answer["rows"]

    backup = opened(varve, place)
    place.mkdir()
    replace(varve, 1)
    if is_repeat:
        varve("backup", place)
    saved = shutil.copytree(place, place.with_name("saved"))
    replace(varve, 2)
    varve("vacuum", "t", "--keep", 1)

    outcomes = []
    for moment in itertools.count(1, 7):
        shutil.rmtree(place)
        shutil.copytree(saved, place)
        if not killed_at(varve, moment, ["backup", place], place):
            break
        outcomes.append(rows())
        varve("backup", place)
        assert rows() == [[2]], f"moment {moment}"
        assert not list(place.rglob(".draft-*")), f"moment {moment}"
    old = [[1]] if is_repeat else "unfinished_backup"
    assert old in outcomes
    assert [outcome for outcome in outcomes if outcome not in (old, [[2]])] == []


def test_whoever_opens_a_backup_puts_in_place_what_has_arrived(varve: Varve, place: Path) -> None:
    replace(varve, 1)
    varve("backup", place)
    (place / "backup.arrived").mkdir()
    for name in ("catalog.db", "backup.json"):
        (place / name).rename(place / "backup.arrived" / name)
    assert opened(varve, place).rows("FROM t") == [[1]]
    assert not (place / "backup.arrived").exists()


def test_damage_is_never_copied(varve: Varve, place: Path) -> None:
    replace(varve, 1, name="early")
    varve("backup", place)
    before = files_in(place, "tables/**/*")
    stock(varve)
    for pattern in (
        "tables/t-*/*.parquet",
        "tables/t-*/*.bin",
        "tables/t-*/_delta_log/*3.json",
        "tables/t-*/_delta_log/*.checkpoint.parquet",
        "blobs/*/*",
    ):
        file = next(varve.workspace.glob(pattern))
        flip(file)
        error = varve.refused("backup", place)
        assert error["code"] == "damaged"
        assert file.name in error["problems"][0]["detail"]
        assert files_in(place, "tables/**/*") == before
        flip(file)
        shutil.rmtree(place / "backup.incoming")
    varve("backup", place)


def test_a_place_that_holds_anything_else_is_spared(varve: Varve, place: Path) -> None:
    assert varve.refused("backup", place)["code"] == "no_workspace"
    replace(varve, 1)
    assert varve.refused("backup", varve.folder)["code"] == "not_empty"
    assert varve.refused("backup", "t.csv")["code"] == "not_empty"
    assert varve.refused("backup", varve.workspace / "inner")["code"] == "bad_path"
    assert varve.refused("backup", "s3://bucket/prefix", status=2)["code"] == "usage"

    varve("backup", place)
    stranger = opened(varve, place.with_name("stranger"))
    replace(stranger, 7)
    assert stranger.refused("backup", place)["code"] == "other_backup"
    with Server(opened(varve, place), set_up=False):
        assert varve.refused("backup", place)["code"] == "in_use"
    replace(opened(varve, place), 5)
    assert varve.refused("backup", place)["code"] == "other_backup"
    assert opened(varve, place).rows("FROM t") == [[5]]


def test_only_the_folders_owner_has_these_commands(varve: Varve, site: Site) -> None:
    for command in (["backup", "place"], ["recover"], ["migrate", "--storage", "s3://bucket"]):
        assert varve.refused("--server", site.url, *command)["code"] == "folder_only"
    assert site.requests == []
