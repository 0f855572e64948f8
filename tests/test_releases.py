"""What an earlier release wrote still opens whole, and what it offered is still offered."""

import json
import tarfile
from pathlib import Path
from typing import Any

import pytest

from harness import delta_rs, release
from harness.program import Varve, counts
from harness.server import Server

pytestmark = pytest.mark.xdist_group("releases")

# This build is recorded too, so that the recorder works on the day of a release.
RELEASES = [*sorted(file.name for file in release.FIXTURES.glob("release-*.tar.xz")), "this build"]


@pytest.fixture(scope="module", params=RELEASES)
def fixture_file(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    if request.param != "this build":
        return release.FIXTURES / request.param
    folder = tmp_path_factory.mktemp("release")
    return release.record(folder, folder, preset=0)


@pytest.fixture
def recorded(fixture_file: Path, varve: Varve) -> Path:
    """The folder in which the release's workspace has become `varve`'s."""
    with tarfile.open(fixture_file) as archive:
        archive.extractall(varve.workspace.parent, filter="data")
    return varve.workspace.parent


def as_far_as(old: Any, new: Any) -> Any:
    """`new` without the fields that `old` did not have."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_there_is_a_release_to_honour() -> None:
    assert (release.FIXTURES / "release-0.1.0.tar.xz").is_file()


def test_its_workspace_gives_the_same_answers(varve: Varve, recorded: Path) -> None:
    with Server(varve, set_up=False) as server:
        people = {who: server.sign_in(who) for who in ("owner", "analyst")}
        for who, operation, fields, old in json.loads((recorded / "answers.json").read_text()):
            new = people[who](operation, **fields)
            assert as_far_as(old, new) == old, f"{who}: {operation} {fields}"
        people["analyst"].refused("datasets.show", name="shops", status=404)


def go_on_with_feeds_and_sources(varve: Varve) -> None:
    # Its secret is unsealed before its folder is checked.
    assert varve.refused("connections", "test", "inbox")["code"] == "path_not_allowed"
    release.write_outside(varve)
    varve.write("inbox/tuesday.csv", "id,note\n2,second\n")
    varve("connections", "change", "inbox", "--address", "./inbox")
    assert counts(varve("sync", "notes")) == (1, 0, 1, 0, 2)
    varve("connections", "change", "share", "--address", "./lake")
    varve("sources", "scan", "lake")
    assert varve.rows("SELECT sum(paid) FROM all_visits") == [["7.50"]]
    assert varve.rows("SELECT count(*), max(t.people) FROM trade") == [[3, 203]]

    varve("alter", "clicks", "--type", "n=int32")
    assert varve("dead-letters", "replay", "clicks")["replayed"] == 1
    assert varve("edit", "DELETE FROM stock WHERE id = 10")["total"] == 29
    assert varve.run("objects", "get", "papers", "terms.txt").stdout == "Pay on time.\n"
    varve("untrash", "scrap")


def test_its_workspace_goes_on_as_it_would_have(varve: Varve, recorded: Path) -> None:
    first = varve.write("first.csv", release.ORDERS)
    again = varve("load", "orders", first, "--idempotency-key", "first")
    assert (again["repeated"], again["version"]) == (True, 1)
    assert varve.refused("edit", "UPDATE orders SET card = 'same'")["code"] == "bad_rows"
    assert counts(varve("restore", "orders", "opening")) == (0, 1, 1, 1, 2)
    assert varve.rows("FROM spend ORDER BY shop") == [["a", "10.50"], ["b", "7.25"]]
    assert varve("approve", "shops")["structure_version"] == 2
    assert "revenue" in varve.refused("alter", "orders", "--drop", "amount")["message"]
    assert [hit["name"] for hit in varve("search", "finance")["hits"]] == ["orders"]
    if (recorded / "openapi.json").exists():  # The first release's fixture has none of these.
        go_on_with_feeds_and_sources(varve)
    delta_rs.check_workspace(varve)


def test_its_commands_routes_and_fields_are_honoured(varve: Varve, recorded: Path) -> None:
    then = set((recorded / "surface.txt").read_text().splitlines())
    with Server(varve, set_up=False) as server:
        now = release.surface(server)
    broken_promises = {fact for fact in then - now if not fact.endswith(" needed")}
    new_demands = {
        fact for fact in now - then if fact.endswith(" needed") and fact.rpartition("/")[0] in then
    }
    assert sorted(broken_promises | new_demands) == []
