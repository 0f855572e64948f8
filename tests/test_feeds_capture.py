"""Following a PostgreSQL table change by change."""

import time
from collections.abc import Iterator

import pytest

from harness import delta_rs, postgres_types
from harness.feeds import (
    Source,
    await_state,
    await_total,
    check_types,
    dead_letters,
    feed,
    postgres_source,
    served,
    set_feed,
    table,
    typed_table,
)
from harness.program import Answer, Varve, counts
from harness.server import Server, wait_until
from harness.sources.postgres import Postgres

# It does not compress, so PostgreSQL stores it apart from its row.
LARGE = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) n)"
SLOTS = "FROM pg_replication_slots WHERE database = current_database()"
NOTES = [
    "CREATE TABLE t (id integer PRIMARY KEY, note text)",
    "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
]


@pytest.fixture
def source(postgres: Postgres) -> Iterator[Source]:
    with postgres_source(postgres) as source:
        yield source


def capture(varve: Varve, source: Source, *flags: object) -> Answer:
    return feed(varve, source.url, "--table", "t", "--capture", *flags)


def sync_and_compare(varve: Varve, source: Source) -> Answer:
    answer = varve("sync", "t")
    assert table(varve) == source("SELECT * FROM t ORDER BY t")
    return answer


def leftovers(source: Source) -> list[list]:
    return source(f"SELECT slot_name {SLOTS} UNION ALL SELECT pubname FROM pg_publication")


def test_a_snapshot_and_then_each_kind_of_change(varve: Varve, source: Source) -> None:
    source(*NOTES)
    assert counts(capture(varve, source)) == (2, 0, 0, 0, 2)
    for sql, expected in [
        ("INSERT INTO t VALUES (3, NULL)", (1, 0, 0, 0, 3)),
        ("UPDATE t SET note = 'A' WHERE id = 1", (0, 1, 0, 0, 3)),
        ("UPDATE t SET id = 9 WHERE id = 2", (1, 0, 0, 1, 3)),
        ("DELETE FROM t WHERE id = 3", (0, 0, 0, 1, 2)),
        (
            "INSERT INTO t VALUES (4, 'd'); TRUNCATE t; INSERT INTO t VALUES (5, 'e')",
            (1, 0, 0, 2, 1),
        ),
        ("TRUNCATE t", (0, 0, 0, 1, 0)),
    ]:
        source(sql)
        assert counts(sync_and_compare(varve, source)) == expected, sql
    source(
        "BEGIN; INSERT INTO t VALUES (6, 'f'); ROLLBACK",
        "INSERT INTO t VALUES (7, 'g')",
        "DELETE FROM t",
    )
    assert not varve("sync", "t")["changed"]
    delta_rs.check_workspace(varve)


def test_changes_have_the_types_of_the_snapshot(varve: Varve, source: Source) -> None:
    create, *inserts = typed_table(postgres_types.CASES)
    source(*postgres_types.DEFINITIONS, create)
    capture(varve, source)
    source(*inserts)
    assert varve("sync", "t")["dead_letters"] == 0, dead_letters(varve)
    check_types(varve, postgres_types.CASES)


@pytest.mark.parametrize("identity", ["DEFAULT", "FULL"])
def test_a_large_value_that_an_update_leaves_alone_survives(
    varve: Varve, source: Source, identity: str
) -> None:
    source(
        "CREATE TABLE t (id integer PRIMARY KEY, n integer, large text, document jsonb)",
        f"ALTER TABLE t REPLICA IDENTITY {identity}",
        f"INSERT INTO t VALUES (1, 0, {LARGE}, to_jsonb({LARGE}))",
    )
    capture(varve, source)
    for statements in [
        ["UPDATE t SET n = 1"],
        ["UPDATE t SET id = 2", "UPDATE t SET n = 2", "UPDATE t SET id = 3"],
        [
            f"INSERT INTO t VALUES (4, 0, {LARGE} || 'x', jsonb_build_array({LARGE}))",
            "UPDATE t SET n = 3",
        ],
        [
            "UPDATE t SET large = large || 'y'",
            "UPDATE t SET n = 4",
            "UPDATE t SET document = NULL WHERE id = 3",
        ],
    ]:
        source(*statements)
        sync_and_compare(varve, source)


def test_a_version_holds_whole_transactions_in_the_order_of_their_commits(
    varve: Varve, source: Source
) -> None:
    source(NOTES[0])
    capture(varve, source, "--batch-rows", 10)
    with source.server.connect(source.name) as slow, slow.transaction():
        slow.execute("INSERT INTO t SELECT generate_series(1, 12000)")
        source("INSERT INTO t SELECT generate_series(-25, -1)")
        assert varve("sync", "t")["total"] == 25
    varve("sync", "t")
    assert {version["total"] for version in varve("history", "t")["versions"]} <= {0, 25, 12025}
    assert varve("show", "t")["rows"] == 12025


