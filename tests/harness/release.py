"""What a release leaves for every later one to honour, in tests/fixtures/release-VERSION.tar.xz.

    workspace/     written by that program
    answers.json   what it answered there
    surface.txt    its commands, flags, routes and fields, a fact on each line

To record one: `VARVE_PROGRAM=THE_RELEASE PYTHONPATH=tests:scripts python -m harness.release`.
"""

import json
import re
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import write_commands

from harness.program import ROOT, Answer, Varve
from harness.server import Server

FIXTURES = ROOT / "tests/fixtures"

ORDERS = "id,shop,amount,placed,card\n1,a,10.50,2025-01-05T10:00:00Z,4000-1\n2,b,7.25,,4000-2\n"

# These follow the clock or the machine, or grow with each release.
UNSETTLED = {"age_seconds", "location", "permissions"}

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
    ("analyst", "datasets.list", {}),
    ("analyst", "query.run", {"sql": "FROM orders ORDER BY id"}),
]


def furnish(server: Server) -> None:
    """Through a server, so that no login name or path of this machine is recorded."""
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


def record(root: Path) -> Path:
    varve = Varve(root)
    with Server(varve) as server:
        furnish(server)
        people = {who: server.sign_in(who) for who in ("owner", "analyst")}
        answers = [
            [who, operation, fields, settled(people[who](operation, **fields))]
            for who, operation, fields in QUESTIONS
        ]
        (root / "answers.json").write_text(json.dumps(answers, indent=1))
        (root / "surface.txt").write_text("".join(f"{fact}\n" for fact in sorted(surface(server))))

    def unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    file = FIXTURES / f"release-{varve.run('--version').stdout.split()[1]}.tar.xz"
    with tarfile.open(file, "x:xz") as archive:
        for name in ("workspace", "answers.json", "surface.txt"):
            archive.add(root / name, name, filter=unowned)
    return file


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(record(Path(folder)))
