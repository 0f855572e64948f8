"""Data policies hold in every read. Whatever they withhold has a marker in it."""

import hashlib
import io
import json
import re
from collections.abc import Iterator

import httpx
import pyarrow.ipc
import pyarrow.parquet
import pytest

from harness.program import Answer, Varve
from harness.server import Caller, Server

MARKER = "zq9x"

# `secret` is hidden, `phone`, `email` and `salary` are masked, and only the north is shown.
HEADER = "id,region,secret,phone,email,salary,note,shop\n"
ROWS = [
    "1,north,zq9x-secret-1,zq9x-555-0101,zq9x-a@example.org,987001,plain,a\n",
    "2,north,zq9x-secret-2,zq9x-555-0102,zq9x-a@example.org,987002,plain,b\n",
    "3,zq9x-south,zq9x-secret-3,zq9x-555-0103,zq9x-b@example.org,987003,zq9x-note,zq9x-shop\n",
]
RULES = {
    "hide": ["secret"],
    "mask": {"phone": "partial", "email": "hash", "salary": "null"},
    "filter": "region = $region",
}
MODELS = ["everyone", "pinned", "copy", "copy_of_copy", "last", "seen", "person", "made_by"]
FAILING = ["note::JSON IS NOT NULL", "json_type(note) = 'x'", "note::INTEGER > 0", "error(note)"]
PROBES = [
    "FROM people",
    "SELECT people FROM people",
    "SELECT _extra FROM people",
    "SELECT secret FROM people",
    "SELECT secre FROM people",
    "SELECT later FROM people",
    "SELECT COLUMNS(c -> true) FROM people",
    "SELECT stats(note), stats(salary) FROM people",
    "SELECT filename, file_row_number FROM people",
    *[f"FROM {name}" for name in MODELS],
    "SELECT people.note, people.phone FROM visits",
    "SELECT people.secret FROM visits",
    "SELECT error(people.note) FROM visits WHERE id = 2",
    "FROM pinned WHERE id = 3 AND note::JSON IS NOT NULL",
    "EXPLAIN FROM people WHERE note > 'z'",
    "FROM (SUMMARIZE people)",
    "FROM (DESCRIBE people)",
    "WITH people AS (FROM people) FROM people",
    "SELECT max(note), max(region), max(salary), max(phone) FROM people",
    "SELECT error(phone) FROM people",
    "FROM people a JOIN people b ON a.note::JSON = b.note::JSON",
    "FROM shops WHERE shop IN (SELECT error(shop) FROM people WHERE id = 3)",
    *[f"FROM people WHERE id = 3 AND {condition}" for condition in FAILING],
]


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(Varve(tmp_path_factory.mktemp("policies"))) as server:
        owner = server.owner
        owner.load("shops", "shop\na\nb\n", key=["shop"])
        owner.load("people", HEADER + "".join(ROWS), key=["id"])
        owner("proposals.alter", name="people", relationship=["shop=shops"])
        owner("proposals.alter", name="people", check=["one_of:region=north,zq9x-south"])
        server.analyst = server.add_user("analyst", "admin")
        owner("users.update", name="analyst", attribute={"region": "north"})
        owner("policies.set", name="people", user="analyst", **RULES)

        def push(rows: list[Answer], **fields) -> None:
            lines = "\n".join(map(json.dumps, rows))
            options = {"file_name": "zq9x.jsonl", "mode": "upsert", **fields}
            owner("datasets.push", name="people", content=lines, **options)

        first = {"id": 1, "region": "north", "shop": "a"}
        push([first | {"stray": "zq9x-extra", "secret": "zq9x-2"}], idempotency_key="zq9x-key")
        push([first | {"later": "zq9x-later"}], add_columns=True)
        owner("datasets.edit", sql="UPDATE people SET region = 'zq9x-south' WHERE id = 2")
        owner("datasets.edit", sql="UPDATE people SET note = 'zq9x-moved' WHERE id = 2")
        owner.refused(
            "datasets.load",
            name="people",
            rejects="bad.csv",
            mode="upsert",
            allow_missing=True,
            files=[owner.upload("zq9x.csv", "id\nzq9x-rejected\n")],
        )
        owner("proposals.alter", name="people", check=["not_blank:region"], wait=True)
        owner("query.run", sql="FROM people WHERE note = 'zq9x-note'")
        owner("datasets.export", name="people", file="people.csv")

        owner.load("visits", "id,person\n1,1\n2,3\n", key=["id"])
        owner("proposals.alter", name="visits", relationship=["person=people"])
        owner("views.save", name="everyone", sql="FROM people WHERE note IS DISTINCT FROM 'zq9x'")
        owner("views.save", name="pinned", sql="FROM people", at={"people": "1"})
        owner("derived.create", name="copy", sql="FROM everyone")
        owner("derived.create", name="copy_of_copy", sql="FROM copy")
        owner(
            "metrics.propose",
            name="last",
            dataset="people",
            expression="max(note)",
            filter="region <> 'zq9x'",
        )
        owner("metrics.propose", name="seen", dataset="visits", expression="max(people.secret)")
        owner("entities.save", name="person", dataset="people", display="note")
        owner("entities.save", name="visit", dataset="visits")
        owner(
            "entities.link",
            name="made_by",
            from_columns=["person"],
            **{"from": "visit", "to": "person"},
        )

        # A feed's settings and its error can quote the source, and a dead letter is a row.
        owner("feeds.set", name="people", null=["zq9x"], **{"from": f"{server.url}/healthz/zq9x"})
        owner.refused("feeds.sync", name="people")
        owner("feeds.pause", name="people")
        assert owner("events.lines", name="people", content='{"id": "zq9x"}')["dead_letters"]
        owner("webhooks.add", name="people", url=server.url, events=["out_of_date"])
        yield server