def test_the_slot_is_confirmed_only_after_the_commit(varve: Varve, source: Source) -> None:
    source(*NOTES)
    with Server(varve) as server:
        set_feed(server.owner, "t", source.url, table="t", capture=True, batch_seconds=600)
        await_total(server.owner, "t", 2)
        ((before_commit,),) = source(
            "INSERT INTO t VALUES (3, 'c') RETURNING pg_current_wal_insert_lsn()"
        )
        reply = f"""SELECT reply_time FROM pg_stat_replication
            WHERE pid IN (SELECT active_pid {SLOTS}) AND sent_lsn > '{before_commit}'"""
        # It has been sent the change, and has answered a few times since.
        replies = set()
        wait_until(lambda: replies.update(*source(reply)) or len(replies) > 3)
        assert source(f"SELECT confirmed_flush_lsn <= '{before_commit}' {SLOTS}") == [[True]]
        server.kill()
    assert sync_and_compare(varve, source)["added"] == 1
    wait_until(lambda: source(f"SELECT confirmed_flush_lsn > '{before_commit}' {SLOTS}")[0][0])


def test_the_slot_advances_while_the_table_is_quiet(varve: Varve, source: Source) -> None:
    def has_passed_noise() -> str:
        ((end,),) = source(
            "INSERT INTO busy SELECT generate_series(1, 5000)", "SELECT pg_current_wal_flush_lsn()"
        )
        return f"SELECT 1 {SLOTS} AND confirmed_flush_lsn >= '{end}'"

    source(*NOTES, "CREATE TABLE busy (n integer)")
    capture(varve, source)
    passed = has_passed_noise()
    assert not varve("sync", "t")["changed"]
    wait_until(lambda: source(passed))
    with Server(varve) as server:
        await_state(server.owner, "t", "following")
        passed = has_passed_noise()
        wait_until(lambda: source(passed))
        assert server.owner("datasets.show", name="t")["version"] == 1


def test_a_server_follows_pauses_and_resumes(varve: Varve, source: Source) -> None:
    source(*NOTES)
    with Server(varve) as server:
        owner = server.owner
        set_feed(owner, "t", source.url, table="t", capture=True, batch_seconds=0)
        await_total(owner, "t", 2)
        source("INSERT INTO t VALUES (3, 'c')")
        await_total(owner, "t", 3)
        owner("feeds.pause", name="t")
        wait_until(lambda: source(f"SELECT active {SLOTS}") == [[False]])
        source("DELETE FROM t WHERE id = 1")
        assert owner.refused("feeds.sync", name="t")["code"] == "paused"
        owner("feeds.resume", name="t")
        owner("feeds.sync", name="t")
        assert served(owner, "SELECT id FROM t ORDER BY id") == [[2], [3]]
        report = await_state(owner, "t", "following")
        assert report["way"] == "capture"
        assert report["lag"] >= 0
        owner("datasets.trash", name="t")
        wait_until(lambda: not leftovers(source))


@pytest.mark.parametrize("command", ["trash", "feeds remove", "feeds reset"])
def test_the_slot_and_the_publication_are_dropped(
    varve: Varve, source: Source, command: str
) -> None:
    source(*NOTES)
    capture(varve, source)
    assert len(leftovers(source)) == 2
    varve(*command.split(), "t")
    assert leftovers(source) == []
    source("DELETE FROM t WHERE id = 1")
    if command == "trash":
        varve("untrash", "t")
    if command == "feeds remove":
        assert varve("edit", "DELETE FROM t")["removed"] == 2
    else:
        sync_and_compare(varve, source)


def test_its_rows_are_not_written_by_hand(varve: Varve, source: Source) -> None:
    source(*NOTES)
    capture(varve, source)
    for words in [
        ("load", "t", varve.write("a.csv", "id,note\n3,c\n")),
        ("edit", "DELETE FROM t"),
        ("restore", "t", 1),
        ("fill", "t", "--rows", 1, "--mode", "append"),
    ]:
        error = varve.refused(*words)
        assert "feeds remove" in error["hint"], error
    with Server(varve) as server:
        server.owner.refused("events.lines", name="t", content='{"id": 3}')
        server.owner.refused("rows.load", name="t", rows=[{"id": 3}])
    assert varve("show", "t")["version"] == 1


def test_a_new_column_becomes_a_proposal(varve: Varve, source: Source) -> None:
    source(*NOTES)
    capture(varve, source)
    source("ALTER TABLE t ADD size integer DEFAULT 7", "INSERT INTO t VALUES (3, 'c', 8)")
    varve("sync", "t")
    varve("sync", "t")
    assert table(varve) == [[1, "a"], [2, "b"], [3, "c"]]
    (waiting,) = (p for p in varve("proposals", "t")["proposals"] if p["state"] == "waiting")
    assert "size" in str(waiting)
    varve("approve", "t")
    sync_and_compare(varve, source)
    assert varve.types("t")["size"] == "int32"


