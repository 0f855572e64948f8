"""Uploads, pushes, inline rows and upload links: each is the one load, within the quota."""

import gzip
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import delta_rs
from harness.program import Varve, counts
from harness.server import Caller, Server, wait_until

ENDLESS = "SELECT count(*) FROM range(1000000000000000)"


@pytest.fixture
def server(varve: Varve) -> Iterator[Server]:
    with Server(varve, "--job-workers", 1, "--quota-mb", 3) as server:
        yield server


def status_of(caller: Caller, name: str) -> str | None:
    return {d["name"]: d["status"] for d in caller("datasets.list")["datasets"]}.get(name)


def start_load(caller: Caller, name: str, csv: str, **fields):
    files = [caller.upload(f"{name}.csv", csv)]
    response = caller.send("datasets.load", name=name, files=files, **fields)
    assert response.status_code == 202, response.text
    return response.json()


def test_an_upload_is_pending_at_once_and_then_available_or_failed(server: Server) -> None:
    owner = server.owner
    owner.load("old", "id\n1\n", key=["id"])
    blocker = owner.send("exports.create", sql=ENDLESS, file="a.csv").json()
    good = start_load(owner, "good", "id\n1\n")
    bad = start_load(owner, "bad", "id,a\n1,x\n1,y\n", key=["id"])
    more = start_load(owner, "old", "id\nx\n")
    assert [status_of(owner, name) for name in ("good", "bad", "old")] == ["pending"] * 3
    assert [job["id"] for job in owner("versions.list", name="old")["unlanded"]] == [more["id"]]

    owner("jobs.cancel", id=blocker["id"])
    assert owner.finished(blocker)["state"] == "cancelled"
    assert owner.finished(more)["state"] == "failed"
    assert [status_of(owner, name) for name in ("good", "bad", "old")] == [
        "available",
        "failed",
        "available",
    ]
    assert owner("versions.list", name="good")["versions"][0]["id"] == good["id"]
    problem = owner("versions.list", name="old")["unlanded"][0]["error"]["problems"][0]
    assert (problem["file"], problem["line"], problem["value"]) == ("old.csv", 2, "x")
    owner("jobs.delete", id=bad["id"])
    assert status_of(owner, "bad") is None
    delta_rs.check_workspace(server.varve)


def test_one_upload_lands_once_and_a_revoked_link_lands_nothing(server: Server) -> None:
    owner = server.owner
    owner.load("t", "id\n1\n")
    blocker = owner.send("exports.create", sql=ENDLESS, file="a.csv").json()
    load = {"name": "t", "files": [owner.upload("a.csv", "id\n2\n")]}
    job = owner.send("datasets.load", idempotency_key="once", **load).json()
    owner.refused("datasets.load", status=409, **load)
    owner.refused("uploads.delete", id=load["files"][0], status=409)
    link = owner("links.create", name="t", mode="replace")
    revoked = server.nobody.http.put(link["put_url"], content="id\n3\n").json()
    owner("keys.revoke", id=link["id"])
    owner("jobs.cancel", id=blocker["id"])
    assert [owner.finished(each)["state"] for each in (job, revoked)] == ["done", "cancelled"]
    assert owner("datasets.load", idempotency_key="once", **load)["id"] == job["id"]
    assert owner("query.run", sql="FROM t ORDER BY id")["rows"] == [[1], [2]]


def test_a_push_has_the_rights_of_the_moment_when_its_body_ends(server: Server) -> None:
    server.owner.load("t", "id\n1\n")
    editor = server.add_user("editor", "editor")

    def body():
        yield b"id\n"
        server.owner("grants.set", role="viewer", user="editor")
        yield b"2\n"

    editor.refused("datasets.push", name="t", content=body(), status=403)


def test_a_waiting_replace_spares_what_has_landed_meanwhile(server: Server) -> None:
    server.owner.load("t", "id\n1\n")
    editor = server.add_user("editor", "editor")
    job = editor.finished(start_load(editor, "t", "id,a\n2,x\n", add_columns=True, mode="replace"))
    server.owner.load("t", "id\n3\n")
    server.owner("proposals.approve", name="t")
    assert wait_until(lambda: editor.finished(job).get("error"))["code"] == "version_moved"


def test_exports_keep_to_the_quota_and_end_with_their_dataset(server: Server) -> None:
    owner, viewer = server.owner, server.add_user("viewer", "viewer")
    owner.load("t", "text\n" + "some words\n" * 170_000)
    viewer("datasets.export", name="t", file="a.csv")
    assert viewer.refused("datasets.export", name="t", file="b.csv")["code"] == "quota_exceeded"
    assert [export["name"] for export in owner("exports.list", all=True)["exports"]] == ["a.csv"]
    owner("datasets.trash", name="t")
    owner("datasets.purge", name="t", yes=True)
    assert owner("quota.show")["used_bytes"] == 0