def text_of(caller: Caller, response: httpx.Response) -> str:
    """All that a response leads to: a job's end, and any file that it made."""
    if response.content.startswith(b"\xff\xff\xff\xff"):
        return str(pyarrow.ipc.open_stream(response.content).read_all().to_pylist())
    if response.content.startswith(b"PAR1"):
        return str(pyarrow.parquet.read_table(io.BytesIO(response.content)).to_pylist())
    text = response.text + str(response.headers)
    if response.headers["content-type"].startswith("application/json"):
        answer = response.json()
        if response.status_code == 202:
            job = caller.finished(answer)
            text, answer = text + json.dumps(job), job.get("answer", job)
        if export := answer.get("export") or answer.get("error", {}).get("id"):
            text += text_of(caller, caller.send("exports.download", id=export))
    return text


def requests(server: Server, caller: Caller) -> Iterator[tuple[str, Answer]]:
    """Each operation that changes nothing, with every field that could widen what it tells."""
    people = {"name": "people"}
    upload = {"files": [caller.upload("a.csv", "id,region\n3,north\n")]}
    for version in map(str, range(1, 6)):
        for operation in ("datasets.show", "rows.preview", "datasets.profile"):
            yield operation, people | {"at": version}
        yield "datasets.export", people | {"at": version, "file": "a.parquet"}
        yield "versions.diff", people | {"from": "0", "to": version, "output": "a.csv"}
        yield "versions.diff", people | {"from": version}
        yield "versions.diff", people | {"from": "5", "to": version}
        yield "query.run", {"sql": "FROM people", "at": {"people": version}}
        yield "metadata.show", people | {"structure_version": version}
    for sql in PROBES:
        yield "query.run", {"sql": sql}
        yield (
            "datasets.edit",
            {"sql": f"INSERT INTO shops SELECT NULL FROM ({sql})", "rejects": "a.csv"},
        )
    for format in ("csv", "jsonl", "arrow"):
        yield "query.run", {"sql": "FROM people", "format": format}
        yield (
            "exports.create",
            {"sql": "FROM people", "file": "a.out", "format": format.replace("arrow", "parquet")},
        )
    for condition in [*FAILING, "secret > ''", "salary > 0"]:
        yield "rows.preview", people | {"where": condition}
    yield "rows.preview", people | {"sort": ["secre"]}
    for key in "123":
        yield "rows.follow", people | {"key": [key]}
        yield "rows.blame", people | {"key": [key]}
    yield "files.inspect", upload | {"against": "people", "allow_missing": True}
    yield "datasets.push", people | {"content": "id\n3\n", "dry_run": True, "allow_missing": True}
    yield "datasets.push", {"name": "shops", "content": "shop\nc\n", "dry_run": True}
    yield "versions.restore", people | {"version": "1", "dry_run": True}
    yield "datasets.fill", people | {"rows": 3, "preview": True, "mode": "append"}
    yield "proposals.alter", people | {"check": ["unique:email"], "dry_run": True}
    yield "proposals.alter", {"name": "shops", "relationship": ["shop=people"], "dry_run": True}
    yield "keys.try", people | {"columns": ["email"]}
    yield "proposals.list", {}
    for name in MODELS:
        for operation in (
            "models.show",
            "lineage.show",
            "rows.preview",
            "metrics.ask",
            "proposals.list",
        ):
            yield operation, {"name": name}
        yield "datasets.export", {"name": name, "file": "a.csv"}
        yield "results.save", {"name": "kept", "sql": f"SELECT error(t::TEXT) FROM {name} t"}
    yield "derived.create", {"name": "another", "sql": "SELECT error(secret) FROM people"}
    yield "derived.rebuild", {"name": "copy"}
    yield "metrics.ask", {"name": "last", "by": ["region", "phone"]}
    yield "entities.instances", {"name": "person"}
    yield "entities.follow", {"name": "made_by", "key": ["2"]}
    yield "entities.save", {"name": "twins", "dataset": "people", "key": ["email"]}
    yield "search.run", {"words": ["people"]}
    # test_suggestions.py shows what a model is sent.
    yield "suggestions.labels", people
    yield "suggestions.names", {"columns": ["id"]}
    yield "suggestions.sql", {"question": "Who?"}
    # Sources are in test_sources_served.py.
    yield "data_objects.suggest", {"members": ["people", "visits"]}
    yield "findings.export", {"file": "a.csv", "listing": "versions.list", "name": "people"}
    yield "datasets.verify", people
    for job in server.owner("jobs.list")["jobs"]:
        yield "jobs.show", {"id": job["id"]}
    for export in server.owner("exports.list")["exports"]:
        yield "exports.download", {"id": export["id"]}
    for name, operation in server.operations.items():
        needed = {p["name"] for p in operation.spec.get("parameters", []) if p.get("required")}
        if operation.method == "GET" and needed <= {"name"}:
            takes_name = any(p["name"] == "name" for p in operation.spec.get("parameters", []))
            yield name, people if takes_name else {}


