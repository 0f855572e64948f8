"""Connections: who may use them, where they may lead, and that their secrets stay secret."""

import base64
import json
from collections.abc import Iterator

import pytest

from harness.feeds import Source, feed, secrets_flag, served, set_feed
from harness.program import Varve
from harness.server import Server
from harness.sources.postgres import Postgres
from harness.sources.site import Reply, Site

CSV = Reply("n\n1\n")
SECRET = "zq9x-never-shown"


@pytest.fixture
def server(varve: Varve) -> Iterator[Server]:
    varve.write("inbox/a.csv", "n\n1\n")
    with Server(varve, "--source-roots", varve.folder / "inbox") as server:
        server.editor = server.add_user("editor", "editor")
        yield server


def test_a_named_connection_is_tested_reused_changed_and_removed(
    varve: Varve, postgres: Postgres
) -> None:
    source = Source(postgres)
    source("CREATE TABLE a AS SELECT 1 AS n", "CREATE VIEW b AS SELECT 2 AS n")
    added = varve("connections", "add", "shop", source.url.replace(postgres.password, "old"))
    assert (added["address"], added["has_secrets"]) == (
        source.url.replace(f":{postgres.password}", ""),
        True,
    )
    assert varve.refused("connections", "test", "shop")["code"] == "source_unreachable"
    varve("connections", "change", "shop", *secrets_flag(varve, password=postgres.password))
    tested = varve("connections", "test", "shop")
    assert (tested["found"].split()[0], tested["items"]) == ("PostgreSQL", ["public.a", "public.b"])
    for name in "ab":
        assert feed(varve, "shop", "--table", name, name=name)["added"] == 1
        assert varve.refused("connections", "remove", "shop")["code"] == "in_use"
        varve("feeds", "remove", name)
    varve("connections", "remove", "shop")
    assert varve("connections", "list")["connections"] == []


def test_no_answer_log_or_file_holds_a_secret(
    server: Server, site: Site, postgres: Postgres
) -> None:
    owner, source = server.owner, Source(postgres)
    source("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1)")
    secrets = {"token": SECRET, "headers": {"X-Key": SECRET}, "parameters": {"key": SECRET}}
    site.serve("/good", Reply([{"n": 1}]))
    site.serve("/moved", Reply(status=302, headers={"Location": f"/echo/{SECRET}?key={SECRET}"}))
    site.serve("/html", Reply(status=302, headers={"Location": f"/html/{SECRET}"}))
    site.serve(f"/html/{SECRET}", Reply(f"<p>{SECRET}"))
    with_password = site.url.replace("//", f"//reader:{SECRET}@")
    calls = [
        ("connections.add", {"name": "api", "address": site.url, "secrets": secrets}),
        ("connections.add", {"name": "bad", "address": f"gopher://reader:{SECRET}@{site.address}"}),
        ("connections.add", {"name": "odd", "address": f"{source.url}?password={SECRET}"}),
        ("connections.add", {"name": "typo", "address": site.url, "secrets": {"headers": SECRET}}),
        ("connections.add", {"name": "keyed", "address": f"{site.url}/good?api_key={SECRET}"}),
        ("connections.test", {"source": "keyed"}),
        ("connections.change", {"name": "api", "secrets": secrets}),
        ("connections.test", {"source": f"{with_password}/absent"}),
        ("connections.test", {"source": source.url.replace(postgres.password, SECRET)}),
        ("feeds.set", {"name": "good", "from": "api", "url": ["good"]}),
        ("feeds.set", {"name": "moved", "from": "api", "url": ["moved"]}),
        ("feeds.set", {"name": "html", "from": "api", "url": ["html"]}),
        ("feeds.set", {"name": "direct", "from": f"{with_password}/good", "kind": "rest"}),
        ("feeds.set", {"name": "db", "from": source.url, "table": "t", "capture": True}),
    ]
    for name in ("good", "moved", "html", "direct", "db"):
        operations = ("feeds.sync", "feeds.show", "datasets.show", "versions.list", "lineage.show")
        calls += [(operation, {"name": name}) for operation in operations]
    calls += [(f"{things}.list", {}) for things in ("connections", "feeds", "jobs", "audit")]
    seen = {}
    for number, (operation, fields) in enumerate(calls):
        response = owner.send(operation, **fields)
        answer = owner.finished(response.json()) if response.status_code == 202 else response.json()
        seen[f"{number}: {operation}"] = json.dumps(answer).encode()
    assert {"api_key": SECRET} in [request.query for request in site.requests]
    assert served(owner, "FROM good, direct, db") == [[1, 1, 1]]
    seen["metrics"] = owner.http.get("/metrics").content
    server.kill()
    files = [server.log_file, *server.varve.workspace.rglob("*")]
    seen |= {str(file): file.read_bytes() for file in files if file.is_file()}
    spellings = [
        SECRET.encode(),
        base64.b64encode(f"reader:{SECRET}".encode()),
        postgres.password.encode(),
    ]
    leaks = [
        f"{place}: {content[max(0, at - 80) : at + 40]}"
        for place, content in seen.items()
        if (at := max(map(content.find, spellings))) >= 0
    ]
    assert not leaks, "\n".join(leaks)
    assert (server.varve.workspace / "secret.key").stat().st_mode & 0o077 == 0


