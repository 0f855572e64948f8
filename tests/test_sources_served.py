"""Sources on a server: roots, grants, jobs, exports, and policies, whose secrets have a marker."""

import json
from collections.abc import Iterator

import pytest

from harness.lake import by_field, by_path
from harness.program import Answer, Varve
from harness.server import Caller, Server, wait_until
from test_policies import leaks, text_of

HEADER = "id,secret,email,note\n"
FILES = {
    "people/region=north/a.csv": HEADER + "1,zq9x-1,zq9x-a@example.org,plain\n",
    "people/region=north/b.csv": HEADER + "2,zq9x-2,zq9x-b@example.org,plain\n",
    "people/region=zq9x-south/a.csv": HEADER + "3,zq9x-3,zq9x-c@example.org,zq9x-note\n",
    "people/region=zq9x-south/odd.csv": "other\nzq9x-odd\n",
    "people/ragged.csv": HEADER + "4,a,b,c\nzq9x-ragged,a,b,c,d\n5,a,b,c\n",
    "open/visits.csv": "visit,person_id\n1,1\n2,3\n",
}
PLACES = [
    *[(folder, path) for folder in ("lake", "staff", "overlap") for path in ("", "people")],
    ("lake", "people/region=north/a.csv"),
    ("overlap", "people/ragged.csv"),
    ("whole", ""),
    ("whole", "overlap/people/region=north/a.csv"),
    ("seen", ""),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """The analyst is an admin, under a policy on one virtual folder and under one on a tag."""
    varve = Varve(tmp_path_factory.mktemp("sources"))
    for path, content in FILES.items():
        varve.write(f"roots/lake/{path}", content)
    flags = ["--source-roots", varve.folder / "roots", "--exports-folder", varve.folder / "out"]
    with Server(varve, *flags) as server:
        owner = server.owner
        owner("sources.add", name="lake", location=str(varve.folder / "roots/lake"))
        owner("sources.scan", name="lake")
        owner("virtual_folders.set", name="staff", source="lake", include=["people"])
        owner("virtual_folders.set", name="overlap", source="lake")
        owner(
            "linked.create", name="whole", pattern=["overlap/people/**"], rename={"secret": "shown"}
        )
        members = ["lake/open/visits.csv", "p=whole"]
        owner("data_objects.set", name="seen", members=members, join=["visits.person_id=p.id"])
        owner("derived.create", name="copy", sql="FROM seen")
        server.analyst = server.add_user("analyst", "admin")
        owner("tagged.add", name="lake", tag="email", path="people", field="email")
        owner("tag_masks.set", tag="email", user="analyst", mask="hash")
        owner(
            "policies.set", name="staff", user="analyst", hide=["secret"], filter="region = 'north'"
        )
        yield server


def requests(server: Server) -> Iterator[tuple[str, Answer]]:
    for name, path in PLACES:
        place, address = {"name": name, "path": path}, f"{name}/{path}".rstrip("/")
        for operation in ("list", "show", "rows", "refresh"):
            yield f"resources.{operation}", place
        yield "resources.list", place | {"members": True}
        yield "tagged.list", place
        yield "query.run", {"sql": f'SELECT error(t::TEXT) FROM "{address}" t'}
        yield "query.run", {"sql": f'FROM "{address}" WHERE id = 3 AND error(note)'}
        yield "exports.create", {"sql": f'FROM "{address}"', "file": "a.csv"}
        yield "data_objects.suggest", {"members": [address, "lake/open"]}
        findings = {"file": "a.csv", "listing": "resources.list", "name": name}
        yield "findings.export", findings | {"with": {"path": path, "members": "true"}}
    for name in ("lake", "staff", "whole", "seen"):
        for operation in ("sources.show", "linked.show", "lineage.show", "resources.search"):
            yield operation, {"name": name}
    yield "data_objects.show", {"name": "seen"}
    yield "data_objects.profile", {"name": "seen"}
    yield "sources.scan", {"name": "lake"}
    yield "resources.search", {"troubled": True}
    yield "search.run", {"words": ["people"]}
    yield "query.run", {"sql": "FROM copy"}
    yield "derived.create", {"name": "another", "sql": 'SELECT error(secret) FROM "lake/people"'}
    for job in server.owner("jobs.list")["jobs"]:
        yield "jobs.show", {"id": job["id"]}


def test_no_answer_or_error_holds_a_marker(server: Server) -> None:
    asked = list(requests(server))
    owners = [text_of(server.owner, server.owner.send(name, **fields)) for name, fields in asked]
    assert sum(map(leaks, owners)) > len(asked) / 4
    for name, fields in asked:
        response = server.analyst.send(name, **fields)
        text = text_of(server.analyst, response)
        assert response.status_code < 500, response.text
        assert not leaks(text), f"{name} {fields}: {text}"


def test_it_shows_what_is_left(server: Server) -> None:
    analyst = server.analyst
    for table in ('"lake/people"', '"overlap/people"', "whole"):
        answer = analyst("query.run", sql=f"FROM {table}")
        assert [column["name"] for column in answer["columns"]] == ["id", "email", "note", "region"]
        assert [row[0] for row in answer["rows"]] == [1, 2]
    assert analyst("data_objects.profile", name="seen")["records"] == 1
    shown = analyst("resources.show", name="lake", path="people")
    assert (shown["fields"], "records" in shown, by_field(shown)["id"]["samples"]) == (4, False, [])
    assert analyst("resources.show", name="lake", path="open/visits.csv")["records"] == 2
    assert analyst("resources.search", words=["secret"])["resources"] == []
    assert "whole" in [
        it["name"] for it in analyst("datasets.dependents", name="overlap")["dependents"]
    ]
    analyst("resources.load", name="mine", **{"from": "whole"})
    rows = analyst("query.run", sql="FROM mine")["rows"]
    assert (len(rows), leaks(json.dumps(rows))) == (2, False)


def test_a_failure_to_read_quotes_nothing_under_a_policy(server: Server) -> None:
    path = "people/region=north/b.csv"
    server.varve.write(f"roots/lake/{path}", HEADER + "zq9x-bad,a,b,c\n")
    try:
        assert leaks(server.owner.send("query.run", sql="FROM whole").text)
        assert not leaks(json.dumps(server.analyst.refused("query.run", sql="FROM whole")))
    finally:
        server.varve.write(f"roots/lake/{path}", FILES[path])


def test_a_sets_masks_hold_for_files_that_come_or_stop_fitting(server: Server) -> None:
    owner, varve = server.owner, server.varve
    for name in "abcd":
        varve.write(f"roots/mail/s/{name}.csv", "to\nzq9x@example.org\n")
    owner("sources.add", name="mail", location=str(varve.folder / "roots/mail"))
    owner("sources.scan", name="mail")
    owner("tagged.add", name="mail", tag="email", path="s", field="to")
    varve.write("roots/mail/s/d.csv", "to,more\nzq9x@example.org,1\n")
    varve.write("roots/mail/s/e.csv", "to\nzq9x@example.org\n")
    assert owner("sources.scan", name="mail")["misfits"] == 1
    for path in ("s", "s/d.csv", "s/e.csv"):
        for operation in ("resources.rows", "resources.show"):
            assert leaks(json.dumps(owner(operation, name="mail", path=path)))
            assert not leaks(json.dumps(server.analyst(operation, name="mail", path=path)))


def test_a_sets_masks_outlast_its_members(server: Server) -> None:
    owner, analyst, varve = server.owner, server.analyst, server.varve
    folder = varve.folder / "roots/parts/s"
    for name in "abc":
        varve.write(f"roots/parts/s/{name}.csv", f"mail\nzq9x-{name}\n")
    owner("sources.add", name="parts", location=str(folder.parent))
    owner("sources.scan", name="parts")
    owner("tagged.add", name="parts", tag="email", path="s", field="mail")

    guesses = "guess\nzq9x-a\nzq9x-b\nzq9x-c\n"
    for caller, suggestions in ((owner, 1), (analyst, 0)):
        caller.load(f"guesses_{caller.name}", guesses)
        assert len(caller("tagged.suggest", name=f"guesses_{caller.name}")["tagged"]) == suggestions

    for file in list(folder.iterdir()):
        file.unlink()
    varve.write("roots/parts/s/x.csv", "mail\nzq9x-x\n")
    owner("resources.refresh", name="parts", path="s")
    assert leaks(json.dumps(owner("resources.show", name="parts", path="s")))
    assert not leaks(json.dumps(analyst("resources.show", name="parts", path="s")))
    assert owner.refused("resources.rows", name="parts", path="s")["code"] == "source_changed"
    owner("sources.scan", name="parts")
    assert not leaks(json.dumps(analyst("resources.rows", name="parts", path="s/x.csv")))


def test_a_policy_that_names_a_tag_masks_datasets_too(server: Server) -> None:
    owner = server.owner
    owner.load("cards", "id,number\n1,4111111111111111\n")
    owner("groups.create", name="support")
    reader = server.add_user("support1", "editor")
    owner("groups.update", name="support", add=["support1"])
    owner("tag_masks.set", tag="card_number", group="support", mask="partial")
    field = {"name": "cards", "tag": "card_number", "field": "number"}

    def number() -> object:
        return reader("query.run", sql="SELECT number FROM cards")["rows"][0][0]

    owner("tagged.suggest", name="cards")
    assert number() == 4111111111111111
    owner("roles.set", name="steward", permissions=["read", "curate"])
    steward = server.add_user("steward1", "steward")
    steward("tagged.add", **field)
    assert number() == "****1111"
    assert "cards" in [hit["name"] for hit in owner("search.run", words=["card_number"])["hits"]]
    steward.refused("tagged.reject", status=403, **field)
    owner("tagged.reject", **field)
    assert number() == 4111111111111111


def paths(caller: Caller) -> list[str]:
    return [f"{it['name']}/{it['path']}" for it in caller("resources.search")["resources"]]


def test_a_grant_on_a_virtual_folder_reaches_only_what_it_holds(server: Server) -> None:
    server.owner("virtual_folders.set", name="north", source="lake", include=["region=north"])
    guest = server.add_user("guest", "editor", dataset="north")
    assert paths(guest) == ["north/people"]
    shown = guest("resources.show", name="north", path="people")
    assert (shown["records"], shown["misfits"]) == (2, [])
    assert by_field(shown)["region"]["samples"] == ["north"]
    assert len(guest("query.run", sql='FROM "north/people"')["rows"]) == 2
    guest.refused("resources.show", name="north", path="open/visits.csv", status=404)
    guest.refused("query.run", sql='FROM "lake/people"')
    guest.refused("virtual_folders.set", name="north", source="lake")
    assert guest("sources.list")["sources"] == []


def test_a_custom_role_curates_a_linked_dataset_without_widening_it(server: Server) -> None:
    server.owner("linked.create", name="visits", member=["lake/open/visits.csv"])
    server.owner("roles.set", name="curator", permissions=["read", "curate"])
    curator = server.add_user("curator1", "curator", dataset="visits")
    changed = curator("linked.update", name="visits", alias="Calls", rename={"visit": "call"})
    assert (changed["alias"], changed["schema_version"]) == ("Calls", 2)
    assert curator("query.run", sql="SELECT max(call) FROM visits")["rows"] == [[2]]
    curator.refused("linked.update", name="visits", pattern=["lake/**"], status=404)
    curator.refused("linked.create", name="more", status=403)


def test_a_folder_must_lie_within_the_roots(server: Server) -> None:
    folder = server.varve.folder
    server.varve.write("beside/a.csv", "a\n1\n")
    (folder / "roots/link").symlink_to(folder / "beside")
    for location in ("beside", "roots/../beside", "roots/link"):
        refusal = server.owner.refused("sources.add", name="no", location=f"{folder}/{location}")
        assert refusal["code"] == "path_not_allowed"


def test_a_scan_is_a_job_with_stages_and_a_schedule(server: Server) -> None:
    owner, varve = server.owner, server.varve
    varve.write("roots/daily/a.csv", "a\n1\n")
    added = owner(
        "sources.add", name="daily", location=str(varve.folder / "roots/daily"), schedule="@daily"
    )
    assert added["next_scan_at"].endswith("T00:00:00Z")
    with varve.sqlite_catalog() as catalog:
        catalog.execute("UPDATE sources SET next_scan_at = 0 WHERE id = ?", [added["id"]])
    job = owner.finished({"id": wait_until(lambda: owner("sources.show", name="daily").get("job"))})
    assert [(stage["stage"], stage["done"]) for stage in job["stages"]] == [
        ("list", 1),
        ("discover", 1),
        ("profile", 1),
    ]
    assert list(by_path(owner("resources.list", name="daily"))) == ["a.csv"]
    assert "next_scan_at" not in owner("sources.update", name="daily", schedule="")


def test_findings_become_an_export_in_the_exports_folder(server: Server) -> None:
    owner = server.owner
    made = owner("findings.export", file="f.csv", listing="sources list", properties=["name"])
    listed = owner("exports.list")["exports"][0]
    assert (listed["id"], listed["kind"], listed["bytes"]) == (
        made["export"],
        "findings",
        made["bytes"],
    )
    kept = server.varve.folder / "out" / made["export"] / "f.csv"
    assert owner.send("exports.download", id=made["export"]).content == kept.read_bytes()
    owner("exports.delete", id=made["export"])
    assert not kept.parent.exists()
    viewer = server.add_user("looker", "viewer")
    assert (
        viewer.refused("findings.export", file="f.csv", listing="users list")["code"] == "forbidden"
    )


def test_findings_from_all_sources_end_with_a_grant(server: Server) -> None:
    finder = server.add_user("finder", "viewer", dataset="overlap")
    made = finder("findings.export", file="all.csv", listing="resources search")
    assert finder.send("exports.download", id=made["export"]).is_success
    server.owner("grants.delete", user="finder", dataset="overlap")
    assert finder.refused("exports.download", id=made["export"])["code"] == "forbidden"