def test_changes_of_the_table_that_send_no_rows_are_noticed(varve: Varve, source: Source) -> None:
    source(*NOTES)
    capture(varve, source)
    for sql in [
        "ALTER TABLE t ALTER note TYPE varchar(9) USING upper(note)",
        "ALTER TABLE t DROP note, ADD note text DEFAULT 'new'",
        f"DROP TABLE t; {NOTES[0]}; INSERT INTO t VALUES (5, 'e')",
    ]:
        source(sql)
        sync_and_compare(varve, source)


def test_a_partitioned_table_with_a_key_of_two_columns(varve: Varve, source: Source) -> None:
    source(
        "CREATE TABLE t (part int, id text, n int, PRIMARY KEY (id, part)) "
        "PARTITION BY LIST (part)",
        *(f"CREATE TABLE t{n} PARTITION OF t FOR VALUES IN ({n})" for n in (1, 2)),
        "INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 0)",
    )
    capture(varve, source)
    source("UPDATE t SET part = 2 WHERE id = 'a'", "INSERT INTO t1 VALUES (1, 'b', 1)")
    sync_and_compare(varve, source)


def test_a_partition_that_comes_or_goes_is_noticed(varve: Varve, source: Source) -> None:
    source(
        f"{NOTES[0]} PARTITION BY LIST (id)",
        "CREATE TABLE old PARTITION OF t FOR VALUES IN (1, 2)",
        NOTES[1],
        "CREATE TABLE new (LIKE t INCLUDING ALL)",
        "INSERT INTO new VALUES (3, 'c')",
    )
    capture(varve, source)
    for sql in (
        "ALTER TABLE t ATTACH PARTITION new FOR VALUES IN (3)",
        "DROP TABLE old",
        "TRUNCATE new",
    ):
        source(sql)
        sync_and_compare(varve, source)


def test_a_partition_with_no_replica_identity_is_not_published(
    varve: Varve, source: Source
) -> None:
    """Or the source would refuse its own updates."""
    source(
        "CREATE TABLE t (id integer, note text) PARTITION BY LIST (id)",
        "CREATE TABLE part PARTITION OF t DEFAULT",
        "ALTER TABLE t REPLICA IDENTITY FULL",
        NOTES[1],
    )
    varve("feeds", "set", "t", "--from", source.url, "--table", "t", "--capture", "--key", "id")
    varve.run("sync", "t")
    source("UPDATE t SET note = 'x'")
    assert varve.refused("sync", "t")["code"] == "no_replica_identity"


def test_a_deferrable_key_is_refused(varve: Varve, source: Source) -> None:
    """Under `SET id = id + 1`, two rows would have one key for a while."""
    source(
        "CREATE TABLE t (id integer PRIMARY KEY DEFERRABLE, note text)",
        NOTES[1],
        "ALTER TABLE t REPLICA IDENTITY FULL",
    )
    varve("feeds", "set", "t", "--from", source.url, "--table", "t", "--capture")
    assert "deferrable" in varve.refused("sync", "t")["message"].lower()
    assert leftovers(source) == []


def test_bad_rows_of_a_snapshot_become_dead_letters(varve: Varve, source: Source) -> None:
    source(
        "CREATE TABLE t (id integer PRIMARY KEY, day date)",
        "INSERT INTO t VALUES (1, NULL), (2, 'infinity')",
    )
    assert (capture(varve, source)["total"], len(dead_letters(varve))) == (1, 1)
    source("UPDATE t SET day = NULL")
    sync_and_compare(varve, source)
    assert dead_letters(varve) == []


def test_a_stream_stops_at_the_quota(varve: Varve, source: Source) -> None:
    source(*NOTES)
    with Server(varve, "--quota-mb", 2) as server:
        set_feed(server.owner, "t", source.url, table="t", capture=True, batch_seconds=0)
        await_total(server.owner, "t", 2)

        def failure() -> Answer | None:
            source("""INSERT INTO t SELECT n, md5(n::text) || md5((-n)::text)
                FROM (SELECT max(id) AS top FROM t) q, generate_series(top + 1, top + 20000) n""")
            server.owner.finished(server.owner.send("feeds.sync", name="t").json())
            return server.owner("feeds.show", name="t").get("error")

        error = next(filter(None, (failure() for _ in range(10))), {})
        assert error.get("code") == "quota_exceeded", server.owner("quota.show")


