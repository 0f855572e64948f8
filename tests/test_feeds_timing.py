"""When a feed runs: on a schedule, live, and again after a failure."""

import threading
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from harness.feeds import await_state, await_total, feed, served, set_feed, table
from harness.program import PATIENCE_SECONDS, Varve
from harness.server import Server, wait_until
from harness.sources.site import Reply, Request, Site, in_turn

DOWN = Reply(status=503, headers={"Retry-After": 0})


def counting(site: Site) -> str:
    return site.serve("/count", lambda _: Reply([{"n": len(site.requests)}]))


def daily_and_far_off() -> str:
    return f"0 {(datetime.now(UTC).hour + 12) % 24} * * *"


def make_overdue(varve: Varve, by: timedelta) -> None:
    """As if that much time had passed since the next run was due."""
    due = int((datetime.now(UTC) - by).timestamp() * 1e6)
    with varve.sqlite_catalog() as catalog:
        catalog.execute("UPDATE feeds SET next_run_at = ?", [due])


def cache_hits(server: Server) -> float:
    metrics = server.owner.http.get("/metrics").text
    return float(metrics.partition("\nvarve_cache_hits_total ")[2].split()[0])


def pause_of(report: dict) -> timedelta:
    return datetime.fromisoformat(report["next_run_at"]) - datetime.fromisoformat(report["ran_at"])


@pytest.mark.parametrize("month", [3, 10], ids=["skipped", "repeated"])
def test_a_schedule_keeps_to_its_zone_when_the_clocks_change(
    varve: Varve, site: Site, month: int
) -> None:
    zone, now = ZoneInfo("Europe/Berlin"), datetime.now(UTC)
    sundays = [date(year, month, day) for year in (now.year, now.year + 1) for day in range(25, 32)]
    day = next(day for day in sundays if day.weekday() == 6 and day > now.date()).day
    times = [datetime(year, month, day, 2, 30, tzinfo=zone) for year in (now.year, now.year + 1)]
    due = next(time for time in times if time > now)
    if due.astimezone(UTC).astimezone(zone).hour != 2:
        due = due.replace(hour=3, minute=0)
    report = varve(
        "feeds",
        "set",
        "t",
        "--from",
        site.url,
        "--schedule",
        f"30 2 {day} {month} *",
        "--schedule-zone",
        zone.key,
    )
    assert datetime.fromisoformat(report["next_run_at"]) == due.astimezone(UTC)


def test_after_downtime_one_run_catches_up(varve: Varve, site: Site) -> None:
    varve(
        "feeds",
        "set",
        "t",
        "--from",
        counting(site),
        "--kind",
        "rest",
        "--schedule",
        daily_and_far_off(),
    )
    due = varve("feeds", "show", "t")["next_run_at"]
    make_overdue(varve, timedelta(days=10))
    with Server(varve) as server:
        await_total(server.owner, "t", 1)
        assert await_state(server.owner, "t", "idle")["next_run_at"] == due
    assert len(site.requests) == 1


def test_runs_never_overlap(varve: Varve, site: Site) -> None:
    release, running, most = threading.Event(), [], []

    def slow(request: Request) -> Reply:
        running.append(request)
        most.append(len(running))
        release.wait(PATIENCE_SECONDS)
        running.pop()
        return Reply([{"n": len(most)}])

    varve(
        "feeds",
        "set",
        "t",
        "--from",
        site.serve("/slow", slow),
        "--kind",
        "rest",
        "--schedule",
        daily_and_far_off(),
    )
    with Server(varve) as server:
        owner = server.owner
        make_overdue(varve, timedelta(0))
        wait_until(lambda: running)
        assert owner("feeds.show", name="t")["state"] == "syncing"
        by_hand, job = varve.start("sync", "t"), owner.send("feeds.sync", name="t").json()
        make_overdue(varve, timedelta(0))
        wait_until(
            lambda: (
                datetime.fromisoformat(owner("feeds.show", name="t")["next_run_at"])
                > datetime.now(UTC)
            )
        )
        release.set()
        by_hand.communicate(timeout=PATIENCE_SECONDS)
        assert (by_hand.returncode, owner.finished(job)["state"]) == (0, "done")
    assert max(most) == 1