def test_secrets_open_only_with_their_key(varve: Varve, site: Site) -> None:
    varve.environment["VARVE_SECRET_KEY"] = "a long phrase that the operator keeps elsewhere"
    feed(varve, site.serve("/a.csv", CSV), *secrets_flag(varve, token=SECRET))
    assert not (varve.workspace / "secret.key").exists()
    varve.environment["VARVE_SECRET_KEY"] += "?"
    assert "key" in varve.refused("sync", "t")["message"]
    assert len(site.requests) == 1


def test_a_changed_address_does_not_get_the_old_secrets(server: Server, site: Site) -> None:
    owner = server.owner
    with Site() as other:
        away = other.serve("/a.csv", CSV)
        owner("connections.add", name="api", address=site.url, secrets={"token": SECRET})
        assert not owner("connections.change", name="api", address=away)["has_secrets"]
        owner("connections.test", source="api")
        set_feed(owner, "t", site.serve("/a.csv", CSV), secrets={"token": SECRET})
        set_feed(owner, "t", away)
        owner("feeds.sync", name="t")
    assert [request.headers["Authorization"] for request in other.requests] == [None, None]


def test_using_a_connection_needs_the_permission(server: Server, site: Site) -> None:
    owner, editor = server.owner, server.editor
    owner("connections.add", name="files", address=site.serve("/a.csv", CSV))
    assert editor("connections.list")["connections"] == []
    assert editor.refused("connections.test", source="files")["code"] == "not_found"
    assert editor.refused("feeds.set", name="t", **{"from": "files"})["code"] == "not_found"

    owner("roles.set", name="feeder", permissions=["read", "write", "create", "connect"])
    owner("grants.set", role="feeder", user="editor")
    set_feed(editor, "t", "files")
    assert editor("feeds.sync", name="t")["added"] == 1
    assert (
        editor.refused("connections.change", name="files", description="Mine")["code"]
        == "forbidden"
    )
    owner("grants.set", role="editor", user="editor")
    assert owner.refused("feeds.sync", name="t")["code"] == "author_gone"


def test_a_writer_cannot_turn_anothers_secrets_to_other_ends(server: Server, site: Site) -> None:
    set_feed(
        server.owner,
        "t",
        site.serve("/public", Reply([{"n": 1}])),
        kind="rest",
        secrets={"token": SECRET},
    )
    assert server.editor("feeds.sync", name="t")["added"] == 1
    assert server.editor.refused("feeds.set", name="t", url=["/private"])["code"] == "forbidden"


