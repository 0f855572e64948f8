"""Seeded workloads during which varve and the source are each killed and started again.

A seed fixes the work and the order of the kills. What varve is doing just then is left to chance.
"""

import json
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import httpx
import pytest

from harness.feeds import Source, await_state, postgres_source, served, set_feed, table
from harness.program import PATIENCE_SECONDS, Varve
from harness.server import Server, wait_until
from harness.sources.kafka import Kafka
from harness.sources.mysql import Mysql
from harness.sources.postgres import Postgres
from harness.sources.service import Service

LARGE = "(SELECT string_agg(md5((n + {})::text), '') FROM generate_series(1, 200) n)"


def with_kills(
    random: Random, server: Server, source: Service, steps: int, source_kills: int
) -> Iterator[int]:
    """Counts the steps. The source goes down between some, and varve for the length of others."""
    kills = random.sample(range(5, steps), 5 + source_kills)
    for step in range(steps):
        time.sleep(random.random() / 50)
        if step in kills:
            await_state(server.owner, "t", "following")
        yield step
        if step in kills:
            time.sleep(random.random() / 10)
        if step in kills[:5]:
            server.kill()
            server.start()
        elif step in kills:
            with source.killed():
                pass


def catch_up(server: Server, name: str) -> None:
    await_state(server.owner, name, "following")
    server.owner("feeds.sync", name=name)


def random_change(random: Random) -> str:
    id, n = random.randrange(30), random.randrange(1000)
    large = random.choice(["NULL", LARGE.format(n)])
    changes = {
        f"INSERT INTO t VALUES ({id}, {n}, {large}) ON CONFLICT DO NOTHING": 40,
        f"UPDATE t SET n = {n} WHERE id % 5 = {id % 5}": 25,
        f"UPDATE t SET id = {n % 30} WHERE id = {id} AND {n % 30} NOT IN (SELECT id FROM t)": 20,
        f"DELETE FROM t WHERE id = {id}": 10,
        "SAVEPOINT s; DELETE FROM t; ROLLBACK TO s": 4,
        "TRUNCATE t": 1,
    }
    return random.choices(list(changes), list(changes.values()))[0]


@pytest.mark.parametrize("seed", [1, 2])
def test_capture(varve: Varve, postgres: Postgres, seed: int) -> None:
    random, state = Random(seed), "SELECT id, n, md5(large) FROM t ORDER BY id"
    with postgres_source(postgres) as source, Server(varve) as server:
        owner = server.owner
        source("CREATE TABLE t (id integer PRIMARY KEY, n integer, large text)")
        set_feed(owner, "t", source.url, table="t", capture=True, batch_rows=3, batch_seconds=0)
        states = [[]]
        for _ in with_kills(random, server, postgres, steps=70, source_kills=2):
            changes = [random_change(random) for _ in range(random.randint(1, 8))]
            states.append(
                source("BEGIN", *changes, random.choice(["COMMIT"] * 9 + ["ROLLBACK"]), state)
            )
        catch_up(server, "t")
        assert served(owner, state) == states[-1]
        assert owner("feeds.show", name="t")["dead_letters"] == 0
        # Each version is what the source held after some transaction, and they come in its order.
        for version in range(1, owner("datasets.show", name="t")["version"] + 1):
            states = states[states.index(served(owner, state, at={"t": str(version)})) :]
        owner("datasets.verify", name="t")


def test_a_snapshot_of_a_busy_table_that_is_killed_again_and_again(
    varve: Varve, postgres: Postgres
) -> None:
    random, sums = (
        Random(3),
        "SELECT count(*)::INTEGER, sum(n)::INTEGER, sum(n * id)::INTEGER FROM t",
    )
    with postgres_source(postgres) as source, postgres.connect(source.name) as writer:
        source(
            "CREATE TABLE t (id integer PRIMARY KEY, n integer)",
            "INSERT INTO t SELECT generate_series(1, 50000), 0",
        )
        varve("feeds", "set", "t", "--from", source.url, "--table", "t", "--capture")
        patience, status = 0.02, None
        while status != 0:
            with varve.start("sync", "t") as sync:
                deadline = time.monotonic() + (patience := patience * 1.4)
                while time.monotonic() < deadline and sync.poll() is None:
                    giver, taker = random.sample(range(1, 50001), 2)
                    move = "UPDATE t SET n = n + {} WHERE id = {};"
                    writer.execute(move.format(-1, giver) + move.format(1, taker))
                    time.sleep(0.002)
                sync.kill()
                assert (status := sync.wait()) <= 0, sync.stderr.read()
        assert varve.rows(sums, "--at", "t=1")[0][:2] == [50000, 0]
        varve("sync", "t")
        assert varve.rows(sums) == source(sums)
        assert source(
            "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"
        ) == [[1]]


