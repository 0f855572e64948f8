"""Two servers share a workspace on MinIO and PostgreSQL, and either may die or fall silent."""

import gzip
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from harness.clustered import Clustered
from harness.feeds import await_state, await_total, postgres_source, served, set_feed
from harness.nodes import Nodes, silenced
from harness.program import Answer, Varve
from harness.server import Caller, Server, wait_until
from harness.sources.minio import Minio
from harness.sources.postgres import Postgres
from harness.sources.site import Reply, Site

ENDLESS = "SELECT count(*) FROM range(1000000000000000)"
SHORT_LEASE = ("--lease-seconds", 2)


@pytest.fixture
def nodes(clustered: Clustered) -> Iterator[Nodes]:
    with Nodes(clustered) as nodes:
        yield nodes


def jobs_by_process(server: Server) -> dict[int, list[str]]:
    return {node["process"]: node["jobs"] for node in server.owner("nodes.list")["nodes"]}


def await_running(server: Server, job: Answer) -> None:
    wait_until(lambda: job["id"] in jobs_by_process(server).get(server.process.pid, []))


def test_a_job_moves_from_a_silent_node_and_from_a_dead_one(nodes: Nodes) -> None:
    first = nodes.add(*SHORT_LEASE)
    job = first.owner.send("exports.create", sql=ENDLESS, file="a.csv").json()
    await_running(first, job)
    second = nodes.add()
    assert jobs_by_process(second) == {first.process.pid: [job["id"]], second.process.pid: []}

    with silenced(first):
        await_running(second, job)
        assert list(jobs_by_process(second)) == [second.process.pid]
    wait_until(lambda: any(line.get("code") == "lease_lost" for line in first.log()))
    expected = {first.process.pid: [], second.process.pid: [job["id"]]}
    wait_until(lambda: jobs_by_process(first) == expected)

    second.kill()
    await_running(first, job)
    first.owner("jobs.cancel", id=job["id"])
    assert first.owner.finished(job)["state"] == "cancelled"


def test_another_node_shows_a_loads_progress_and_cancels_it(nodes: Nodes) -> None:
    first, second = nodes.add(), nodes.add()
    csv = b"n,text\n" + b"1,some words to read\n" * 5_000_000
    files = [first.owner.upload("t.csv.gz", gzip.compress(csv, compresslevel=1))] * 30
    job = first.owner.send("datasets.load", name="t", files=files).json()
    wait_until(lambda: any(jobs_by_process(first).values()))
    other = (second if jobs_by_process(first)[first.process.pid] else first).owner
    progress = wait_until(lambda: (now := other("jobs.show", id=job["id"]))["rows"] and now)
    assert 0 < progress["bytes"] < progress["total_bytes"]
    other("jobs.cancel", id=job["id"])
    assert other.finished(job)["state"] == "cancelled"
    assert other("datasets.list")["datasets"] == []


def test_access_ends_on_every_node_at_once(nodes: Nodes) -> None:
    first, second = nodes.add(), nodes.add()
    first.owner.load("t", "id,secret\n1,a\n2,b\n")
    there = Caller(second, "analyst", first.add_user("analyst", "viewer").key)
    assert served(there, "FROM t ORDER BY id") == [[1, "a"], [2, "b"]]
    first.owner("policies.set", name="t", user="analyst", hide=["secret"])
    assert served(there, "FROM t ORDER BY id") == [[1], [2]]
    (key,) = there("keys.list")["keys"]
    first.owner("keys.revoke", id=key["id"])
    there.refused("query.run", sql="FROM t", status=401)

    browser, moved = first.sign_in("analyst"), Caller(second)
    moved.http.cookies = dict(browser.http.cookies)
    assert moved.send("datasets.list").status_code == 200
    browser("sessions.delete")
    moved.refused("datasets.list", status=401)

    guesses = [
        server.nobody.refused("sessions.create", name="analyst", password="a guess")["code"]
        for server in [first, second] * 3
    ]
    assert guesses == ["bad_credentials"] * 5 + ["throttled"]


def test_each_version_is_posted_once(nodes: Nodes, site: Site) -> None:
    first, second = nodes.add(), nodes.add()
    first.owner.load("t", "n\n0\n")
    second.owner("webhooks.add", name="t", url=site.serve("/hook", Reply(status=204)))
    with ThreadPoolExecutor() as pool:
        owners = [first.owner, second.owner] * 10
        list(pool.map(lambda owner: owner("rows.load", name="t", rows=[{"n": 1}]), owners))
    wait_until(lambda: len(site.asked("/hook")) >= 20)
    first.stop()
    second.stop()
    versions = [json.loads(request.body)["data"]["version"] for request in site.asked("/hook")]
    assert versions == list(range(2, 22))