def test_an_upload_is_reviewed_before_it_is_confirmed(server: Server) -> None:
    owner = server.owner
    files = [owner.upload("a.csv", "id;when\n1;03/04/2025\n")]
    assert "--date-format" in owner.refused("datasets.load", name="t", files=files)["flags"]
    review = owner("files.inspect", files=files, date_format="dmy")
    assert (review["outcome"], review["sample"]["rows"]) == ("initialise", [[1, "2025-04-03"]])
    assert owner("datasets.load", name="t", files=files, date_format="dmy")["added"] == 1
    wait_until(lambda: not any((server.varve.workspace / "staging").iterdir()))


def test_a_caller_names_no_path_and_no_upload_of_another(server: Server) -> None:
    secret = server.varve.folder / server.varve.write("secret.csv", "id\n1\n")
    editor = server.add_user("editor", "editor")
    for name in (str(secret), "../catalog.db", "-", server.owner.upload("a.csv", "id\n1\n")):
        editor.refused("datasets.load", name="t", files=[name], status=404)
        editor.refused("files.inspect", files=[name], status=404)
    editor.load("t", "id\n1\n")
    for name in (str(secret), "../a.csv", ".."):
        assert editor.refused("datasets.export", name="t", file=name)["code"] == "bad_path"
        assert editor.refused("versions.diff", name="t", output=name)["code"] == "bad_path"
        assert (
            editor.refused("datasets.push", name="t", content="id\nx\n", rejects=name)["code"]
            == "bad_path"
        )
    error = editor.refused("datasets.push", name="t", content="id\nx\n", rejects="bad.csv")
    assert str(server.varve.workspace) not in str(error)
    assert editor.send("exports.download", id=error["id"]).text.startswith(
        "id,_file,_line,_reason\nx,"
    )


@pytest.mark.parametrize("approved", [True, False])
def test_an_upload_that_needs_a_change_waits_with_its_proposal(
    server: Server, approved: bool
) -> None:
    owner, editor = server.owner, server.add_user("editor", "editor")
    owner.load("t", "id\n1\n")
    assert editor.load("t", "id\n1.5\n")["changed"], "A guess gives way with no approval."
    wider = {"name": "t", "add_columns": True}
    assert (
        editor.refused("datasets.push", content="id,a\n2,x\n", **wider)["code"] == "approval_needed"
    )
    assert (
        editor.refused("datasets.load", files=[editor.upload("a.csv", "id,a\nx,x\n")], **wider)[
            "code"
        ]
        == "bad_rows"
    )
    assert owner("proposals.list")["proposals"] == []

    jobs = [
        editor.finished(start_load(editor, "t", f"id,a\n{n},x\n", add_columns=True)) for n in (2, 3)
    ]
    assert [(job["state"], job["proposal"]) for job in jobs] == [("waiting", 1)] * 2
    assert owner.refused("proposals.approve", name="t", number=2)["code"] == "conflict"
    if approved:
        owner("proposals.approve", name="t", number=1)
    else:
        owner("proposals.reject", name="t", reason="Not ours.")
    last = wait_until(lambda: (job := editor.finished(jobs[1]))["state"] != "waiting" and job)
    assert owner("datasets.show", name="t")["rows"] == (4 if approved else 2)
    assert approved or "rejected: Not ours." in last["error"]["message"]


def test_an_assistants_new_dataset_waits_for_a_person(server: Server) -> None:
    assistant = server.owner.with_key(kind="assistant")
    job = assistant.finished(start_load(assistant, "t", "id\n1\n"))
    assert job["state"] == "waiting"
    server.varve("approve", "t")  # The command line works beside the server.
    wait_until(lambda: assistant.finished(job)["state"] == "done")
    assert server.owner("versions.list", name="t")["versions"][0]["author"] == "owner (assistant)"


def test_a_retried_push_never_loads_twice(server: Server) -> None:
    server.owner.load("t", "n\n0\n")
    server.owner.load("other", "n\n0\n")
    script = server.owner.with_key(kind="push", datasets=["t"])
    headers = {"Idempotency-Key": "first", "Content-Encoding": "gzip"}
    push = {"name": "t", "headers": headers, "mode": "append", "as_of": "2025-03-31"}
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(
                lambda _: script("datasets.push", content=gzip.compress(b"n\n1\n"), **push),
                range(8),
            )
        )
    assert len({answer["id"] for answer in answers}) == 1
    assert {(answer["total"], answer["as_of"]) for answer in answers} == {
        (2, "2025-03-31T00:00:00Z")
    }
    script.refused("datasets.push", content=gzip.compress(b"n\n2\n"), status=409, **push)
    script.refused("datasets.push", name="t", content="n\n1\n", dry_run=True, status=403)
    for name in ("other", "new"):
        script.refused("datasets.push", name=name, content="n\n1\n", status=404)


