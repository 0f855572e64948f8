"""What scenarios cannot show of history and freshness: moments, ages and which files are read."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness.program import Varve


def test_a_moment_goes_wherever_a_version_does(varve: Varve) -> None:
    for n in (1, 2):
        varve("load", "t", varve.write("a.csv", f"id,n\n1,{n}\n"), "--key", "id", "--mode=upsert")
    second, first = (version["committed_at"] for version in varve("history", "t")["versions"])
    just_before = (datetime.fromisoformat(second) - timedelta(microseconds=1)).isoformat()

    assert varve.rows("SELECT n FROM t", "--at", f"t={just_before}") == [[1]]
    assert varve.rows("SELECT n FROM t", "--at", f"t={second}") == [[2]]
    assert varve("show", "t", "--at", first)["version"] == 1
    assert varve("export", "t", "then.csv", "--at", first)["version"] == 1
    assert varve("name", "t", "then", "--at", first)["version"] == 1
    for flags in ([first, second], ["--since", first]):
        diff = varve("diff", "t", *flags)
        assert (diff["from"], diff["to"], diff["updated"]) == (1, 2, 1)
    varve("restore", "t", first)
    assert varve.rows("SELECT n FROM t") == [[1]]


def test_a_diff_reads_only_the_files_that_differ(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "id,n\n1,1\n"), "--key", "id")
    (shared,) = Path(varve("show", "t")["location"]).glob("*.parquet")
    varve("load", "t", varve.write("b.csv", "id,n\n2,2\n"))
    varve("edit", "UPDATE t SET n = 3 WHERE id = 2")
    shared.write_bytes(bytes(shared.stat().st_size))

    assert varve.run("query", "FROM t").returncode != 0
    assert [change["after"] for change in varve("diff", "t")["changes"]] == [{"id": 2, "n": 3}]


def test_the_pages_of_a_diff_hold_each_change_once(varve: Varve) -> None:
    before = varve.write_csv("a.csv", ["id", "n"], ((key, 0) for key in range(20_000)))
    after = varve.write_csv("b.csv", ["id", "n"], ((key, key % 2) for key in range(3_000, 23_000)))
    varve("load", "t", before, "--key", "id")
    varve("load", "t", after, "--mode", "replace")

    keys, offset = [], 0
    while offset is not None:
        page = varve("diff", "t", "--limit", 6_001, "--offset", offset)
        keys += [change["key"]["id"] for change in page["changes"]]
        offset = page.get("next_offset")
    assert keys == [*range(3_000), *range(3_001, 20_000, 2), *range(20_000, 23_000)]


def test_row_looks_at_the_latest_20_versions_unless_asked(varve: Varve) -> None:
    for n in range(1, 22):
        varve("load", "t", varve.write("a.csv", f"id,n\n1,{n}\n"), "--key", "id", "--mode=upsert")

    versions = varve("row", "t", 1)["versions"]
    assert [version["version"] for version in versions] == list(range(21, 1, -1))
    assert versions[-1]["changes"] == [{"column": "n", "before": 1, "after": 2}]
    assert varve("row", "t", 1, "--limit", 21)["versions"][-1]["change"] == "added"


@pytest.mark.parametrize(
    ("refresh", "hours"),
    {
        "hourly": 1,
        "daily": 24,
        "weekly": 168,
        "monthly": 730,
        "quarterly": 2191,
        "yearly": 8766,
    }.items(),
)
def test_data_is_out_of_date_after_a_period_and_a_half(
    varve: Varve, refresh: str, hours: int
) -> None:
    varve.create("t", {"id": "int64"}, refresh=refresh)
    file = varve.write("a.csv", "id\n1\n")
    for periods, freshness in ((1.55, "out_of_date"), (1.4, "up_to_date")):
        as_of = datetime.now(UTC) - timedelta(hours=hours * periods)
        assert varve("load", "t", file, "--as-of", as_of.isoformat())["freshness"] == freshness
