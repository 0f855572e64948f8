"""Users, groups, roles, keys and collections: rights are inherited, and never grow unasked."""

from collections.abc import Iterator

import pytest

from harness.program import Varve
from harness.server import PASSWORD, Caller, Server


@pytest.fixture
def server(varve: Varve) -> Iterator[Server]:
    with Server(varve) as server:
        yield server


def names(caller: Caller) -> dict[str, str]:
    return {d["name"]: d.get("collection", "") for d in caller("datasets.list")["datasets"]}


def test_a_role_is_inherited_down_the_tree(server: Server) -> None:
    owner, analyst = server.owner, server.add_user("analyst")
    for name, parent in [("Sales", ""), ("2025", "Sales"), ("Q1", "Sales/2025"), ("Payroll", "")]:
        owner("collections.create", name=name, collection=parent)
    owner.load("orders", "id\n1\n", collection="sales/2025/q1")
    owner.load("wages", "id\n1\n", collection="Payroll")
    owner("groups.create", name="sellers", members=["analyst"])
    owner("grants.set", role="editor", group="sellers", collection="Sales/2025")
    assert names(analyst) == {"orders": "2025/Q1"}
    assert "Sales" not in analyst.send("collections.list").text

    analyst.load("mine", "id\n1\n", collection="2025")
    analyst.refused("datasets.create", name="elsewhere", status=403)
    taken = analyst.refused("datasets.create", name="wages", collection="2025", status=409)
    assert taken["message"] == "The name wages is not available."
    analyst.refused("datasets.move", name="orders", to="2025", status=403)
    analyst.refused("datasets.move", name="mine", to="Payroll", status=404)

    owner("grants.set", role="viewer", user="analyst", dataset="wages")
    owner(
        "collections.move",
        collection=owner("datasets.show", name="orders")["collection_id"],
        to="Payroll",
    )
    owner("groups.update", name="sellers", remove=["analyst"])
    assert names(analyst) == {"mine": "", "wages": ""}


def test_moving_gives_the_mover_nothing_and_a_path_is_never_a_guess(server: Server) -> None:
    owner = server.owner
    owner.load("t", "id\n1\n")
    owner("roles.set", name="sharer", permissions=["share"])
    sharer = server.add_user("sharer", "sharer", dataset="t")
    for name, parent in [("Box", ""), ("Other", ""), ("Box", "Other")]:
        made = owner("collections.create", name=name, collection=parent)
        if name == "Box":
            owner("grants.set", role="editor", user="sharer", collection=made["id"])
    sharer.refused("datasets.move", name="t", to=made["id"], status=403)
    sharer.refused("datasets.create", name="new", collection="Box", status=409)


def test_a_custom_role_has_just_its_permissions(server: Server) -> None:
    server.owner.load("t", "id\n1\n")
    server.owner("roles.set", name="steward", permissions=["approve", "share"])
    steward = server.add_user("steward", "steward", dataset="t")
    assert steward("datasets.show", name="t")["permissions"] == [
        "read",
        "propose",
        "approve",
        "share",
    ]
    assert steward("proposals.alter", name="t", add=["a"])["state"] == "approved"
    steward.refused("datasets.edit", sql="DELETE FROM t", status=403)
    steward.refused("grants.set", role="editor", user="steward", dataset="t", status=403)
    steward.refused("grants.delete", user="owner", dataset="t", status=403)
    server.owner.refused("roles.delete", name="steward", status=409)