def leaks(text: str) -> bool:
    return bool(re.search(rf"{MARKER}|(?<![\w.-])98700\d\b", text))


def test_no_answer_or_error_holds_a_marker(server: Server) -> None:
    asked = list(requests(server, server.analyst))
    # The owner goes first, so that the caches hold what must not come out of them.
    owners = [text_of(server.owner, server.owner.send(name, **fields)) for name, fields in asked]
    assert sum(map(leaks, owners)) > len(asked) / 3
    for name, fields in asked:
        response = server.analyst.send(name, **fields)
        text = text_of(server.analyst, response)
        assert response.status_code < 500, response.text
        assert not leaks(text), f"{name} {fields}: {text}"


def test_every_other_operation_is_refused_or_tells_nothing(server: Server) -> None:
    """With test_permissions.py, which shows that each write is refused under a policy."""
    asked = {name for name, _ in requests(server, server.analyst)}
    reads = {
        name
        for name, operation in server.operations.items()
        if operation.method == "GET" or "only_reads" in operation.manners
    }
    assert reads - asked == {"links.show", "invitations.show", "objects.get", "columns.check"}


def test_it_shows_what_is_left(server: Server) -> None:
    answer = server.analyst("query.run", sql="FROM people", at={"people": "1"})
    names = [column["name"] for column in answer["columns"]]
    first, second = (dict(zip(names, row, strict=True)) for row in answer["rows"])
    assert first["email"] == second["email"] != hashlib.sha256(b"zq9x-a@example.org").hexdigest()
    del first["email"]
    assert first == {
        "id": 1,
        "region": "north",
        "phone": "****0101",
        "salary": None,
        "note": "plain",
        "shop": "a",
    }

    shown = server.analyst("datasets.show", name="people")
    assert (shown["rows"], shown["location"], shown["restricted"]) == (1, "", True)
    assert server.analyst("datasets.profile", name="people")["rows"] == 1
    assert server.analyst("query.run", sql="FROM people WHERE phone LIKE '%555%'")["rows"] == []
    changes = [
        v["change"] for v in server.analyst("rows.follow", name="people", key=["2"])["versions"]
    ]
    assert changes == ["removed", "unchanged", "unchanged", "added"]
    assert server.analyst("versions.diff", name="people")["changes"] == []