def test_the_servers_files_are_for_admins_and_within_the_roots(server: Server) -> None:
    owner, folder = server.owner, server.varve.folder
    server.varve.write("private/b.csv", "n\n2\n")
    (folder / "inbox/link.csv").symlink_to(folder / "private/b.csv")
    (folder / "inbox/door").symlink_to(folder / "private")
    for source in (f"{folder}/inbox", f"sqlite://{folder}/inbox/a.db", "odbc://shop"):
        assert server.editor.refused("connections.test", source=source)["code"] == "forbidden"
    catalog = f"sqlite://{server.varve.workspace}/catalog.db"
    for source in (
        f"{folder}/private",
        f"{folder}/inbox/../private",
        f"{folder}/inbox/door",
        catalog,
    ):
        assert owner.refused("connections.test", source=source)["code"] == "path_not_allowed"
    set_feed(owner, "t", f"{folder}/inbox")
    owner("feeds.sync", name="t")
    assert served(owner, "FROM t") == [[1]]


def test_a_private_address_is_for_admins_however_it_is_spelled(server: Server, site: Site) -> None:
    """Each is the site, which would note a request of any protocol as a connection."""
    port = site.server_port
    hosts = ["127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"]
    addresses = [f"http://{host}:{port}/a.csv" for host in hosts]
    addresses += [
        f"{scheme}://reader@{site.address}/db"
        for scheme in ("postgresql", "mysql", "trino", "webhdfs")
    ]
    addresses += [f"kafka://{site.address}", f"s3://id:key@bucket?endpoint={site.url}&region=here"]
    for address in addresses:
        error = server.editor.refused("connections.test", source=address)
        assert error["code"] == "address_not_allowed", address
    set_feed(server.editor, "t", site.serve("/a.csv", CSV))
    # It is whoever entered the address that counts, and not who asks for the sync.
    assert server.owner.refused("feeds.sync", name="t")["code"] == "address_not_allowed"
    assert site.connections == 0
    server.owner("connections.test", source=addresses[0])


def test_the_list_binds_everyone_and_each_redirect_and_link(server: Server, site: Site) -> None:
    owner, editor = server.owner, server.editor
    with Site("127.0.0.2") as unlisted:
        away = unlisted.serve("/items", Reply([{"n": 2}]))
        assert owner.refused("outbound.set", allowed=[site.url])["code"] == "bad_field"
        owner("outbound.set", allowed=["127.0.0.0/31"])
        assert owner("outbound.show")["allowed"] == ["127.0.0.0/31"]
        editor("connections.test", source=site.serve("/a.csv", CSV))
        moved = site.serve("/moved", Reply(status=302, headers={"Location": away}))
        paged = site.serve("/paged", Reply([{"n": 1}], headers={"Link": f"<{away}>; rel=next"}))
        for caller in (owner, editor):
            for url in (away, moved, paged):
                set_feed(caller, "t", url, paging="link")
                assert caller.refused("feeds.sync", name="t")["code"] == "address_not_allowed"
        assert unlisted.connections == 0
        owner("outbound.set", allowed=["127.0.0.1", "127.0.0.2"])
        assert editor("feeds.sync", name="t")["added"] == 2


def test_even_an_admin_is_not_redirected_to_another_private_host(varve: Varve, site: Site) -> None:
    with Site("127.0.0.2") as other:
        moved = Reply(status=302, headers={"Location": other.serve("/a.csv", CSV)})
        varve("feeds", "set", "t", "--from", site.serve("/a.csv", moved))
        assert varve.refused("sync", "t")["code"] == "address_not_allowed"
    assert other.connections == 0


def test_a_redirect_to_a_file_is_refused(varve: Varve, site: Site) -> None:
    file = varve.folder / varve.write("a.csv", "n\n1\n")
    varve(
        "feeds",
        "set",
        "t",
        "--from",
        site.serve("/a.csv", Reply(status=302, headers={"Location": file.as_uri()})),
    )
    assert varve.refused("sync", "t")["code"] == "source_refused"


def test_no_proxy_is_used(varve: Varve, site: Site) -> None:
    with Site() as proxy:
        varve.environment |= {"http_proxy": proxy.url, "ALL_PROXY": proxy.url}
        assert feed(varve, site.serve("/a.csv", CSV))["added"] == 1
    assert proxy.connections == 0
