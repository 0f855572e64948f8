"""`migrate` moves everything, lets no write fall between the two places, and can be resumed."""

import itertools
import shutil
import signal
import stat
import threading
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import delta_rs
from harness.custody import Intercepting, contents, files_in, flip, opened, stock
from harness.kills import killed_at
from harness.program import Varve
from harness.server import Server
from harness.sources.minio import Minio
from harness.sources.postgres import Postgres


@dataclass
class Target:
    minio: Minio
    postgres: Postgres

    def __post_init__(self) -> None:
        self.bucket, self.database = self.minio.new_bucket(), self.postgres.new_database()
        self.storage = ["--storage", f"s3://{self.bucket}/team"]
        self.catalog = ["--catalog", self.postgres.url(self.database)]
        self.command = ["migrate", *self.storage, *self.catalog]

    def stored(self) -> list[str]:
        listing = self.minio.client.list_objects_v2(Bucket=self.bucket)
        return [found["Key"] for found in listing.get("Contents", [])]


@pytest.fixture
def target(cluster_servers: tuple[Minio, Postgres]) -> Target:
    return Target(*cluster_servers)


@pytest.fixture
def varve(tmp_path: Path, cluster_servers: tuple[Minio, Postgres]) -> Varve:
    """A folder workspace, on a machine that can reach the store."""
    variables = cluster_servers[0].variables
    varve = Varve(tmp_path, variables=variables)
    varve.storage_options = variables | {"AWS_ALLOW_HTTP": "true"}
    return varve


def append(varve: Varve, id: int) -> None:
    varve("load", "t", varve.write("t.csv", f"id\n{id}\n"))


def ids(varve: Varve) -> list[int]:
    return [id for [id] in varve.rows("FROM t ORDER BY id")]


def delete(paths: list[str]) -> None:
    for path in map(Path, paths):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def test_everything_moves_and_the_old_data_is_left(varve: Varve, target: Target) -> None:
    stock(varve)
    with Server(varve) as server:
        server.add_user("reader", "viewer", dataset="t")
        export = server.owner("datasets.export", name="owners", file="owners.csv")["export"]
        assert varve.refused(*target.command)["code"] == "in_use"
    assert target.stored() == []
    settings = varve.workspace / "varve.toml"
    settings.write_text('# Ours.\njob_workers = 1\nstorage = ""')
    before, old_files = contents(varve), files_in(varve.workspace, "tables/**/*")

    done = varve.run(*target.command)
    assert done.returncode == 0
    assert "no longer used" in done.stdout
    assert files_in(varve.workspace, "tables/**/*") == old_files
    assert settings.read_text().startswith("# Ours.\n")
    assert tomllib.loads(settings.read_text()) == {
        "job_workers": 1,
        "storage": target.storage[1],
        "catalog": target.catalog[1],
    }
    assert stat.S_IMODE(settings.stat().st_mode) == 0o600
    password = target.postgres.password
    assert password not in done.stdout + done.stderr + str(varve("audit"))
    holders = [
        path for path, text in files_in(varve.workspace).items() if password.encode() in text
    ]
    assert holders == [settings]

    again = varve(*target.command)
    assert again["files"] == 0
    delete(again["left_behind"])
    assert contents(varve) == before
    assert varve("show", "t")["location"].startswith(target.storage[1])
    delta_rs.check_workspace(varve)
    assert varve.run("objects", "get", "files", "note.txt", "--at", 1).stdout == "old"
    with Server(varve, set_up=False) as server:
        reader, owner = server.sign_in("reader"), server.sign_in("owner")
        assert [dataset["name"] for dataset in reader("datasets.list")["datasets"]] == ["t"]
        assert owner.send("exports.download", id=export).text == "owner\n1\n2\n"
        assert owner.load("owners", "owner\n3\n")["version"] == 2


@pytest.mark.parametrize("first", ["storage", "catalog"])
def test_each_half_moves_alone(varve: Varve, target: Target, first: str) -> None:
    append(varve, 0)
    halves = [target.storage, target.catalog]
    for id, half in enumerate(halves if first == "storage" else reversed(halves), 1):
        delete(varve("migrate", *half)["left_behind"])
        append(varve, id)
        assert ids(varve) == list(range(id + 1))
        delta_rs.check_workspace(varve)
    assert not {"tables", "catalog.db"} & {path.name for path in varve.workspace.iterdir()}


