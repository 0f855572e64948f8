"""What a release leaves for every later one to honour, in tests/fixtures/release-VERSION.tar.xz.

    workspace/     written by that program
    answers.json   what it answered there
    surface.txt    its commands, flags, routes and fields, a fact on each line
    openapi.json   and commands.md: what those facts were drawn from

`make record-release` records the version that CMakeLists.txt names. Whatever a release newly
stores belongs in `furnish`, with a question about it.
"""

import json
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import write_commands

from harness.program import ROOT, Answer, Varve
from harness.server import Caller, Server
from harness.sources.site import Site

FIXTURES = ROOT / "tests/fixtures"

ORDERS = "id,shop,amount,placed,card\n1,a,10.50,2025-01-05T10:00:00Z,4000-1\n2,b,7.25,,4000-2\n"

EVERY_TYPE = {
    "text": "Größe",
    "int16": -32768,
    "int32": 2147483647,
    "int64": 9007199254740993,
    "float32": 0.5,
    "float64": 0.1,
    "decimal(38,10)": "1234567890123456789012345678.0123456789",
    "bool": True,
    "date": "2024-02-29",
    "time": "23:59:59.999999",
    "timestamp": "2025-01-05T10:00:00.000001Z",
    "list<int64>": [1, None],
    "binary": "AAE=",
    "json": {"a": [1]},
}

# Outside the workspace, for a feed and a source to read.
OUTSIDE = {
    "inbox/monday.csv": "id,note\n1,first\n",
    "lake/towns.csv": "town,people\nLeeds,812\nYork,203\n",
    **{f"lake/visits/day={day}/a.csv": f"town,fee\nYork,{day}.50\n" for day in (1, 2, 3)},
}

# These follow the clock or the machine, or grow with each release.
UNSETTLED = {"age_seconds", "location", "permissions", "last_used_at"}

QUESTIONS: list[tuple[str, str, Answer]] = [
    *[("owner", f"{kind}.list", {}) for kind in ("datasets", "users", "groups", "collections")],
    *[("owner", f"{kind}.list", {}) for kind in ("models", "grants", "proposals")],
    *[
        ("owner", operation, {"name": "orders"})
        for operation in ("datasets.show", "versions.list", "policies.list", "metadata.history")
    ],
    *[
        ("owner", "query.run", {"sql": "FROM orders ORDER BY id", "at": {"orders": v}})
        for v in "123"
    ],
    *[("owner", "query.run", {"sql": f"FROM {name} ORDER BY ALL"}) for name in ("large", "spend")],
    ("owner", "query.run", {"sql": "SELECT shops.town, _extra FROM orders ORDER BY id"}),
    ("owner", "versions.diff", {"name": "orders", "from": "opening"}),
    ("owner", "metrics.ask", {"name": "revenue"}),
    ("owner", "grants.list", {"dataset": "orders"}),
    *[("owner", f"{kind}.list", {}) for kind in ("roles", "connections", "sources", "tag_masks")],
    *[("owner", "query.run", {"sql": "FROM stock ORDER BY id", "at": {"stock": v}}) for v in "123"],
    *[
        ("owner", "query.run", {"sql": f"FROM {name} ORDER BY ALL"})
        for name in ("notes", "sold_at")
    ],
    ("owner", "query.run", {"sql": "FROM every_type"}),
    ("owner", "datasets.list", {"trash": True}),
    ("owner", "objects.list", {"name": "papers"}),
    ("owner", "lineage.show", {"name": "spend"}),
    ("owner", "feeds.show", {"name": "notes"}),
    ("owner", "dead_letters.list", {"name": "clicks"}),
    ("owner", "webhooks.list", {"name": "papers"}),
    ("owner", "outbound.show", {}),
    ("owner", "resources.list", {"name": "lake"}),
    ("owner", "resources.show", {"name": "lake", "path": "visits"}),
    ("owner", "virtual_folders.list", {"name": "lake"}),
    ("owner", "tagged.list", {"name": "lake"}),
    ("owner", "linked.show", {"name": "all_visits"}),
    ("owner", "data_objects.show", {"name": "trade"}),
    ("analyst", "datasets.list", {}),
    ("analyst", "query.run", {"sql": "FROM orders ORDER BY id"}),
]


def write_outside(varve: Varve) -> None:
    for name, content in OUTSIDE.items():
        varve.write(name, content)


