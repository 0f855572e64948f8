"""The fixtures that every end-to-end test may ask for."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness.clustered import Clustered  # noqa: E402
from harness.program import Varve  # noqa: E402
from harness.sources.hdfs import Hdfs  # noqa: E402
from harness.sources.kafka import Kafka  # noqa: E402
from harness.sources.minio import Minio  # noqa: E402
from harness.sources.mysql import Mysql  # noqa: E402
from harness.sources.postgres import Postgres  # noqa: E402
from harness.sources.site import Site  # noqa: E402
from harness.sources.trino import Trino  # noqa: E402

SERVERS = {"hdfs", "kafka", "minio", "mysql", "postgres", "trino"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """Sends the tests of a server to one worker: it starts once, and any of them may kill it."""
    used = {item: SERVERS.intersection(item.fixturenames) for item in items}
    groups = {name: {name} for name in SERVERS}
    for names in used.values():
        together = set().union(*(groups[name] for name in names))
        groups.update(dict.fromkeys(together, together))
    for item, names in used.items():
        if names:
            item.add_marker(pytest.mark.xdist_group(min(groups[min(names)])))


@pytest.fixture
def varve(tmp_path: Path, request: pytest.FixtureRequest) -> Varve:
    """The program, with an empty workspace. With VARVE_TEST_CLUSTER=1 it is as `clustered`."""
    if os.environ.get("VARVE_TEST_CLUSTER") == "1":
        return _clustered(tmp_path, request)
    return Varve(tmp_path)


@pytest.fixture
def clustered(tmp_path: Path, request: pytest.FixtureRequest) -> Clustered:
    """The program, with an empty bucket and an empty database."""
    return _clustered(tmp_path / "clustered", request)


def _clustered(root: Path, request: pytest.FixtureRequest) -> Clustered:
    made = Clustered(root, *request.getfixturevalue("cluster_servers"))
    # Its hundreds of files are far slower to remove once they have reached the disk.
    request.addfinalizer(lambda: made.postgres.drop_database(made.database))
    return made


@pytest.fixture(scope="session")
def cluster_servers() -> Iterator[tuple[Minio, Postgres]]:
    """Each worker has its own, so that their many tests spread over all workers."""
    with Minio() as store, Postgres() as catalog:
        yield store, catalog


@pytest.fixture(scope="session")
def corpus() -> Path:
    """A folder of public data, listed by its index.tsv."""
    if not os.environ.get("VARVE_CORPUS"):
        pytest.skip("VARVE_CORPUS names no folder of public data")
    return Path(os.environ["VARVE_CORPUS"]).resolve()


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def mysql() -> Iterator[Mysql]:
    with Mysql() as server:
        yield server


@pytest.fixture(scope="session")
def kafka() -> Iterator[Kafka]:
    with Kafka() as server:
        yield server


@pytest.fixture(scope="session")
def minio() -> Iterator[Minio]:
    with Minio() as server:
        yield server


@pytest.fixture(scope="session")
def hdfs() -> Iterator[Hdfs]:
    with Hdfs() as server:
        yield server


@pytest.fixture(scope="session")
def trino(minio: Minio) -> Iterator[Trino]:
    with Trino(minio) as server:
        yield server


@pytest.fixture
def site() -> Iterator[Site]:
    with Site() as server:
        yield server
