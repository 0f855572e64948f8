"""Topics of a real broker."""

import base64
import json
from pathlib import Path

import pytest
from confluent_kafka import TopicPartition

from harness import delta_rs
from harness.feeds import (
    await_state,
    await_total,
    dead_letters,
    feed,
    secrets_flag,
    served,
    set_feed,
    table,
)
from harness.program import Varve, counts
from harness.server import Server
from harness.sources.kafka import Kafka


def numbered(*numbers: int) -> list[tuple[str, str]]:
    return [(str(n), json.dumps({"n": n})) for n in numbers]


def follow(varve: Varve, kafka: Kafka, topic: str, *flags: object) -> dict:
    return feed(varve, kafka.url, "--topic", topic, *flags)


def test_a_topic_is_set_later_and_each_message_lands_once(varve: Varve, kafka: Kafka) -> None:
    topic = kafka.new_topic(partitions=3)
    assert varve("feeds", "set", "t", "--from", kafka.url)["state"] == "waiting"
    assert varve.refused("sync", "t")["code"] == "no_topic"
    assert topic in varve("connections", "test", kafka.url)["items"]
    varve("feeds", "set", "t", "--topic", topic)
    assert varve("sync", "t")["version"] == 0
    kafka.send(topic, numbered(*range(30)))
    assert varve("sync", "t")["added"] == 30
    assert not varve("sync", "t")["changed"]
    kafka.send(topic, numbered(30))
    varve("sync", "t")
    assert table(varve) == [[n] for n in range(31)]
    assert varve("show", "t")["kind"] == "kafka"

    offsets = varve("feeds", "show", "t")["position"][topic]["offsets"]
    assert (len(offsets), sum(offsets.values())) == (3, 31)
    assert '"offsets"' in max(
        Path(varve("show", "t")["location"]).glob("_delta_log/*.json")
    ).read_text().replace("\\", "")
    varve("feeds", "reset", "t")
    assert varve("sync", "t")["total"] == 31
    delta_rs.check_workspace(varve)


def test_the_last_message_wins_and_a_tombstone_deletes(varve: Varve, kafka: Kafka) -> None:
    def row(id: int, note: str) -> tuple[str, str]:
        return str(id), json.dumps({"id": id, "note": note})

    topic = kafka.new_topic()
    kafka.send(
        topic,
        [row(1, "a"), row(2, "b"), row(1, "A"), row(3, "c"), ("3", None), ("8", None), row(4, "d")],
    )
    follow(varve, kafka, topic, "--key", "id")
    assert table(varve) == [[1, "A"], [2, "b"], [4, "d"]]
    kafka.send(topic, [("1", None), row(1, "back"), ('{"id": 2}', None)])
    assert counts(varve("sync", "t")) == (0, 1, 0, 1, 2)
    kafka.send(topic, [("4", None)])
    varve("sync", "t")
    assert (table(varve), dead_letters(varve)) == ([[1, "back"]], [])


def test_paths_pick_exact_values(varve: Varve, kafka: Kafka) -> None:
    topic = kafka.new_topic()
    kafka.send(
        topic,
        [(None, '{"after": {"id": 9007199254740993, "sum": 12345678901234567890.10}, "op": "c"}')],
    )
    follow(varve, kafka, topic, "--path", "id=$.after.id", "--path", "total=$.after.sum")
    assert table(varve) == [["9007199254740993", "12345678901234567890.10"]]


def test_bad_messages_become_dead_letters_and_are_replayed(varve: Varve, kafka: Kafka) -> None:
    topic = kafka.new_topic()
    varve("feeds", "set", "t", "--from", kafka.url, "--topic", topic)
    kafka.send(topic, [(None, '{"n": 1, "status": "open"}')])
    varve("sync", "t")
    varve("alter", "t", "--check", "one_of:status=open")
    bad = [
        '{"n": 2, "status": "new"}',
        '{"n": "x"}',
        "{broken",
        "[1]",
        b"\xff\x00",
        "",
        None,
        '{"n": 7} {"n": 8}',
    ]
    kafka.send(topic, [("k", value) for value in [*bad, '{\n"n": 3,\n"status": "open"}']])
    answer = varve("sync", "t")
    assert (answer["added"], answer["dead_letters"]) == (1, len(bad)), table(varve)
    letters = sorted(dead_letters(varve), key=lambda letter: letter["position"])
    assert [letter["position"] for letter in letters] == [
        f"partition 0, offset {n + 1}" for n in range(len(bad))
    ]
    assert all(letter["reason"] for letter in letters)
    assert (letters[0]["record"], base64.b64decode(letters[4]["record"])) == (bad[0], bad[4])

    varve("alter", "t", "--drop-check", "one_of:status")
    replay = varve("dead-letters", "replay", "t")
    assert (replay["replayed"], replay["still_dead"]) == (1, len(bad) - 1)
    assert not varve("dead-letters", "replay", "t")["changed"]
    assert varve("dead-letters", "discard", "t")["discarded"] == len(bad) - 1
    assert not varve("sync", "t")["changed"]
    assert (table(varve), dead_letters(varve)) == ([[1, "open"], [2, "new"], [3, "open"]], [])


def test_a_first_message_that_is_bad_does_not_stop_the_stream(varve: Varve, kafka: Kafka) -> None:
    topic = kafka.new_topic()
    kafka.send(topic, [(None, "hello")])
    assert follow(varve, kafka, topic, "--key", "n")["dead_letters"] == 1
    kafka.send(topic, [(None, "{}"), *numbered(1)])
    varve("sync", "t")
    assert (table(varve), len(dead_letters(varve))) == ([[1]], 2)