def test_an_idle_stream_writes_only_when_asked(varve: Varve, source: Source) -> None:
    source(*NOTES)
    with Server(varve) as server:
        owner = server.owner
        set_feed(owner, "t", source.url, table="t", capture=True, batch_seconds=0)
        await_total(owner, "t", 2)
        owner("feeds.sync", name="t")
        level = owner("feeds.show", name="t")
        time.sleep(2.5)  # It looks at the source every second.
        assert owner("feeds.show", name="t")["ran_at"] == level["ran_at"]
        owner("feeds.sync", name="t")
        again = owner("feeds.show", name="t")
        assert again["confirmed_at"] > level["confirmed_at"]
        assert not again.get("next_run_at")


def test_a_stream_stops_when_its_author_loses_the_right(varve: Varve, source: Source) -> None:
    source(*NOTES)
    with Server(varve) as server:
        owner, admin = server.owner, server.add_user("admin", "admin")
        set_feed(admin, "t", source.url, table="t", capture=True, batch_seconds=0)
        await_total(owner, "t", 2)
        owner("users.update", name="admin", disabled=True)
        source("DELETE FROM t WHERE id = 1")
        assert await_state(owner, "t", "failing")["error"]["code"] == "author_gone"


def test_a_change_that_breaks_a_rule_is_a_dead_letter_until_the_row_changes(
    varve: Varve, source: Source
) -> None:
    source(*NOTES)
    capture(varve, source)
    varve("alter", "t", "--check", "one_of:note=a,b,c")
    source("INSERT INTO t VALUES (3, 'x'), (4, 'c'), (5, 'y')")
    assert varve("sync", "t")["dead_letters"] == 2
    first, _ = dead_letters(varve)
    assert first["position"].startswith("LSN ")
    assert "a, b, c" in first["reason"]
    source("UPDATE t SET note = 'a' WHERE id = 3")
    varve("sync", "t")
    assert len(dead_letters(varve)) == 1
    varve("alter", "t", "--drop-check", "one_of:note")
    assert varve("dead-letters", "replay", "t")["replayed"] == 1
    sync_and_compare(varve, source)


def test_no_replica_identity_is_refused_with_the_cure(varve: Varve, source: Source) -> None:
    source("CREATE TABLE t (id integer, note text)", NOTES[1])
    varve("feeds", "set", "t", "--from", source.url, "--table", "t", "--capture")
    error = varve.refused("sync", "t")
    assert (error["code"], leftovers(source)) == ("no_replica_identity", [])
    source(error["hint"].split("`")[1])
    assert "--key" in varve.refused("sync", "t")["hint"]
    capture(varve, source, "--key", "id")
    source("UPDATE t SET id = 3 WHERE id = 1", "DELETE FROM t WHERE id = 2")
    sync_and_compare(varve, source)


def test_a_lost_slot_is_refused_with_the_cure(varve: Varve, source: Source) -> None:
    source(*NOTES)
    capture(varve, source)
    wait_until(lambda: source(f"SELECT active {SLOTS}") == [[False]])
    source(f"SELECT pg_drop_replication_slot(slot_name) {SLOTS}", "DELETE FROM t WHERE id = 1")
    error = varve.refused("sync", "t")
    assert (error["code"], len(table(varve))) == ("slot_lost", 2)
    assert varve.shell(error["hint"].split("`")[1]).returncode == 0
    sync_and_compare(varve, source)


def test_a_lost_publication_is_refused_with_the_cure(varve: Varve, source: Source) -> None:
    source(*NOTES)
    capture(varve, source)
    source(f"DROP PUBLICATION {leftovers(source)[0][0]}", "DELETE FROM t WHERE id = 1")
    assert "varve feeds reset t" in varve.refused("sync", "t")["hint"]


def test_the_documented_rights_are_enough(varve: Varve, source: Source) -> None:
    role = f"{source.name}_reader"
    source(
        *NOTES,
        f"CREATE ROLE {role} LOGIN REPLICATION PASSWORD '{Postgres.password}'",
        f"ALTER TABLE t OWNER TO {role}",
        f"GRANT CREATE ON DATABASE {source.name} TO {role}",
    )
    source.url = source.url.replace(Postgres.user, role)
    capture(varve, source)
    source("DELETE FROM t WHERE id = 1")
    sync_and_compare(varve, source)
    varve("feeds", "remove", "t")
    assert leftovers(source) == []


def test_a_wrong_wal_level_is_refused_with_the_cure(varve: Varve) -> None:
    with Postgres(wal_level="replica") as postgres:
        source = Source(postgres)
        source(*NOTES)
        varve("feeds", "set", "t", "--from", source.url, "--table", "t", "--capture")
        error = varve.refused("sync", "t")
    assert error["code"] == "wrong_wal_level"
    assert "wal_level = logical" in error["hint"]
