"""Every operation of the table, called as nobody and as each role and kind of key.

CASES says by itself who may call what, so an operation cannot get its permission wrong, and one
that has no case fails the first test.
"""

import itertools
import re
from collections.abc import Callable, Iterator

import pytest

from harness.mock_model import MockModel
from harness.program import Answer, Varve
from harness.server import PASSWORD, Server

ROLES = ["viewer", "editor", "admin", "owner"]
DENIALS = ("forbidden", "under_policy")
CSV = "id,note\n1,a\n"

# `restricted` is an editor under a policy; `assistant` and `push` are keys of the owner's.
EVERYONE = {"nobody", "stranger", "restricted", "assistant", "push", *ROLES}
SIGNED_IN = EVERYONE - {"nobody", "push"}
PEOPLE = SIGNED_IN - {"assistant"}
READERS = SIGNED_IN - {"stranger"}
WHOLE_READERS = READERS - {"restricted"}
WRITERS = WHOLE_READERS - {"viewer"}
CREATORS = WRITERS | {"restricted"}
ADMINS = {"admin", "owner"}
KEEPERS = ADMINS | {"assistant"}
PUSH = {"push"}


class World:
    """Makes, as the owner, something fresh for each call to work on."""

    def __init__(self, server: Server) -> None:
        self.server, self.owner, self.numbers = server, server.owner, itertools.count()
        self.inbox = str(server.varve.folder)
        self.made_source = ""
        self.people = {role: server.add_user(role, role) for role in ROLES[:-1]} | {
            "owner": self.owner,
            "nobody": server.nobody,
            "stranger": server.add_user("stranger"),
            "restricted": server.add_user("restricted", "editor"),
            "assistant": self.owner.with_key(kind="assistant"),
        }

    def begin(self, who: str, kind: str) -> None:
        self.who, self.kind, self.made_data = who, kind, ""
        if who == "restricted":
            self.owner("policies.set", name=self.data, user=who, filter="true")
        if who == "push":
            self.people[who] = self.owner.with_key(kind="push", datasets=[self.data])
        self.caller = self.people[who]

    @property
    def data(self) -> str:
        """A dataset with one row, made for the calls that need one."""
        if not self.made_data:
            self.made_data = self.made("datasets.create", kind=self.kind)
            key = {"key": "id"} if self.kind == "delta" else {}
            self.owner("datasets.push", **self.named(content=CSV, file_name="a.csv", **key))
        return self.made_data

    def name(self) -> str:
        return f"n{next(self.numbers)}"

    def named(self, **fields) -> Answer:
        return {"name": self.data, **fields}

    def after(self, operation: str, /, **fields) -> Answer:
        self.owner(operation, **self.named(**fields))
        return self.named()

    def made(self, operation: str, /, **fields) -> str:
        name = self.name()
        self.owner(operation, name=name, **fields)
        return name

    def own(self, operation: str, /, **fields) -> str:
        """The id of something of the caller's, if they can have one."""
        response = self.caller.send(operation, **fields)
        return response.json()["id"] if response.is_success else "none"

    def upload(self) -> str:
        return self.own("uploads.create", content=CSV)

    def waiting(self) -> Answer:
        """A proposal, which is the caller's own if they can make one."""
        change = self.named(add=["more"], wait=True)
        if not self.caller.send("proposals.alter", **change).is_success:
            self.owner("proposals.alter", **change)
        return self.named()

    def job(self) -> Answer:
        id = self.own("exports.create", sql="SELECT 1", file="one.csv")
        if self.who == "push":
            id = self.own("datasets.load", **self.named(files=[self.upload()]))
        return {"id": id} if id == "none" else self.caller.finished({"id": id})

    def export(self) -> Answer:
        return {"id": self.job().get("answer", {}).get("export", "none")}

    def endless_job(self) -> Answer:
        if self.who == "push":  # It waits behind one of the owner's.
            self.blocker = self.owner.send("exports.create", sql=ENDLESS, file="a.csv").json()
            return {"id": self.own("datasets.load", **self.named(files=[self.upload()]))}
        return {"id": self.own("exports.create", sql=ENDLESS, file="a.csv")}

    def link(self) -> str:
        return self.owner("links.create", **self.named())["link"].partition("#")[2]

    def invitation(self) -> str:
        return self.owner("users.add", name=self.name())["invitation"]["link"].partition("#")[2]

    def holder(self, operation: str, /, **fields) -> Answer:
        group = self.made("groups.create")
        self.owner(operation, group=group, **fields)
        return {"group": group}

    def entity(self) -> str:
        return self.made("entities.save", dataset=self.data)

    def joining(self) -> Answer:
        return dict.fromkeys(("from", "to"), self.entity())

    def derived(self) -> Answer:
        return {"name": self.made("derived.create", sql=f"FROM {self.data}")}

    def query(self) -> Answer:
        return {"name": self.name(), "sql": f"FROM {self.data}"}

    def metric(self) -> Answer:
        return {"dataset": self.data, "expression": "count(*)"}

    def connection(self) -> Answer:
        return {"name": self.made("connections.add", address=self.inbox)}

    def fed(self) -> Answer:
        return self.after("feeds.set", **{"from": self.inbox})

    def webhook(self) -> Answer:
        """It is never sent anything, since nothing here fails to load or is expected in time."""
        return self.named(url=self.server.url, events=["out_of_date"])

    @property
    def folder(self) -> str:
        return str((self.server.varve.folder / self.server.varve.write("lake/a.csv", CSV)).parent)

    def source(self) -> str:
        """One for all calls, with a policy on it for the restricted editor."""
        if not self.made_source:
            self.made_source = self.made("sources.add", location=self.folder)
            self.owner("sources.scan", name=self.made_source)
            self.owner("policies.set", name=self.made_source, user="restricted", filter="true")
        return self.made_source

    def resource(self) -> Answer:
        return {"name": self.source(), "path": "a.csv"}

    def address(self) -> str:
        return f"{self.source()}/a.csv"

    def linked(self) -> Answer:
        return {"name": self.made("linked.create", member=[self.address()])}

    def joined(self) -> Answer:
        return {"members": [f"{alias}={self.address()}" for alias in "ab"], "join": ["a.id=b.id"]}

    def policy(self) -> Answer:
        return self.named(**self.holder("policies.set", name=self.data, hide=["note"]))