def test_a_hidden_column_is_not_found_or_named(server: Server) -> None:
    assert {"people", "person"} <= {
        h["name"] for h in server.owner("search.run", words=["secret"])["hits"]
    }
    assert server.analyst("search.run", words=["secret"])["matches"] == 0
    assert "secret" not in server.analyst.send("models.list").text
    assert (
        server.analyst("datasets.show", name="people")["structure"]["columns"][2]["type"] == "text"
    )


def test_an_admin_looks_as_another_user(server: Server) -> None:
    for operation, fields in [
        ("query.run", {"sql": "FROM people"}),
        ("rows.preview", {"name": "people"}),
    ]:
        theirs = server.analyst(operation, **fields)["rows"]
        assert server.owner(operation, as_user="analyst", **fields)["rows"] == theirs
    assert (
        server.owner("audit.list", operation="rows.preview")["entries"][0]["details"]["as_user"]
        == "analyst"
    )


@pytest.fixture
def team(varve: Varve) -> Iterator[Server]:
    with Server(varve) as server:
        server.owner.load("t", "id,team,a,b\n1,red,x,y\n2,blue,x,y\n3,analyst,x,y\n", key=["id"])
        server.analyst = server.add_user("analyst")
        server.owner("groups.create", name="red", members=["analyst"])
        yield server


def seen(server: Server) -> tuple[list[str], list[list]]:
    answer = server.analyst("query.run", sql="FROM t ORDER BY id")
    return [column["name"] for column in answer["columns"]], answer["rows"]


def test_where_several_apply_all_do(team: Server) -> None:
    either = "team = $user OR list_contains($groups, team)"
    team.owner(
        "grants.set", role="viewer", group="red", dataset="t", filter=either, mask={"a": "hash"}
    )
    assert [row[0] for row in seen(team)[1]] == [1, 3]
    team.owner(
        "policies.set", name="t", user="analyst", filter="id < 3", mask={"a": "partial"}, hide=["b"]
    )
    assert seen(team) == (["id", "team", "a"], [[1, "red", None]])
    team.owner("policies.set", name="t", user="analyst", filter="team = $unset")
    assert seen(team)[1] == []


def test_a_grant_whose_policy_is_refused_is_not_made(team: Server) -> None:
    grant = {"role": "viewer", "user": "analyst", "dataset": "t"}
    assert team.owner.refused("grants.set", filter="tem = 1", **grant)["code"] == "unknown_column"
    team.analyst.refused("datasets.show", name="t", status=404)


def test_a_later_column_stays_hidden_until_it_is_shown(team: Server) -> None:
    team.owner("grants.set", role="viewer", user="analyst", dataset="t", hide=["a"])
    team.owner("proposals.alter", name="t", drop=["b"])
    team.owner("proposals.alter", name="t", add=["b", "c"])
    assert seen(team)[0] == ["id", "team"]
    restated = team.owner("policies.set", name="t", user="analyst", mask={"a": "null"})
    assert restated["policies"][0]["later"] == ["b", "c"]
    team.owner("policies.reveal", name="t", user="analyst", columns=["c"])
    assert seen(team)[0] == ["id", "team", "a", "c"]