def test_kafka(varve: Varve, kafka: Kafka) -> None:
    """One topic feeds `t`, which has a key, and `log`, which has none and so shows any repeat."""
    random, topic = Random(4), kafka.new_topic(partitions=3)
    latest, log, bad, tombstones = {}, [], [], 0
    kafka.send(topic, [("0", '{"id": 0, "n": -1}')])
    with Server(varve) as server:
        owner, producer = server.owner, kafka.producer()
        for name, key in (("t", ["id"]), ("log", [])):
            set_feed(owner, name, kafka.url, topic=topic, key=key, batch_rows=20, batch_seconds=0)
        latest[0], log = -1, [[0, -1]]
        for _ in with_kills(random, server, kafka, steps=60, source_kills=1):
            for _ in range(random.randint(1, 15)):
                id, n, roll = random.randrange(40), len(log), random.random()
                if roll < 0.05:
                    bad.append(value := f"bad {len(bad)}")
                elif roll < 0.2:
                    value, tombstones = None, tombstones + 1
                    latest.pop(id, None)
                else:
                    value, latest[id] = json.dumps({"id": id, "n": n}), n
                    log.append([id, n])
                producer.produce(topic, value, str(id))
            assert producer.flush(PATIENCE_SECONDS) == 0
        for name, unfit in (("t", 0), ("log", tombstones)):
            catch_up(server, name)
            letters = owner("dead_letters.list", name=name, limit=1000)["dead_letters"]
            assert sorted(x["record"] for x in letters if not x.get("removes")) == sorted(bad)
            assert len(letters) == len(bad) + unfit
        assert dict(served(owner, "FROM t")) == latest
        assert served(owner, "FROM log ORDER BY n") == log
        owner("datasets.verify", name="t")


def check_watermark_workload(varve: Varve, source: Source, random: Random) -> None:
    """With no key, so that a row which is fetched twice would show."""
    source("CREATE TABLE t (id integer, mark integer)")
    varve("feeds", "set", "t", "--from", source.url, "--table", "t", "--watermark", "mark")
    started, mark = time.monotonic(), 0
    varve("sync", "t")
    usual, source_kills = time.monotonic() - started, random.sample(range(20), 2)
    for step in range(20):
        rows = [
            f"({random.randrange(5)}, {(mark := mark + (random.random() < 0.05))})"
            for _ in range(random.randint(1, 40))
        ]
        source(f"INSERT INTO t VALUES {', '.join(rows)}")
        with varve.start("sync", "t") as sync:
            time.sleep(random.uniform(0.3, 1.5) * usual)
            if step in source_kills:
                with source.server.killed():
                    assert sync.wait(PATIENCE_SECONDS) in (0, 1), sync.stderr.read()
            sync.kill()
    varve("sync", "t")
    assert table(varve) == source("SELECT * FROM t ORDER BY 1, 2")
    varve("verify")


def test_a_watermark_on_postgres(varve: Varve, postgres: Postgres) -> None:
    check_watermark_workload(varve, Source(postgres), Random(5))


def test_a_watermark_on_mysql(varve: Varve, mysql: Mysql) -> None:
    check_watermark_workload(varve, Source(mysql), Random(6))


def test_an_acknowledged_event_survives_and_a_resent_one_counts_once(varve: Varve) -> None:
    random, sent, acknowledged, set_aside = Random(7), [], [], []
    with Server(varve) as server, ThreadPoolExecutor(4) as pool:
        server.owner("datasets.create", name="t")
        sender = server.owner.with_key(kind="push", datasets=["t"])

        def send(*events: dict) -> None:
            sender("events.batch", name="t", content=json.dumps(events))

        def send_until_it_is_down(prefix: str) -> None:
            with suppress(httpx.TransportError):
                for n in range(1_000_000):
                    sent.append(id := f"{prefix}-{n}")
                    send({"messageId": id}, {"messageId": f"bad-{id}", "timestamp": "noon"})
                    acknowledged.append(id)

        for life in range(4):
            enough = len(acknowledged) + random.randint(3, 12)
            senders = [pool.submit(send_until_it_is_down, f"{life}-{n}") for n in range(4)]
            wait_until(lambda: len(acknowledged) >= enough or any(s.done() for s in senders))  # noqa: B023
            time.sleep(random.random() / 20)
            server.kill()
            for each in senders:
                each.result()
            server.start()
            stored = {id for (id,) in served(server.owner, "SELECT message_id FROM t")}
            letters = server.owner("dead_letters.list", name="t", limit=1000)["dead_letters"]
            set_aside = Counter(json.loads(x["record"])["message_id"][4:] for x in letters)
            assert stored >= set(acknowledged)
            assert set_aside == Counter(stored)
        send(*({"messageId": id} for id in sent))
        assert sorted(id for (id,) in served(server.owner, "SELECT message_id FROM t")) == sorted(
            sent
        )