ENDLESS = "SELECT count(*) FROM range(1000000000000000)"
STRUCTURE = {"columns": [{"name": "id", "type": "int64"}], "key": ["id"]}

CASES: dict[str, tuple[set[str], Callable[[World], Answer]]] = {
    "datasets.load": (WRITERS | PUSH, lambda w: w.named(files=[w.upload()])),
    "datasets.edit": (WRITERS, lambda w: {"sql": f"DELETE FROM {w.data}"}),
    "files.inspect": (WRITERS, lambda w: {"files": [w.upload()], "against": w.data}),
    "datasets.adopt": (set(), lambda w: {"name": w.name(), "table": "table"}),
    "datasets.fill": (WRITERS, lambda w: w.named(rows=1, mode="append")),
    "uploads.create": (CREATORS | PUSH, lambda w: {"content": CSV}),
    "uploads.delete": (CREATORS | PUSH, lambda w: {"id": w.upload()}),
    "datasets.push": (WRITERS | PUSH, lambda w: w.named(content=CSV)),
    "rows.load": (WRITERS | PUSH, lambda w: w.named(rows=[{"id": 2}])),
    "links.create": (WRITERS, World.named),
    "links.show": (EVERYONE, lambda w: {"token": w.link()}),
    "links.use": (EVERYONE, lambda w: {"token": w.link(), "content": CSV}),
    "query.run": (READERS, lambda w: {"sql": f"FROM {w.data}"}),
    "queries.list": (SIGNED_IN, lambda w: {}),
    "datasets.list": (SIGNED_IN, lambda w: {"limit": 1}),
    "datasets.show": (READERS, World.named),
    "datasets.dependents": (READERS, World.named),
    "rows.preview": (READERS, World.named),
    "datasets.profile": (READERS, World.named),
    "versions.list": (READERS, World.named),
    "versions.restore": (WRITERS, lambda w: w.named(version="1")),
    "versions.name": (WRITERS, lambda w: w.named(version_name="first")),
    "datasets.erase": ({"owner"}, lambda w: w.named(where="id = 1", yes=True)),
    "sharing.profile": (PEOPLE, lambda w: {"name": "bi"}),
    "versions.diff": (READERS, World.named),
    "rows.follow": (READERS, lambda w: w.named(key=["1"])),
    "rows.blame": (READERS, lambda w: w.named(key=["1"])),
    "datasets.create": (CREATORS, lambda w: {"name": w.name()}),
    "proposals.alter": (WRITERS, lambda w: w.named(add=["more"])),
    "proposals.propose": (WRITERS, lambda w: w.named(structure=STRUCTURE)),
    "proposals.list": (WRITERS, World.named),
    "proposals.approve": (ADMINS, World.waiting),
    "proposals.reject": (ADMINS, lambda w: w.waiting() | {"reason": "No."}),
    "proposals.withdraw": (WRITERS, World.waiting),
    "keys.try": (WRITERS, World.named),
    "views.save": (CREATORS, World.query),
    "results.save": (CREATORS, World.query),
    "derived.create": (WRITERS, World.query),
    "derived.rebuild": (WRITERS, World.derived),
    "metrics.propose": (WRITERS, lambda w: {"name": w.name(), **w.metric()}),
    "metrics.ask": (READERS, lambda w: {"name": w.made("metrics.propose", **w.metric())}),
    "entities.save": (WRITERS, lambda w: {"name": w.name(), "dataset": w.data}),
    "entities.link": (WRITERS, lambda w: {"name": w.name(), **w.joining()}),
    "entities.instances": (READERS, lambda w: {"name": w.entity()}),
    "entities.follow": (
        READERS,
        lambda w: {"name": w.made("entities.link", **w.joining()), "key": ["1"]},
    ),
    "models.list": (SIGNED_IN, lambda w: {"limit": 1}),
    "models.show": (WHOLE_READERS, World.derived),
    "lineage.show": (READERS, World.named),
    "search.run": (SIGNED_IN, lambda w: {"words": [w.data]}),
    "names.check": (CREATORS, World.named),
    "columns.check": (SIGNED_IN, lambda w: {"names": ["a"]}),
    "metadata.update": (WRITERS, lambda w: w.named(alias="A")),
    "metadata.history": (READERS, World.named),
    "metadata.show": (READERS, World.named),
    "metadata.restore": (WRITERS, lambda w: w.named(revision=0)),
    "datasets.move": (ADMINS, lambda w: w.named(to=w.made("collections.create"))),
    "collections.list": (SIGNED_IN, lambda w: {}),
    "collections.create": (CREATORS, lambda w: {"name": w.name()}),
    "collections.update": (CREATORS, lambda w: {"collection": w.made("collections.create")}),
    "collections.move": (ADMINS, lambda w: {"collection": w.made("collections.create"), "to": "/"}),
    "collections.delete": (KEEPERS, lambda w: {"collection": w.made("collections.create")}),
    "objects.list": (WHOLE_READERS, World.named),
    "objects.get": (WHOLE_READERS, lambda w: w.named(path="a.csv")),
    "objects.remove": (WRITERS, lambda w: w.named(path="a.csv")),
    "datasets.verify": (KEEPERS, World.named),
    "datasets.trash": (KEEPERS, World.named),
    "datasets.untrash": (KEEPERS, lambda w: w.after("datasets.trash")),
    "datasets.purge": (ADMINS, lambda w: w.after("datasets.trash") | {"yes": True}),
    "trash.empty": (KEEPERS, lambda w: {}),
    "datasets.optimize": (KEEPERS, World.named),
    "datasets.vacuum": (ADMINS, World.named),
    "jobs.list": (SIGNED_IN, lambda w: {}),
    "jobs.show": (SIGNED_IN | PUSH, lambda w: {"id": w.job()["id"]}),
    "jobs.cancel": (SIGNED_IN | PUSH, World.endless_job),
    "jobs.delete": (SIGNED_IN, lambda w: {"id": w.job()["id"]}),
    "datasets.export": (READERS, lambda w: w.named(file="a.csv")),
    "exports.create": (READERS, lambda w: {"sql": f"FROM {w.data}", "file": "a.csv"}),
    "exports.list": (SIGNED_IN, lambda w: {}),
    "exports.download": (SIGNED_IN, World.export),
    "exports.delete": (SIGNED_IN, World.export),
    "sessions.show": (SIGNED_IN | PUSH, lambda w: {}),
    "sessions.create": (EVERYONE, lambda w: {"name": "viewer", "password": PASSWORD}),
    "sessions.delete": (SIGNED_IN, lambda w: {}),
    "passwords.change": (PEOPLE, lambda w: {"password": PASSWORD, "new_password": PASSWORD}),
    "invitations.show": (EVERYONE, lambda w: {"token": w.invitation()}),
    "invitations.accept": (EVERYONE, lambda w: {"token": w.invitation(), "password": PASSWORD}),
    "keys.list": (PEOPLE, lambda w: {}),
    "keys.create": (PEOPLE, lambda w: {"name": "another"}),
    "keys.revoke": (PEOPLE, lambda w: {"id": w.own("keys.create", name="another")}),
    "users.list": (ADMINS, lambda w: {}),
    "users.add": (ADMINS, lambda w: {"name": w.name()}),
    "users.update": (ADMINS, lambda w: {"name": w.made("users.add"), "disabled": True}),
    "users.invite": (ADMINS, lambda w: {"name": w.made("users.add")}),
    "users.directory": (ADMINS, lambda w: {}),
    "groups.list": (ADMINS, lambda w: {}),
    "groups.create": (ADMINS, lambda w: {"name": w.name()}),
    "groups.update": (ADMINS, lambda w: {"name": w.made("groups.create"), "add": ["viewer"]}),
    "groups.delete": (ADMINS, lambda w: {"name": w.made("groups.create")}),
    "roles.list": (SIGNED_IN, lambda w: {}),
    "roles.set": (ADMINS, lambda w: {"name": w.name(), "permissions": ["read"]}),
    "roles.delete": (ADMINS, lambda w: {"name": w.made("roles.set", permissions=["read"])}),
    "grants.list": (ADMINS, lambda w: {"dataset": w.data}),
    "grants.set": (
        ADMINS,
        lambda w: {"dataset": w.data, "group": w.made("groups.create"), "role": "editor"},
    ),
    "grants.delete": (
        ADMINS,
        lambda w: {"dataset": w.data} | w.holder("grants.set", dataset=w.data, role="viewer"),
    ),
    "policies.list": (ADMINS, World.named),
    "policies.set": (ADMINS, lambda w: w.named(group=w.made("groups.create"), hide=["note"])),
    "policies.reveal": (ADMINS, lambda w: w.policy() | {"columns": ["id"]}),
    "policies.delete": (ADMINS, World.policy),
    "sources.add": (ADMINS, lambda w: {"name": w.name(), "location": w.folder}),
    "sources.scan": (WRITERS, lambda w: {"name": w.source()}),
    "sources.list": (SIGNED_IN, lambda w: {"limit": 1}),
    "sources.show": (READERS, lambda w: {"name": w.source()}),
    "sources.update": (KEEPERS, lambda w: {"name": w.source(), "set_files": 4}),
    "virtual_folders.set": (ADMINS, lambda w: {"name": w.name(), "source": w.source()}),
    "virtual_folders.list": (READERS, lambda w: {"name": w.source()}),
    "resources.list": (READERS, lambda w: {"name": w.source()}),
    "resources.search": (READERS, lambda w: {"name": w.source()}),
    "resources.show": (READERS, World.resource),
    "resources.rows": (READERS, World.resource),
    "resources.refresh": (WRITERS, lambda w: {"name": w.source()}),
    "resources.load": (CREATORS, lambda w: {"name": w.name(), "from": w.address()}),
    "linked.create": (ADMINS, lambda w: {"name": w.name()}),
    "linked.update": (KEEPERS, lambda w: w.linked() | {"alias": "A"}),
    "linked.list": (SIGNED_IN, lambda w: {"limit": 1}),
    "linked.show": (READERS, World.linked),
    "tags.list": (SIGNED_IN, lambda w: {}),
    "tags.define": (KEEPERS, lambda w: {"tag": w.name()}),
    "tags.delete": (KEEPERS, lambda w: {"tag": w.owner("tags.define", tag=w.name())["tag"]}),
    "tagged.list": (READERS, lambda w: {"name": w.source()}),
    "tagged.add": (KEEPERS, lambda w: w.resource() | {"tag": "url"}),
    "tagged.reject": (KEEPERS, lambda w: w.resource() | {"tag": "url"}),
    "tagged.suggest": (KEEPERS, World.named),
    "tag_masks.list": (ADMINS, lambda w: {}),
    "tag_masks.set": (ADMINS, lambda w: {"tag": "iban", "group": w.made("groups.create")}),
    "tag_masks.delete": (ADMINS, lambda w: {"tag": "iban"} | w.holder("tag_masks.set", tag="iban")),
    "data_objects.suggest": (READERS, lambda w: {"members": [w.address()]}),
    "data_objects.set": (CREATORS, lambda w: {"name": w.name(), **w.joined()}),
    "data_objects.list": (SIGNED_IN, lambda w: {"limit": 1}),
    "data_objects.show": (READERS, lambda w: {"name": w.made("data_objects.set", **w.joined())}),
    "data_objects.profile": (READERS, lambda w: {"name": w.made("data_objects.set", **w.joined())}),
    "findings.export": (
        READERS,
        lambda w: {"file": "a.csv", "listing": "resources.list", "name": w.source()},
    ),
    "audit.list": (ADMINS, lambda w: {}),
    "nodes.list": (ADMINS, lambda w: {}),
    "quota.show": (ADMINS, lambda w: {}),
    "connections.add": (ADMINS, lambda w: {"name": w.name(), "address": w.inbox}),
    "connections.list": (SIGNED_IN, lambda w: {}),
    "connections.change": (ADMINS, lambda w: w.connection() | {"description": "A"}),
    "connections.remove": (ADMINS, World.connection),
    "connections.test": (ADMINS, lambda w: {"source": w.connection()["name"]}),
    "outbound.show": (ADMINS, lambda w: {}),
    "outbound.set": (ADMINS, lambda w: {"allowed": []}),
    "feeds.set": (WRITERS & PEOPLE, lambda w: w.named(**{"from": w.server.url})),
    "feeds.show": (READERS, World.fed),
    "feeds.list": (SIGNED_IN, lambda w: {}),
    "feeds.sync": (WRITERS, World.fed),
    "feeds.pause": (WRITERS, World.fed),
    "feeds.resume": (WRITERS, World.fed),
    "feeds.reset": (WRITERS & PEOPLE, World.fed),
    "feeds.remove": (WRITERS & PEOPLE, World.fed),
    "events.batch": (WRITERS | PUSH, lambda w: w.named(content='[{"id": 2}]')),
    "events.track": (WRITERS | PUSH, lambda w: w.named(content='{"id": 2}')),
    "events.identify": (WRITERS | PUSH, lambda w: w.named(content='{"id": 2}')),
    "events.logs": (WRITERS | PUSH, lambda w: w.named(content="{}")),
    "events.lines": (WRITERS | PUSH, lambda w: w.named(content='{"id": 2}')),
    "dead_letters.list": (WRITERS, World.named),
    "dead_letters.replay": (WRITERS, World.named),
    "dead_letters.discard": (WRITERS & PEOPLE, World.named),
    "webhooks.add": (ADMINS, World.webhook),
    "webhooks.list": (ADMINS, World.named),
    "webhooks.remove": (ADMINS, lambda w: w.named(id=w.owner("webhooks.add", **w.webhook())["id"])),
    "suggestions.labels": (READERS, World.named),
    "suggestions.names": (CREATORS, lambda w: {"columns": ["A b"]}),
    "suggestions.sql": (READERS, lambda w: {"question": "Any?", "datasets": [w.data]}),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory: pytest.TempPathFactory) -> Iterator[World]:
    varve = Varve(tmp_path_factory.mktemp("permissions"))
    with (
        MockModel() as model,
        Server(
            varve, "--job-workers", 1, "--model-url", model.url, "--source-roots", varve.folder
        ) as server,
    ):
        model.will_say(*[{"alias": "A", "1": "a", "sql": "SELECT 1"}] * 100)
        yield World(server)


