"""The Python package and a server: keys, jobs, and a network that fails."""

import socket
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pytest

import varve as client
from harness.flaky_proxy import FlakyProxy
from harness.program import Varve
from harness.server import PASSWORD, Server, wait_until
from varve import wire

ROWS = pa.table({"n": [1, 2, 3]})


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(Varve(tmp_path_factory.mktemp("python"))) as server:
        yield server


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(wire, "FIRST_PAUSE_SECONDS", 0.001)


@pytest.fixture
def owner(server: Server) -> client.Workspace:
    return client.connect(server.url, key=server.owner.key)


@pytest.fixture
def proxy(server: Server) -> Iterator[FlakyProxy]:
    with FlakyProxy(server.url) as proxy:
        yield proxy


@pytest.fixture
def flaky(server: Server, proxy: FlakyProxy) -> client.Workspace:
    return client.connect(proxy.url, key=server.owner.key)


def test_a_load_lands_once_whatever_is_lost_on_the_way(flaky, proxy, owner) -> None:
    steps = ("POST .*/uploads", "POST .*/loads", "GET .*/jobs/")
    for step in steps:
        proxy.spoil(step, "drop_request", "busy", "drop_answer", "bad_gateway", "cut_answer")
    assert flaky.load("once", ROWS).total == 3
    assert [proxy.count(step) >= 6 for step in steps] == [True] * 3
    assert [version.added for version in owner.history("once")] == [3]


def test_a_load_that_gives_up_can_be_repeated_by_its_key(flaky, proxy, owner) -> None:
    proxy.spoil("/loads", *["drop_answer"] * 6)
    with pytest.raises(client.OutcomeUnknown) as unknown:
        flaky.load("keyed", ROWS)
    again = flaky.load("keyed", ROWS, idempotency_key=unknown.value.hint.split("'")[1])
    assert (again.repeated, owner.show("keyed").rows) == (True, 3)


def test_a_job_that_is_lost_sight_of_can_be_followed_again(flaky, proxy) -> None:
    proxy.spoil("/jobs/", *["drop_request"] * 6)
    with pytest.raises(client.OutcomeUnknown) as unknown:
        flaky.load("followed", ROWS)
    assert flaky.wait(unknown.value.id).total == 3


def test_an_edit_is_sent_again_only_if_it_cannot_have_landed(flaky, proxy, owner) -> None:
    owner.load("edited", ROWS)
    proxy.spoil("/edits", "busy", "drop_answer")
    with pytest.raises(client.OutcomeUnknown):
        flaky.edit("INSERT INTO edited VALUES (4)")
    assert (proxy.count("/edits"), owner.show("edited").rows) == (2, 4)


def test_an_answer_that_is_cut_is_asked_for_again_or_raises(flaky, proxy) -> None:
    proxy.spoil("/query", "bad_gateway", "cut_answer", "drop_answer")
    assert flaky.query("FROM range(99999)").to_arrow()["range"].to_pylist() == [*range(99999)]
    proxy.spoil("/query", "cut_answer")
    with pytest.raises(client.Failure) as failed:
        list(flaky.stream("FROM range(99999)"))
    assert failed.value.code == "broken_stream"


def test_a_server_that_is_not_there_is_named() -> None:
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(client.Failure, match=url) as failed:
            client.connect(url, key="secret").edit("DELETE FROM t")
    assert failed.value.code == "unreachable"


def test_the_server_and_key_are_found_as_the_program_finds_them(server, monkeypatch) -> None:
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path(server.varve.environment["HOME"], ".config")))
    monkeypatch.setenv("VARVE_SERVER", server.url + "/")
    monkeypatch.delenv("VARVE_KEY", raising=False)
    with pytest.raises(client.Forbidden):
        client.connect().datasets()
    login = server.varve.run("login", server.url, "--name", "owner", stdin=PASSWORD + "\n")
    assert login.returncode == 0, login.stderr
    assert len(client.connect().query("SELECT 1")) == 1
    monkeypatch.setenv("VARVE_KEY", "wrong")
    with pytest.raises(client.Forbidden):
        client.connect().load("refused", pa.table({"n": pa.array(range(2_000_000))}))
    for place in (server.url + "/api/v1", "ftp://localhost", "", "localhost:8740"):
        with pytest.raises(client.UsageError):
            client.connect(place, key="secret")


def test_a_load_waits_for_approval_as_a_job(server: Server, owner) -> None:
    owner.load("shared", ROWS)
    editor = client.connect(server.url, key=server.add_user("editor", "editor").key)
    wider = ROWS.append_column("note", pa.array("abc"))

    with pytest.raises(client.WaitsForApproval) as waiting:
        editor.load("shared", wider, add_columns=True)
    assert [job.id for job in editor.jobs(dataset="shared", state="waiting")] == [waiting.value.id]
    assert editor.cancel(waiting.value.id).state == "cancelled"

    job = editor.submit("shared", wider, add_columns=True)
    wait_until(lambda: editor.job(job.id).state == "waiting")
    with pytest.raises(TimeoutError):
        editor.wait(job.id, timeout=0)
    with pytest.raises(client.Forbidden):
        editor.approve("shared")
    owner.approve("shared", editor.job(job.id).proposal)
    assert editor.wait(job.id).total == 6


def test_a_policy_holds_and_keeps_the_files_from_delta_rs(server: Server, owner) -> None:
    owner.load("guarded", ROWS)
    viewer = client.connect(server.url, key=server.add_user("viewer", "viewer").key)
    server.owner("policies.set", name="guarded", user="viewer", filter="n = 2")
    assert viewer.query("FROM guarded").to_pylist() == [{"n": 2}]
    with pytest.raises(client.Forbidden) as refused:
        viewer.to_delta("guarded")
    assert refused.value.code == "under_policy"
