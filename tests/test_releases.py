"""What an earlier release wrote still opens whole, and what it offered is still offered."""

import json
import tarfile
from pathlib import Path
from typing import Any

import pytest

from harness import delta_rs, release
from harness.program import Varve, counts
from harness.server import Server


@pytest.fixture(params=sorted(release.FIXTURES.glob("release-*.tar.xz")), ids=lambda f: f.name)
def recorded(request: pytest.FixtureRequest, varve: Varve) -> Path:
    """The folder in which the release's workspace has become `varve`'s."""
    with tarfile.open(request.param) as archive:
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


@pytest.mark.usefixtures("recorded")
def test_its_workspace_goes_on_as_it_would_have(varve: Varve) -> None:
    first = varve.write("first.csv", release.ORDERS)
    again = varve("load", "orders", first, "--idempotency-key", "first")
    assert (again["repeated"], again["version"]) == (True, 1)
    assert varve.refused("edit", "UPDATE orders SET card = 'same'")["code"] == "bad_rows"
    assert counts(varve("restore", "orders", "opening")) == (0, 1, 1, 1, 2)
    assert varve.rows("FROM spend ORDER BY shop") == [["a", "10.50"], ["b", "7.25"]]
    assert varve("approve", "shops")["structure_version"] == 2
    assert "revenue" in varve.refused("alter", "orders", "--drop", "amount")["message"]
    assert [hit["name"] for hit in varve("search", "finance")["hits"]] == ["orders"]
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
