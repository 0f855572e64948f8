"""Jobs are stored, and outlive the server that took them."""

import random
import threading

import httpx
import pytest

from harness import delta_rs
from harness.program import Varve
from harness.server import Server, wait_until

ENDLESS = "SELECT count(*) FROM range(1000000000000000)"
ROWS_PER_FILE = 2_000


def state_of(server: Server, job) -> str:
    return server.owner("jobs.show", id=job["id"])["state"]


def test_every_acknowledged_upload_lands_once_however_the_server_is_killed(varve: Varve) -> None:
    chance = random.Random(5)
    with Server(varve) as server:
        owner = server.owner
        varve.create("t", {"file": "int64", "n": "int64"})
        acknowledged: dict[int, dict] = {}
        sent = iter(range(1_000_000))

        def send_until_cut_off() -> None:
            try:
                for number in sent:
                    csv = "file,n\n" + "".join(f"{number},{n}\n" for n in range(ROWS_PER_FILE))
                    files = [owner.upload("t.csv", csv)]
                    acknowledged[number] = owner.send("datasets.load", name="t", files=files).json()
            except httpx.TransportError:
                pass

        for _ in range(12):
            senders = [threading.Thread(target=send_until_cut_off) for _ in range(3)]
            enough = len(acknowledged) + chance.randint(1, 12)
            for sender in senders:
                sender.start()
            wait_until(lambda enough=enough: len(acknowledged) >= enough)
            server.kill()
            for sender in senders:
                sender.join()
            server.start()

        ends = {number: owner.finished(job) for number, job in acknowledged.items()}
        wait_until(lambda: owner("datasets.show", name="t")["status"] == "available")
        landed = dict(owner("query.run", sql="SELECT file, count(*) FROM t GROUP BY file")["rows"])
        assert set(landed.values()) == {ROWS_PER_FILE}
        for number, job in ends.items():
            assert job["state"] == ("done" if number in landed else "failed"), job
        assert sum(job["state"] == "done" for job in ends.values()) > len(ends) * 0.8
    varve("verify")


def test_a_job_resumes_after_a_stop_and_fails_cleanly_after_many_crashes(varve: Varve) -> None:
    with Server(varve) as server:
        job = server.owner.send("exports.create", sql=ENDLESS, file="a.csv").json()
        for end in [server.stop] * 4 + [server.kill] * 3:
            wait_until(lambda: state_of(server, job) == "running")
            end()
            server.start()
        assert server.owner.finished(job)["error"]["code"] == "interrupted"
        assert server.owner("exports.list")["exports"] == []
        assert list((varve.workspace / "exports").iterdir()) == []


def test_a_running_load_shows_progress_and_is_cancelled_whole(varve: Varve) -> None:
    with Server(varve, "--job-workers", 1) as server:
        owner = server.owner
        files = [owner.upload("t.csv", "n,text\n" + "1,some words to read\n" * 2_000_000)] * 500
        job = owner.send("datasets.load", name="t", files=files).json()
        progress = wait_until(lambda: (now := owner("jobs.show", id=job["id"]))["rows"] and now)
        assert 0 < progress["bytes"] < progress["total_bytes"]
        varve("jobs", "cancel", job["id"])
        assert owner.finished(job)["state"] == "cancelled"
        assert owner("datasets.list")["datasets"] == []
        assert list(varve.workspace.glob("tables/*")) == []


def test_a_job_runs_with_the_rights_of_the_moment(varve: Varve) -> None:
    with Server(varve, "--job-workers", 1) as server:
        server.owner.load("t", "id\n1\n")
        editor = server.add_user("editor", "editor")
        blocker = server.owner.send("exports.create", sql=ENDLESS, file="a.csv").json()
        job = editor.send("datasets.load", name="t", files=[editor.upload("a", "id\n2\n")]).json()
        editor.refused("jobs.cancel", id=blocker["id"], status=404)
        server.owner("grants.set", role="viewer", user="editor")
        server.owner("jobs.cancel", id=blocker["id"])
        assert editor.finished(job)["error"]["code"] == "forbidden"


def test_an_export_has_no_row_cap(varve: Varve) -> None:
    with Server(varve) as server:
        made = server.owner("exports.create", sql="FROM range(50000)", file="all ü.csv")
        (listed,) = server.owner("exports.list")["exports"]
        content = server.owner.send("exports.download", id=listed["id"]).content
        assert (listed["name"], listed["bytes"], made["rows"]) == (
            "all ü.csv",
            len(content),
            50_000,
        )
        assert content.split()[-1] == b"49999"
        server.owner("exports.delete", id=listed["id"])
        assert list((varve.workspace / "exports").iterdir()) == []


def test_many_small_pushes_are_compacted_and_profiled(varve: Varve) -> None:
    with Server(varve) as server:
        for n in range(70):
            server.owner("rows.load", name="t", rows=[{"n": n}])

        def done() -> set[str]:
            return {job["operation"] for job in server.owner("jobs.list", state="done")["jobs"]}

        wait_until(lambda: done() == {"datasets.optimize", "datasets.profile"})
        shown = server.owner("datasets.show", name="t")
        assert (shown["version"], shown["rows"]) == (70, 70)
        assert shown["files"] < 10
    assert delta_rs.read(delta_rs.open_table(varve, "t")).num_rows == 70


@pytest.mark.parametrize(
    ("operation", "items", "fields"),
    [
        ("datasets.list", "datasets", {}),
        ("versions.list", "versions", {"name": "t0"}),
        ("audit.list", "entries", {"actor": "owner"}),
        ("queries.list", "queries", {}),
    ],
)
def test_a_cursor_walks_a_list_once(varve: Varve, operation: str, items: str, fields: dict) -> None:
    with Server(varve) as server:
        for n in range(5):
            server.owner("rows.load", name="t0", rows=[{"n": n}])
            server.owner("datasets.create", name=f"u{n}")
            server.owner("query.run", sql=f"SELECT {n}")
        walked, cursor = [], {}
        while True:
            page = server.owner(operation, limit=2, **fields, **cursor)
            walked += [item["id"] for item in page[items]]
            if "next_cursor" not in page:
                break
            cursor = {"cursor": page["next_cursor"]}
        assert len(walked) >= 5
        assert walked == [item["id"] for item in server.owner(operation, **fields)[items]]