def furnish(server: Server, site: Site) -> None:
    """Through a server, so that no login name of this machine is recorded."""
    _furnish_models(server)
    _furnish_tables(server.owner)
    _furnish_feeds(server, site)
    _furnish_sources(server)
    _keep_the_trash(server.varve)


def _furnish_models(server: Server) -> None:
    owner = server.owner
    owner("collections.create", name="Sales")
    owner.load("shops", "shop,town\na,Leeds\nb,York\n", key=["shop"])
    owner.load("orders", ORDERS, key=["id"], collection="Sales", idempotency_key="first")
    owner("versions.name", name="orders", version_name="opening")
    owner("proposals.alter", name="orders", relationship=["shop=shops"], check=["unique:card"])
    owner("rows.load", name="orders", rows=[{"id": 3, "shop": "a", "amount": 99, "gift": True}])
    owner("datasets.edit", sql="UPDATE orders SET amount = 11 WHERE id = 1")
    owner("metadata.update", name="orders", description="What was sold.", tags=["finance"])
    owner("proposals.alter", name="shops", add=["region=text"], wait=True)
    owner("views.save", name="large", sql="FROM orders WHERE amount > 10", at={"orders": "2"})
    owner("metrics.propose", name="revenue", dataset="orders", expression="sum(amount)")
    owner(
        "derived.create", name="spend", sql="SELECT shop, sum(amount) total FROM orders GROUP BY 1"
    )
    server.add_user("analyst")
    owner("groups.create", name="north", members=["analyst"])
    owner("grants.set", role="viewer", group="north", dataset="orders")
    rules = {"hide": ["placed"], "mask": {"card": "hash"}, "filter": "shop = 'a'"}
    owner("policies.set", name="orders", user="analyst", **rules)
    owner("roles.set", name="steward", permissions=["describe"])
    owner("entities.save", name="sale", dataset="orders", properties=["id", "amount"])
    owner("entities.save", name="branch", dataset="shops", display="town")
    owner("entities.link", name="sold_at", to="branch", from_columns=["shop"], **{"from": "sale"})


def _furnish_tables(owner: Caller) -> None:
    """`stock` gets deletion vectors, and a checkpoint."""
    owner.load("stock", "id,left\n" + "".join(f"{i},{i}\n" for i in range(40)), key=["id"])
    owner("proposals.alter", name="stock", deletion_vectors=True)
    for i in range(10):
        owner("datasets.edit", sql=f"DELETE FROM stock WHERE id = {i}")

    columns = [{"name": f"c{i}", "type": name} for i, name in enumerate(EVERY_TYPE)]
    owner("datasets.create", name="every_type", structure={"columns": columns})
    row = {f"c{i}": value for i, value in enumerate(EVERY_TYPE.values())}
    owner("rows.load", name="every_type", rows=[row])

    owner("datasets.create", name="papers", kind="object")
    owner("datasets.load", name="papers", files=[owner.upload("terms.txt", "Pay on time.\n")])
    owner.load("members", "id\n1\n2\n")
    owner("datasets.erase", name="members", where="id = 2", yes=True)
    owner.load("scrap", "id\n1\n")
    owner("datasets.trash", name="scrap")


def _furnish_feeds(server: Server, site: Site) -> None:
    owner = server.owner
    inbox = str(server.varve.folder / "inbox")
    owner("connections.add", name="inbox", address=inbox, secrets={"token": "sealed"})
    owner("feeds.set", name="notes", key=["id"], **{"from": "inbox"})
    owner("feeds.sync", name="notes")

    owner("datasets.create", name="clicks", structure={"columns": [{"name": "n", "type": "int16"}]})
    owner("events.lines", name="clicks", content='{"n": 1}\n{"n": 70000}\n')
    owner("outbound.set", allowed=["127.0.0.1"])
    # `papers` gets no more versions, so nothing is ever sent.
    owner("webhooks.add", name="papers", url=site.url)


def _furnish_sources(server: Server) -> None:
    owner = server.owner
    owner("connections.add", name="share", address=str(server.varve.folder / "lake"))
    owner("sources.add", name="lake", location="share")
    owner("sources.scan", name="lake")
    owner("virtual_folders.set", name="daily", source="lake", include=["visits"])
    owner("linked.create", name="all_visits", pattern=["lake/visits/**"], rename={"fee": "paid"})
    owner("tags.define", tag="money")
    owner("tagged.add", name="lake", tag="money", path="visits", field="fee")
    owner("tag_masks.set", tag="money", group="north", mask="null")
    members = ["v=lake/visits", "t=lake/towns.csv"]
    owner("data_objects.set", name="trade", members=members, join=["v.town=t.town"])