def test_a_hash_cannot_be_matched_with_guesses_in_another_dataset(team: Server) -> None:
    team.owner.load("guesses", "a\nx\n")
    for name in ("t", "guesses"):
        team.owner("grants.set", role="viewer", user="analyst", dataset=name, mask={"a": "hash"})
    assert team.analyst("query.run", sql="FROM t JOIN guesses USING (a)")["rows"] == []
    assert team.analyst("versions.list", name="t")["versions"][0]["added"] == 0


def test_a_policy_is_not_stepped_around_by_sharing_its_collection(team: Server) -> None:
    team.owner("collections.create", name="Mine")
    team.owner("datasets.move", name="t", to="Mine")
    team.owner("grants.set", role="owner", user="analyst", collection="Mine")
    team.owner("policies.set", name="t", user="analyst", hide=["a"])
    team.analyst.refused("grants.set", role="viewer", group="red", collection="Mine", status=403)


@pytest.mark.release_only
def test_a_condition_is_bound_under_the_caps_of_a_query(varve: Varve) -> None:
    with Server(varve, "--query-memory-mb", 256) as server:
        server.owner.load("t", "id\n1\n")
        greedy = "len(repeat('x', 1000000000)) > id"
        assert (
            server.owner.refused("rows.preview", name="t", where=greedy)["code"]
            == "query_too_large"
        )


def test_a_filter_fails_closed(team: Server) -> None:
    team.owner("rows.load", name="t", rows=[{"id": 4, "level": 1}], add_columns=True)
    team.owner("grants.set", role="viewer", user="analyst", dataset="t", filter="level IS NULL")
    assert team.analyst.refused("rows.preview", name="t", at="1")["code"] == "policy_unusable"
    assert (
        team.owner.refused("proposals.alter", name="t", drop=["level"])["code"] == "change_refused"
    )


def test_a_row_is_not_found_by_a_masked_key(team: Server) -> None:
    team.owner("grants.set", role="viewer", user="analyst", dataset="t", mask={"id": "hash"})
    assert team.analyst.refused("rows.follow", name="t", key=["1"])["code"] == "under_policy"
    team.owner("datasets.edit", sql="UPDATE t SET a = 'z' WHERE id = 1")
    assert team.analyst("versions.diff", name="t")["updated"] == 1


def test_policies_that_leave_no_column_leave_no_answer(team: Server) -> None:
    team.owner("grants.set", role="viewer", user="analyst", dataset="t", hide=["id", "team"])
    team.owner("policies.set", name="t", group="red", hide=["a", "b"])
    for operation in ("rows.preview", "versions.diff"):
        assert team.analyst.refused(operation, name="t")["code"] == "policy_unusable"


def test_an_export_is_withheld_once_a_policy_has_come(team: Server) -> None:
    team.owner("grants.set", role="viewer", user="analyst", dataset="t")
    export = team.analyst("exports.create", sql="FROM t", file="t.csv")["export"]
    assert team.analyst.send("exports.download", id=export).text.count("\n") == 4
    team.owner("policies.set", name="t", group="red", hide=["a"])
    team.analyst.refused("exports.download", id=export, status=403)


def test_a_relationship_does_not_name_what_is_not_seen(team: Server) -> None:
    team.owner.load("zq9x", "team\nred\n", key=["team"])
    team.owner("proposals.alter", name="t", relationship=["team=zq9x"])
    team.owner.load("zq9x_child", "t\n1\n")
    team.owner("proposals.alter", name="zq9x_child", relationship=["t=t"])
    team.owner("grants.set", role="owner", user="analyst", dataset="t")
    structure = team.analyst("datasets.show", name="t")["structure"]
    structure["refresh"] = "daily"
    for operation, fields in [
        ("proposals.propose", {"structure": structure}),
        ("proposals.list", {}),
        ("metadata.history", {}),
        ("datasets.dependents", {}),
        ("rows.load", {"rows": [{"id": 9}]}),
        ("datasets.fill", {"rows": 1, "mode": "append"}),
        ("datasets.trash", {}),
    ]:
        response = team.analyst.send(operation, name="t", **fields)
        assert response.status_code < 500, response.text
        assert MARKER not in response.text, operation
    kept = team.owner("datasets.show", name="t")["structure"]
    assert (kept["refresh"], len(kept["relationships"])) == ("daily", 1)