def test_a_schedule_that_is_due_runs_on_one_node(nodes: Nodes, site: Site) -> None:
    first, second = nodes.add(), nodes.add()
    url = site.serve("/count", lambda _: Reply([{"n": len(site.requests)}]))
    far_off = f"0 {(datetime.now(UTC).hour + 12) % 24} * * *"
    set_feed(first.owner, "t", url, kind="rest", schedule=far_off)

    def come_due(server: Server, runs: int) -> None:
        with nodes.workspace.postgres.connect(nodes.workspace.database) as catalog:
            catalog.execute("UPDATE feeds SET next_run_at = 1")
        wait_until(lambda: len(site.requests) >= runs)
        await_state(server.owner, "t", "idle")
        assert served(server.owner, "SELECT max(n) FROM t") == [[runs]]

    come_due(second, 1)
    come_due(second, 2)
    first.kill()
    come_due(second, 3)
    second.stop()
    assert len(site.requests) == 3


def test_a_stream_moves_and_lands_each_change_once(nodes: Nodes) -> None:
    postgres = nodes.workspace.postgres
    with postgres_source(postgres) as source:
        source("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1)")
        first = nodes.add()
        set_feed(first.owner, "t", source.url, table="t", capture=True, batch_seconds=0)
        await_total(first.owner, "t", 1)
        second = nodes.add()
        await_state(second.owner, "t", "following")
        first.kill()
        source("INSERT INTO t VALUES (2)")
        await_total(second.owner, "t", 2)
        assert served(second.owner, "FROM t ORDER BY id") == [[1], [2]]
        second.stop()


def test_a_node_outlives_a_restart_of_postgres(nodes: Nodes) -> None:
    postgres = nodes.workspace.postgres
    server = nodes.add()
    server.owner.load("t", "n\n1\n")
    with postgres.killed():
        error = server.owner.refused("rows.load", name="t", rows=[{"n": 2}], status=503)
        assert error["code"] == "catalog_unreachable"
        assert postgres.password not in str(error) + server.log_file.read_text()
    assert server.owner.load("t", "n\n3\n")["total"] == 2
    wait_until(lambda: list(jobs_by_process(server)) == [server.process.pid])


def test_machines_race_to_make_the_catalog_and_a_name(clustered: Clustered) -> None:
    def load(number: int) -> Answer:
        varve = clustered.node(f"laptop{number}")
        return varve("load", "t", varve.write("t.csv", f"n\n{number}\n"))

    with ThreadPoolExecutor() as pool:
        assert sorted(answer["version"] for answer in pool.map(load, range(4))) == [1, 2, 3, 4]


def test_the_catalog_keeps_any_text_in_the_order_of_its_bytes(nodes: Nodes) -> None:
    owner = nodes.add().owner
    names = ["a1", "a_z", "ab"]
    for name in names:
        owner("rows.load", name=name, rows=[{"n": 1}])
    owner("views.save", name="v", sql="FROM ab")
    assert [dataset["name"] for dataset in owner("datasets.list")["datasets"]] == names
    assert len(owner("search.run", words=["a"])["hits"]) >= len(names)
    owner("rows.load", name="ab", rows=[{"n": 2}])
    sql = "SELECT '\x00\x0141 é'"
    owner.send("query.run", sql=sql)
    assert owner("queries.list")["queries"][0]["sql"] == sql
    # This server knows no language's order, so only the columns can show that they would ignore it.
    with nodes.workspace.postgres.connect(nodes.workspace.database) as connection:
        collations = connection.execute(
            "SELECT DISTINCT collation_name FROM information_schema.columns "
            "WHERE table_schema = 'public' AND data_type = 'text'"
        )
        assert collations.fetchall() == [("C",)]


@pytest.mark.parametrize(
    ("url", "status", "code"),
    [
        ("postgresql://tester:wrong-zq9x@{address}/postgres", 3, "catalog_unreachable"),
        ("postgresql://tester:half@zq9x@{address}/postgres", 1, "bad_setting"),
        ("postgresql://tester:zq9x%zz@{address}/postgres", 1, "bad_setting"),
        ("mysql://tester:zq9x@{address}/postgres", 1, "bad_setting"),
    ],
)
def test_a_bad_catalog_is_named_without_its_password(
    varve: Varve, cluster_servers: tuple[Minio, Postgres], url: str, status: int, code: str
) -> None:
    postgres = cluster_servers[1]
    varve.environment["VARVE_CATALOG"] = url.format(address=f"{postgres.host}:{postgres.port}")
    error = varve.refused("list", status=status)
    assert error["code"] == code
    assert "zq9x" not in str(error)