def test_a_backup_is_restored_into_a_cluster(varve: Varve, target: Target, tmp_path: Path) -> None:
    append(varve, 1)
    varve("backup", tmp_path / "backup")
    restored = opened(varve, tmp_path / "backup")
    restored(*target.command)
    assert contents(restored) == contents(varve)
    assert varve.refused("backup", tmp_path / "backup")["code"] == "other_backup"


def test_commands_are_kept_out_meanwhile_and_the_old_places_stay_closed(
    varve: Varve, target: Target
) -> None:
    append(varve, 1)
    refusals = []

    def race(request: str) -> None:
        if request.endswith(".parquet"):
            refusals.append(varve.refused("load", "t", "t.csv")["code"])

    with Intercepting(target.minio, race) as proxy:
        proxy.used_by(varve)(*target.command)
    assert set(refusals) == {"in_use"}

    (varve.workspace / "varve.toml").unlink()  # As after a kill just before it was written.
    assert varve.refused("load", "t", "t.csv")["code"] == "moved"
    assert varve.refused("serve", "--port", 0)["code"] == "moved"
    assert varve.refused("migrate", *target.storage)["code"] == "moved"
    varve(*target.command)
    assert ids(varve) == [1]


def test_it_is_resumed_after_kills_with_writes_in_between(varve: Varve, target: Target) -> None:
    def kill_at_second_put(request: str) -> None:
        if request.startswith("PUT") and "/tables/" in request and next(puts) == 2:
            started.wait()
            process.kill()

    append(varve, 0)
    append(varve, 1)
    written = [0, 1]
    varve("load", "gone", "t.csv")
    with Intercepting(target.minio, kill_at_second_put) as proxy:
        for id in (2, 3):
            puts: Iterator[int] = itertools.count(1)
            started = threading.Event()
            process = proxy.used_by(varve).start(*target.command)
            started.set()
            process.communicate()
            assert process.returncode == -signal.SIGKILL
            append(varve, id)
            written.append(id)
    assert any("/gone-" in key for key in target.stored())
    varve("trash", "gone")
    varve("purge", "gone", "--yes")

    # These fall before the copy, between it and the switch, and within the switch.
    for moment in itertools.count(1):
        if not killed_at(varve, moment, target.command):
            break
        if varve.run("load", "t", varve.write("t.csv", f"id\n{100 + moment}\n")).returncode == 0:
            written.append(100 + moment)
    delete(varve(*target.command)["left_behind"])
    assert ids(varve) == written
    assert not any("/gone-" in key for key in target.stored())
    varve("verify")


def test_a_catalog_that_was_copied_but_not_switched_to_is_replaced_unless_in_use(
    varve: Varve, target: Target, tmp_path: Path
) -> None:
    def as_if_killed_before_the_switch() -> None:
        (varve.workspace / "varve.toml").rename(elsewhere.workspace / "varve.toml")
        record = varve.workspace / "migration.json"
        record.write_text(record.read_text().replace("true", "false"))

    elsewhere = opened(varve, tmp_path / "elsewhere")
    elsewhere.workspace.mkdir()
    append(varve, 1)
    varve(*target.command)
    as_if_killed_before_the_switch()
    append(varve, 2)
    varve(*target.command)
    assert ids(varve) == [1, 2]

    as_if_killed_before_the_switch()
    append(elsewhere, 3)
    assert varve.refused(*target.command)["code"] == "not_empty"
    assert ids(elsewhere) == [1, 2, 3]


def test_what_cannot_be_moved_is_refused_and_stays(
    varve: Varve, target: Target, tmp_path: Path
) -> None:
    assert varve.refused(*target.command)["code"] == "no_workspace"
    append(varve, 1)
    for flags in ([], ["--storage", tmp_path], ["--catalog", "catalog.db"]):
        assert varve.refused("migrate", *flags, status=2)["code"] == "usage"
    [file] = varve.workspace.glob("tables/*/*.parquet")
    flip(file)
    assert varve.refused(*target.command)["code"] == "damaged"
    flip(file)
    assert not (varve.workspace / "varve.toml").exists()
    varve(*target.command)

    other = opened(varve, tmp_path / "other")
    append(other, 2)
    for half in (target.storage, target.catalog):
        assert other.refused("migrate", *half)["code"] == "not_empty"
    elsewhere = f"s3://{target.bucket}/elsewhere"
    assert varve.refused("migrate", "--storage", elsewhere)["code"] == "already_migrated"
    assert (ids(varve), ids(other)) == ([1], [2])
