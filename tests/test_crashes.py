"""`kill -9` at any moment of a load leaves the old version or the new, and nothing to repair.

A moment is chosen by what the load has done, not by the clock: the kernel reports each change that
it makes to the workspace, and it is killed at the first, then at the second, and so on.
"""

import itertools
import shutil

import pytest

from harness import delta_rs
from harness.kills import killed_at
from harness.program import Varve


def state(varve: Varve) -> tuple[int, list[list[object]]] | None:
    if not varve("list")["datasets"]:
        return None
    answer = varve("query", "SELECT * FROM t ORDER BY id")
    return answer["datasets"]["t"]["version"], answer["rows"]


@pytest.mark.parametrize(
    ("earlier_loads", "flags"),
    [
        pytest.param(0, ["--key", "id"], id="creating"),
        pytest.param(1, ["--mode", "upsert", "--add-columns"], id="upserting with a new column"),
        pytest.param(10, ["--mode", "replace"], id="replacing and checkpointing"),
    ],
)
def test_a_killed_load_leaves_old_or_new(
    varve: Varve, earlier_loads: int, flags: list[str]
) -> None:
    varve.workspace.mkdir()
    for load in range(earlier_loads):
        rows = ([id, "old"] for id in range(load * 100, load * 100 + 100))
        varve("load", "t", varve.write_csv("old.csv", ["id", "age"], rows), "--key", "id")
    saved = shutil.copytree(varve.workspace, varve.folder / "saved")
    new_rows = ([id, "new", id / 8] for id in range(50, 2000))
    command = ["load", "t", varve.write_csv("new.csv", ["id", "age", "size"], new_rows), *flags]
    old = state(varve)
    varve(*command)
    new = state(varve)

    outcomes = set()
    for moment in itertools.count(1):
        shutil.rmtree(varve.workspace)
        shutil.copytree(saved, varve.workspace)
        if not killed_at(varve, moment, command):
            break
        found = state(varve)
        assert found in (old, new), f"moment {moment}"
        outcomes.add("new" if found == new else "old")
        if found:
            their_rows = delta_rs.read(delta_rs.open_table(varve, "t")).num_rows
            assert their_rows == len(found[1]), f"moment {moment}"
        again = varve(*command)
        assert (again["changed"], again["total"]) == (found != new, len(new[1])), f"moment {moment}"
        varve("verify")
    assert outcomes == {"old", "new"}
    assert state(varve) == new
    delta_rs.check_workspace(varve)


def test_a_disk_that_fills_is_the_machines_failure(varve: Varve) -> None:
    varve("load", "t", varve.write("one.csv", "id,text\n0,a\n"))
    rows = ([id, f"{hash((id,)):x}"] for id in range(50_000))
    big = varve.write_csv("big.csv", ["id", "text"], rows)
    done = varve.shell(f"trap '' XFSZ; ulimit -f 200; varve load t {big}")

    assert done.returncode == 3, done.stdout
    assert state(varve) == (1, [[0, "a"]])
    assert varve("load", "t", big)["total"] == 50_001
    varve("verify")