def test_only_committed_transactions_are_read(varve: Varve, kafka: Kafka) -> None:
    topic, producer = kafka.new_topic(), kafka.producer(transactional_id="tests")

    def begin(n: int) -> None:
        producer.begin_transaction()
        producer.produce(topic, json.dumps({"n": n}))
        producer.flush()

    producer.init_transactions()
    begin(1)
    producer.commit_transaction()
    begin(2)
    producer.abort_transaction()
    begin(3)
    follow(varve, kafka, topic)
    assert table(varve) == [[1]]
    producer.commit_transaction()
    begin(4)  # It begins only once the last has been marked as committed.
    producer.abort_transaction()
    varve("sync", "t")
    assert table(varve) == [[1], [3]]


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_compressed_batches(varve: Varve, kafka: Kafka, codec: str) -> None:
    topic = kafka.new_topic()
    kafka.send(topic, numbered(*range(200)), compression_type=codec)
    assert follow(varve, kafka, topic)["added"] == 200


def test_batches_go_by_size_or_by_time(varve: Varve, kafka: Kafka) -> None:
    topic = kafka.new_topic()
    kafka.send(topic, numbered(*range(25)))
    with Server(varve) as server:
        owner = server.owner
        set_feed(owner, "t", kafka.url, topic=topic, batch_rows=10, batch_seconds=600)
        await_total(owner, "t", 20)
        assert await_state(owner, "t", "following")["lag"] in range(6)
        owner("feeds.set", name="t", batch_seconds=1)
        await_total(owner, "t", 25)
        assert [v["added"] for v in owner("versions.list", name="t")["versions"]] == [5, 10, 10]
        kafka.add_partitions(topic, 4)
        kafka.send(topic, numbered(*range(25, 45)))
        await_total(owner, "t", 45)
        assert served(owner, "SELECT count(DISTINCT n) FROM t") == [[45]]


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256"])
def test_sasl_over_tls(varve: Varve, kafka: Kafka, mechanism: str) -> None:
    topic = kafka.new_topic()
    kafka.send(topic, numbered(1))
    untrusted = f"kafka://{kafka.user}@{kafka.secure_brokers}?tls=true&mechanism={mechanism}"
    url = f"{untrusted}&ca_file={kafka.ca_file}"
    assert (
        feed(varve, url, "--topic", topic, *secrets_flag(varve, password=kafka.password))["added"]
        == 1
    )
    error = varve.refused(
        "connections", "test", untrusted, *secrets_flag(varve, password=kafka.password)
    )
    assert "certificate" in error["message"]
    error = varve.refused("connections", "test", url, *secrets_flag(varve, password="wrong-one"))
    assert "authentication" in error["message"].lower()


@pytest.mark.parametrize(("cure", "rows"), [("reset t", [[2]]), ("set t --skip-lost", [[0], [2]])])
def test_messages_that_expired_unread_stop_the_feed(
    varve: Varve, kafka: Kafka, cure: str, rows: list
) -> None:
    topic, admin = kafka.new_topic(), kafka.admin()
    kafka.send(topic, numbered(0))
    follow(varve, kafka, topic)
    kafka.send(topic, numbered(1, 2))
    (deleted,) = admin.delete_records([TopicPartition(topic, 0, 2)]).values()
    deleted.result()
    error = varve.refused("sync", "t")
    assert (error["code"], table(varve)) == ("offsets_lost", [[0]])
    varve("feeds", *cure.split())
    varve("sync", "t")
    assert table(varve) == rows


def test_each_topic_keeps_its_offsets(varve: Varve, kafka: Kafka) -> None:
    first, second = kafka.new_topic(), kafka.new_topic()
    for n, topic in enumerate([first, second, first]):
        kafka.send(topic, numbered(n))
        follow(varve, kafka, topic)
    assert table(varve) == [[0], [1], [2]]


def test_a_replay_takes_todays_paths(varve: Varve, kafka: Kafka) -> None:
    topic, moved = kafka.new_topic(), '{"after": {"id": 2}}'
    kafka.send(topic, [(None, '{"id": 1}'), (None, moved)])
    follow(varve, kafka, topic, "--key", "id", "--path", "id=$.id")
    assert [letter["record"] for letter in dead_letters(varve)] == [moved]
    varve("feeds", "set", "t", "--path", "id=$.after.id")
    varve("dead-letters", "replay", "t")
    assert table(varve) == [[1], [2]]


@pytest.mark.parametrize("messages", [1, 5], ids=["shorter", "longer"])
def test_a_topic_that_was_made_anew_stops_the_feed(
    varve: Varve, kafka: Kafka, messages: int
) -> None:
    topic, admin = kafka.new_topic(), kafka.admin()
    kafka.send(topic, numbered(0, 1, 2))
    follow(varve, kafka, topic)
    admin.delete_topics([topic])[topic].result()
    kafka.send(kafka.new_topic(name=topic), numbered(*range(10, 10 + messages)))
    assert varve.refused("sync", "t")["code"] == "offsets_lost"


def test_an_unknown_topic_is_named(varve: Varve, kafka: Kafka) -> None:
    varve("feeds", "set", "t", "--from", kafka.url, "--topic", "absent")
    assert "absent" in varve.refused("sync", "t")["message"]


def test_each_broker_must_be_allowed(varve: Varve, kafka: Kafka) -> None:
    """127.1 is another name for the broker, which then gives its own as 127.0.0.1."""
    topic = kafka.new_topic()
    kafka.send(topic, numbered(1))
    varve("outbound", "set", "127.1")
    varve("feeds", "set", "t", "--from", f"kafka://127.1:{kafka.port}", "--topic", topic)
    assert varve.refused("sync", "t")["code"] == "address_not_allowed"
    varve("outbound", "set", "127.1", kafka.host)
    assert varve("sync", "t")["added"] == 1