def test_an_admin_cannot_become_or_displace_an_owner(server: Server) -> None:
    admin = server.add_user("admin", "admin")
    server.owner("groups.create", name="owners")
    server.owner("grants.set", role="owner", group="owners")
    (key,) = server.owner("keys.list")["keys"]
    for operation, fields in [
        ("grants.set", {"role": "owner", "user": "admin"}),
        ("grants.set", {"role": "viewer", "user": "owner"}),
        ("grants.delete", {"user": "owner"}),
        ("users.add", {"name": "puppet", "role": "owner"}),
        ("users.invite", {"name": "owner"}),
        ("users.update", {"name": "owner", "email": "admin@example.org"}),
        ("keys.create", {"name": "borrowed", "user": "owner"}),
        ("keys.revoke", {"id": key["id"]}),
        ("groups.update", {"name": "owners", "add": ["admin"]}),
        ("roles.set", {"name": "crown", "permissions": ["own"]}),
    ]:
        admin.refused(operation, status=403, **fields)
    assert [user["name"] for user in admin("users.list")["users"]] == ["admin", "owner"]


def test_the_last_owner_stays(server: Server) -> None:
    assert server.owner.refused("grants.delete", user="owner")["code"] == "last_owner"
    assert server.owner.refused("users.update", name="owner", disabled=True)["code"] == "last_owner"
    server.add_user("heir", "owner")("users.update", name="owner", disabled=True)
    server.owner.refused("sessions.show", status=401)
    server.nobody.refused("sessions.create", name="owner", password=PASSWORD, status=401)


def test_an_editors_proposal_waits_and_is_theirs_to_withdraw(server: Server) -> None:
    server.owner.load("t", "id\n1\n")
    editor, other = server.add_user("editor", "editor"), server.add_user("other", "editor")
    assert editor("proposals.alter", name="t", add=["a"], dry_run=True)["state"] == "waiting"
    assert server.owner("proposals.list")["proposals"] == []
    assert editor("proposals.alter", name="t", add=["a"])["state"] == "waiting"
    other.refused("proposals.withdraw", name="t", status=403)
    editor("proposals.withdraw", name="t")
    editor.load("own", "id\n1\n")
    assert editor("proposals.alter", name="own", add=["a"])["state"] == "approved"


def test_no_secret_is_stored_and_a_key_ends_when_revoked(server: Server) -> None:
    made = server.owner("keys.create", name="script", days=1)
    script = Caller(server, key=made["secret"])
    heir = script("keys.create", name="heir", days=30)
    assert heir["expires_at"] == made["expires_at"]
    link = server.owner("users.add", name="newcomer")["invitation"]["link"]
    assert "secret" not in server.owner.send("keys.list").text
    stored = b"".join(file.read_bytes() for file in server.varve.workspace.glob("catalog.db*"))
    assert b"$argon2id$" in stored
    for secret in (made["secret"], link.partition("#")[2], PASSWORD):
        assert secret.encode() not in stored
    server.owner("keys.revoke", id=made["id"])
    for ended in (script, Caller(server, key=heir["secret"])):
        ended.refused("sessions.show", status=401)


def test_the_audit_log_has_writes_grants_sign_ins_and_downloads(server: Server) -> None:
    owner = server.owner
    viewer = server.add_user("viewer", "viewer")
    owner("rows.load", name="t", rows=[{"cell": "private"}])
    viewer.refused("datasets.edit", sql="DELETE FROM t WHERE cell = 'private'")
    server.nobody.refused("sessions.create", name="viewer", password="not the password")
    viewer("query.run", sql="FROM t")
    viewer.send("query.run", sql="FROM t", format="csv")
    response = owner.send("audit.list")
    log = [
        (e["actor"], e["operation"], e["subject"], e["outcome"]) for e in response.json()["entries"]
    ]
    assert log[:4] == [
        ("viewer", "query.run", "t", "done"),
        ("", "sessions.create", "viewer", "bad_credentials"),
        ("viewer", "datasets.edit", "", "forbidden"),
        ("owner", "rows.load", "t", "done"),
    ]
    assert ("viewer", "invitations.accept", "viewer", "done") in log
    assert owner("audit.list", operation="grants.set")["entries"][0]["details"] == {
        "role": "viewer",
        "user": "viewer",
    }
    assert "private" not in response.text
    assert "password" not in response.text
    assert [query["sql"] for query in viewer("queries.list")["queries"]] == ["FROM t"] * 2
    assert owner("queries.list")["queries"] == []