def test_inline_rows_are_exact_and_bounded(server: Server) -> None:
    owner = server.owner
    body = '{"rows": [{"id": 9007199254740993, "price": 1.10, "lines": [{"a": 1}]}]}'
    assert counts(owner("rows.load", name="t", content=body)) == (1, 0, 0, 0, 1)
    assert owner("query.run", sql="SELECT id, price FROM t")["rows"] == [
        ["9007199254740993", "1.10"]
    ]
    assert owner("rows.load", name="t", rows=[{"id": 1}] * 5_000)["added"] == 5_000
    owner.refused("rows.load", name="t", rows=[{"id": 1}] * 5_001, status=413)
    owner.refused("rows.load", name="t", rows=[{"id": "x" * (2 << 20)}], status=413)
    owner.refused("rows.load", name="t", rows=[[1]], status=400)


def test_an_upload_link_takes_so_much_for_one_dataset(server: Server) -> None:
    server.owner.load("t", "id\n1\n")
    link = server.owner("links.create", name="t", megabytes=1, mode="replace")
    token, guest = link["link"].partition("#")[2], server.nobody
    assert guest.http.put(link["put_url"], content="id\n" + "7\n" * 300_000).status_code == 201
    loads = wait_until(
        lambda: [j for j in guest("links.show", token=token)["loads"] if "answer" in j]
    )
    assert counts(loads[0]["answer"]) == (300_000, 0, 0, 1, 300_000)
    assert loads[0]["author"] == "owner (upload link)"
    guest.refused("links.use", token=token, content="7\n" * 300_000, status=413)
    guest.refused("links.use", token=token, content=iter([b"7\n" * 300_000]), status=413)
    Caller(server, key=token).refused("sessions.show", status=401)
    server.owner("keys.revoke", id=link["id"])
    guest.refused("links.use", token=token, content="id\n1\n", status=404)


def test_the_quota_holds_before_the_body_and_while_it_streams(server: Server) -> None:
    owner, mebibyte = server.owner, b"x" * (1 << 20)
    for content in (mebibyte * 4, iter([mebibyte] * 4)):
        assert (
            owner.refused("uploads.create", content=content, status=413)["code"] == "quota_exceeded"
        )
    assert owner("quota.show") == {"used_bytes": 0, "quota_bytes": 3 << 20}
    upload = owner.upload("a", mebibyte * 2)
    owner.refused("datasets.push", name="t", content=mebibyte * 2, status=413)
    assert (
        owner.refused("exports.create", sql="FROM range(10000000)", file="a.csv")["code"]
        == "quota_exceeded"
    )
    owner("uploads.delete", id=upload)
    owner.upload("a", mebibyte * 2)


def test_an_object_dataset_keeps_every_version_of_any_file(server: Server) -> None:
    owner, picture = server.owner, bytes(range(256))
    owner("datasets.create", name="files", kind="object")
    owner(
        "datasets.load",
        name="files",
        files=[owner.upload("art/ü.png", picture), owner.upload("/etc/a.html", "<p>")],
    )
    owner("datasets.push", name="files", file_name="a.html", content="<b>")
    owner("objects.remove", name="files", path="art/ü.png")
    assert [o["path"] for o in owner("objects.list", name="files")["objects"]] == ["a.html"]
    page = owner("objects.list", name="files", at="1", limit=1)
    assert (
        owner("objects.list", name="files", at="1", cursor=page["next_cursor"])["objects"][0][
            "size"
        ]
        == 256
    )
    old = owner.send("objects.get", name="files", path="a.html", at="1")
    assert (old.text, old.headers["content-type"]) == ("<p>", "application/octet-stream")
    owner("versions.restore", name="files", version="1")
    assert owner.send("objects.get", name="files", path="art/ü.png").content == picture
    assert (
        owner.refused("datasets.edit", sql="UPDATE files SET sha256 = 'ab'")["code"] == "wrong_kind"
    )
    assert owner.refused("proposals.alter", name="files", add=["a"])["code"] == "wrong_kind"
    delta_rs.check_workspace(server.varve)
    (blobs,) = (server.varve.workspace / "blobs").iterdir()
    for blob in blobs.iterdir():
        os.utime(blob, (0, 0))
    owner("datasets.vacuum", name="files", keep=1)
    assert sorted(blob.read_bytes() for blob in blobs.iterdir()) == [picture, b"<p>"]
    next(blobs.iterdir()).write_text("damaged")
    assert owner.refused("datasets.verify")["problems"][0]["file"].startswith("blobs/")
    owner("datasets.trash", name="files")
    owner("datasets.purge", name="files", yes=True)
    assert list((server.varve.workspace / "blobs").iterdir()) == []
