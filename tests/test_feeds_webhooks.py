"""What a server posts about a dataset, checked as a receiver would check it."""

import base64
import hmac
import json
import time
from collections.abc import Iterator

import pytest

from harness.feeds import set_feed
from harness.program import Answer, Varve
from harness.server import Server, wait_until
from harness.sources.site import Reply, Request, Site, in_turn


@pytest.fixture
def server(varve: Varve) -> Iterator[Server]:
    with Server(varve) as server:
        server.owner.load("t", "note\nzq9x\n")
        yield server


def verified(request: Request, secret: str) -> Answer:
    id, sent_at = request.headers["webhook-id"], request.headers["webhook-timestamp"]
    key = base64.b64decode(secret.removeprefix("whsec_"))
    digest = hmac.digest(key, f"{id}.{sent_at}.".encode() + request.body, "sha256")
    assert f"v1,{base64.b64encode(digest).decode()}" in request.headers["webhook-signature"].split()
    assert 24 <= len(key) <= 64
    assert abs(time.time() - int(sent_at)) < 300
    assert "." not in id
    assert secret not in str(request.headers)
    assert b"zq9x" not in request.body
    return json.loads(request.body)


def received(site: Site, hook: Answer, count: int) -> list[Answer]:
    wait_until(lambda: len(site.asked("/hook")) >= count)
    return [verified(request, hook["secret"]) for request in site.asked("/hook")]


def test_versions_come_in_order_until_each_is_taken(server: Server, site: Site) -> None:
    url = site.serve("/hook", in_turn(Reply(status=500), Reply(status=204)))
    hook = server.owner("webhooks.add", name="t", url=url)
    server.kill()
    for _ in range(2):
        server.varve("edit", "INSERT INTO t VALUES ('zq9x')")
    server.start()
    messages = received(site, hook, 3)
    assert [(m["type"], m["data"]["dataset"], m["data"]["version"]) for m in messages] == [
        ("dataset.version", "t", version) for version in (2, 2, 3)
    ]
    first, repeat, next = (request.headers["webhook-id"] for request in site.requests)
    assert first == repeat != next

    listing = server.owner.send("webhooks.list", name="t")
    assert listing.json()["webhooks"][0]["delivered_at"]
    assert hook["secret"] not in listing.text + server.log_file.read_text()
    server.owner("webhooks.remove", name="t", id=hook["id"])
    assert server.owner("webhooks.list", name="t")["webhooks"] == []


def test_failed_syncs_and_loads(server: Server, site: Site) -> None:
    owner = server.owner
    hook = owner("webhooks.add", name="t", url=site.serve("/hook", Reply()), events=["failure"])
    owner.load("t", "note\nunreported\n")
    owner.refused("datasets.load", name="t", files=[owner.upload("a.csv", 'note\n"zq9x\n')])
    set_feed(owner, "t", f"{site.url}/absent.csv")
    owner.refused("feeds.sync", name="t")
    messages = received(site, hook, 2)
    assert sorted((m["type"], m["data"]["operation"]) for m in messages) == [
        ("dataset.failure", "datasets.load"),
        ("dataset.failure", "feeds.sync"),
    ]


def test_going_out_of_date_is_told_once(server: Server, site: Site) -> None:
    owner = server.owner
    owner.load("old", "n\n1\n", as_of="2020-01-01T00:00:00Z")
    hook = owner("webhooks.add", name="old", url=site.serve("/hook", Reply()))
    owner("proposals.alter", name="old", refresh="daily")
    received(site, hook, 1)
    owner.load("old", "n\n2\n")
    assert [m["type"] for m in received(site, hook, 2)] == [
        "dataset.out_of_date",
        "dataset.version",
    ]


def test_it_obeys_the_outbound_list(server: Server, site: Site) -> None:
    owner = server.owner
    owner("webhooks.add", name="t", url=site.serve("/hook", Reply()))
    owner("outbound.set", allowed=["127.0.0.2"])
    owner.load("t", "note\nb\n")
    failure = wait_until(lambda: owner("webhooks.list", name="t")["webhooks"][0].get("failure"))
    assert "outbound" in failure
    assert site.requests == []