def _keep_the_trash(varve: Varve) -> None:
    """Its days would run out, and the fixture has to give the same answers for years."""
    far_off = datetime(2999, 1, 1, tzinfo=UTC).timestamp()
    with varve.sqlite_catalog() as catalog:
        catalog.execute("UPDATE names SET purge_at = ? WHERE purge_at > 0", [int(far_off) * 10**6])


def settled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: settled(item) for key, item in value.items() if key not in UNSETTLED}
    return list(map(settled, value)) if isinstance(value, list) else value


def surface(server: Server) -> set[str]:
    """A fact that ends in " needed" is a demand. Any other is a promise."""
    return {*_command_facts(server.varve), *_route_facts(server)}


def _command_facts(varve: Varve) -> Iterator[str]:
    yield from (f"varve {entry.usage}" for entry in write_commands.read_help(varve.help)["OPTIONS"])
    for command in write_commands.all_commands(varve.help):
        found = write_commands.read_help(varve.help, *command.usage.split())
        start = f"varve {command.usage}"
        yield start
        parts = [(f"argument {n}", e.usage) for n, e in enumerate(found["ARGUMENTS"], 1)]
        parts += [
            (flag, entry.usage)
            for entry in found["OPTIONS"]
            for flag in re.findall(r"(?<![\w-])--?[a-z][a-z-]*", entry.usage)
        ]
        for part, usage in parts:
            yield f"{start}/{part}"
            if "REQUIRED" in usage:
                yield f"{start}/{part} needed"


def _route_facts(server: Server) -> Iterator[str]:
    def facts(at: str, schema: Answer, demand: str) -> Iterator[str]:
        if "$ref" in schema:
            schema = server.document["components"]["schemas"][schema["$ref"].split("/")[-1]]
        yield at
        if "type" in schema:
            yield f"{at} is {schema['type']}"
        yield from (f"{at} may be {choice}" for choice in schema.get("enum", []))
        yield from (f"{at}/{name} {demand}" for name in schema.get("required", []))
        for name, part in schema.get("properties", {}).items():
            yield from facts(f"{at}/{name}", part, demand)
        for items in ("items", "additionalProperties"):
            if isinstance(schema.get(items), dict):
                yield from facts(f"{at}/*", schema[items], demand)

    for name, operation in server.operations.items():
        yield name
        yield f"{name} is {operation.method} {operation.path}"
        for parameter in operation.spec.get("parameters", []):
            at = f"{name}/{parameter['name']} in {parameter['in']}"
            yield from facts(at, parameter["schema"], "needed")
            if parameter.get("required"):
                yield f"{at} needed"
        bodies = {"request": operation.spec.get("requestBody", {}), **operation.spec["responses"]}
        for label, body in bodies.items():
            for media, content in body.get("content", {}).items():
                demand = "needed" if label == "request" else "always"
                yield from facts(f"{name} {label} {media}", content["schema"], demand)


def record(root: Path, folder: Path, preset: int = 6) -> Path:
    """Works under `root`, and leaves the fixture in `folder`."""
    varve = Varve(root)
    write_outside(varve)
    with Site() as site, Server(varve, "--source-roots", varve.folder) as server:
        furnish(server, site)
        people = {who: server.sign_in(who) for who in ("owner", "analyst")}
        answers = [
            [who, operation, fields, settled(people[who](operation, **fields))]
            for who, operation, fields in QUESTIONS
        ]
        (root / "answers.json").write_text(json.dumps(answers, indent=1))
        (root / "surface.txt").write_text("".join(f"{fact}\n" for fact in sorted(surface(server))))
        (root / "openapi.json").write_text(json.dumps(server.document, indent=1))
    shutil.rmtree(varve.folder / "inbox")
    (root / "commands.md").write_text(write_commands.PAGE.read_text())

    def unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    file = folder / f"release-{varve.run('--version').stdout.split()[1]}.tar.xz"
    with tarfile.open(file, "x:xz", preset=preset) as archive:
        for name in ("workspace", "answers.json", "surface.txt", "openapi.json", "commands.md"):
            archive.add(root / name, name, filter=unowned)
    return file


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(record(Path(folder), FIXTURES))