def test_a_paused_feed_does_not_run_when_it_is_due(varve: Varve, site: Site) -> None:
    for name in ("paused", "other"):
        varve(
            "feeds",
            "set",
            name,
            "--from",
            site.serve(f"/{name}", Reply("n\n1\n")),
            "--schedule",
            daily_and_far_off(),
        )
    assert "next_run_at" not in varve("feeds", "pause", "paused")
    make_overdue(varve, timedelta(0))
    with Server(varve) as server:
        await_total(server.owner, "other", 1)
        assert site.asked("/paused") == []
        assert [f["dataset"] for f in server.owner("feeds.list")["feeds"]] == ["other", "paused"]
        server.owner("feeds.resume", name="paused")
        await_total(server.owner, "paused", 1)


def test_a_failure_is_shown_and_tried_again_after_a_pause_that_doubles(
    varve: Varve, site: Site
) -> None:
    feed(varve, site.serve("/a.csv", in_turn(Reply("n\n1\n"), DOWN)))
    pauses = []
    for failures in (1, 2, 3):
        varve.refused("sync", "t")
        report = varve("feeds", "show", "t")
        assert (report["state"], report["failures"]) == ("failing", failures)
        pauses.append(pause_of(report))
    assert pauses == [pauses[0], 2 * pauses[0], 4 * pauses[0]]
    assert "503" in report["error"]["message"]
    assert table(varve) == [[1]]

    site.serve("/a.csv", Reply("n\n1\n2\n"))
    make_overdue(varve, timedelta(0))
    with Server(varve) as server:
        await_total(server.owner, "t", 2)
        report = await_state(server.owner, "t", "idle")
    assert not report.keys() & {"error", "next_run_at"}


def test_a_sync_that_finds_nothing_new_counts_as_up_to_date(varve: Varve, site: Site) -> None:
    varve("load", "t", varve.write("a.csv", "n\n1\n"), "--as-of", "2020-01-01")
    varve("alter", "t", "--refresh", "daily")
    assert varve("show", "t")["freshness"] == "out_of_date"
    answer = feed(varve, site.serve("/a.csv", Reply("n\n1\n")))
    assert (answer["changed"], answer["version"], answer["freshness"]) == (False, 1, "up_to_date")
    assert varve("query", "FROM t")["datasets"]["t"]["freshness"] == "up_to_date"
    assert [d["freshness"] for d in varve("list")["datasets"]] == ["up_to_date"]


def test_a_live_dataset_syncs_on_each_read_and_is_never_cached(varve: Varve, site: Site) -> None:
    with Server(varve) as server:
        owner = server.owner
        set_feed(owner, "t", counting(site), kind="rest", live=True, cooldown_seconds=0)
        viewer = server.add_user("analyst", "viewer")
        assert [served(viewer, "FROM t") for _ in range(3)] == [[[1]], [[2]], [[3]]]
        owner("views.save", name="v", sql="FROM t")
        for operation, fields in [
            ("query.run", {"sql": "FROM v"}),
            ("rows.preview", {"name": "t"}),
        ]:
            before = len(site.requests)
            assert viewer(operation, **fields)["rows"][0][0] > before

        owner("feeds.set", name="t", cooldown_seconds=3600)
        first, asked = served(viewer, "FROM t"), len(site.requests)
        hits = cache_hits(server)
        again = viewer("query.run", sql="FROM t")
        assert (again["rows"], len(site.requests)) == (first, asked)
        assert again["datasets"]["t"]["live"]
        assert cache_hits(server) == hits
        owner("feeds.set", name="t", clear=["live"])
        assert served(viewer, "FROM t") == served(viewer, "FROM t")
        assert cache_hits(server) > hits


def test_a_live_dataset_says_when_its_source_is_down(varve: Varve, site: Site) -> None:
    url = site.serve("/a.csv", in_turn(Reply("n\n1\n"), DOWN, DOWN, Reply("n\n2\n")))
    feed(varve, url, "--live", "--cooldown-seconds", 0)
    down = varve("query", "FROM t")
    assert down["rows"] == [[1]]
    assert down["datasets"]["t"]["failure"]
    assert "cannot be reached" in varve.shell("varve query 'FROM t'").stdout
    back = varve("query", "FROM t")
    assert (back["rows"], "failure" in back["datasets"]["t"]) == ([[2]], False)