def test_every_operation_has_a_case(world: World) -> None:
    assert set(CASES) == set(world.server.operations)


@pytest.mark.parametrize("operation", CASES)
def test_only_those_who_may_can_call_it(world: World, operation: str) -> None:
    allowed, request = CASES[operation]
    # Whoever creates something owns it, so what the callers made before must not count.
    if operation == "users.directory":
        allowed = allowed | {who for who in CREATORS - KEEPERS if owns_something(world, who)}
    for who in sorted(EVERYONE):
        world.begin(who, "object" if operation.startswith("objects.") else "delta")
        response = world.caller.send(operation, **request(world))
        world.caller.http.cookies.clear()
        said = f"{who}: {response.status_code} {response.text}"
        if who == "nobody" and who not in allowed:
            assert response.status_code == 401, said
        elif who not in allowed and response.status_code == 202:
            assert world.caller.finished(response.json())["error"]["code"] in DENIALS, said
        elif who not in allowed:
            assert response.status_code in (403, 404), said
        elif response.status_code == 202:
            assert world.caller.finished(response.json())["state"] in ("done", "waiting"), said
        else:
            assert response.is_success, said
        if operation == "jobs.cancel" and who == "push":
            world.owner("jobs.cancel", id=world.blocker["id"])


def owns_something(world: World, who: str) -> bool:
    caller = world.people[who]
    return any(
        item.get("owner", item.get("author")) == who
        for items in ("datasets", "collections", "models", "data_objects")
        for item in caller(f"{items}.list")[items]
    )


def test_what_a_stranger_may_not_see_is_as_if_it_were_not_there(world: World) -> None:
    for operation, (allowed, request) in CASES.items():
        if "stranger" in allowed:
            continue
        world.begin("stranger", "delta")
        fields = request(world)
        hidden = world.caller.send(operation, **fields)
        absent = world.caller.send(operation, **renamed(fields))
        assert (hidden.status_code, renamed(hidden.json())) == (absent.status_code, absent.json())
    assert world.caller("datasets.list")["datasets"] == []
    assert world.caller("collections.list")["collections"] == []
    assert (
        "Did you mean" not in world.caller.refused("datasets.show", name=world.data + "x")["hint"]
    )
    assert "Did you mean" in world.owner.refused("datasets.show", name=world.data + "x")["hint"]


def renamed(value):
    """With each name that World made changed to one that nothing has."""
    if isinstance(value, dict):
        return {key: renamed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(renamed, value))
    return re.sub(r"\bn(\d+)\b", r"m\1", value) if isinstance(value, str) else value
