"""Events in Segment's shape, and logs as JSON Lines and OTLP."""

import gzip
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from harness.feeds import served
from harness.program import Answer, Varve
from harness.server import Server

TRACE, SPAN = "5b8efff798038103d269b633813fc60c", "eee19b7ec3c1b174"


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(Varve(tmp_path_factory.mktemp("events"))) as server:
        yield server


class Inbox:
    """An empty dataset, and a sender that has only its push key."""

    def __init__(self, server: Server, **fields: object) -> None:
        self.owner, self.name = server.owner, f"inbox{len(server.callers)}"
        self.owner("datasets.create", name=self.name, **fields)
        self.sender = self.owner.with_key(kind="push", datasets=[self.name])
        self.address = f"/api/v1/datasets/{self.name}/v1"

    def post(self, route: str, body: object, **options) -> httpx.Response:
        content = body if isinstance(body, str | bytes) else json.dumps(body)
        headers = {"Content-Type": "application/json"} | options.pop("headers", {})
        return self.sender.http.post(
            f"{self.address}/{route}", content=content, headers=headers, **options
        )

    def send(self, route: str, body: object, **options) -> Answer:
        response = self.post(route, body, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def rows(self, columns: str) -> list[list]:
        return served(self.owner, f"SELECT {columns} FROM {self.name} ORDER BY ALL")

    def dead_letters(self) -> list[Answer]:
        return self.owner("dead_letters.list", name=self.name)["dead_letters"]


@pytest.fixture
def inbox(server: Server) -> Inbox:
    return Inbox(server)


def otlp(*records: object, **resource_fields: object) -> Answer:
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "till"}}]}
    scopes = [{"scope": {"name": "audit", "version": "1"}, "logRecords": records}]
    return {"resourceLogs": [{"resource": resource, "scopeLogs": scopes, **resource_fields}]}


def test_track_identify_and_a_batch(inbox: Inbox) -> None:
    inbox.send(
        "track",
        {
            "messageId": "1",
            "userId": "007",
            "event": "Paid",
            "properties": {"sum": 5},
            "timestamp": "2024-01-02T03:04:05.678+01:00",
        },
    )
    inbox.send("identify", {"messageId": "2", "anonymousId": "a", "traits": {"plan": "pro"}})
    batch = [{"type": "page", "messageId": "3", "userId": 42, "context": {"ip": "own"}}]
    inbox.send("batch", {"batch": batch, "context": {"ip": "shared", "locale": "de"}})
    assert inbox.rows(
        "message_id, type, event, user_id, anonymous_id, properties, traits, context"
    ) == [
        ["1", "track", "Paid", "007", None, {"sum": 5}, None, None],
        ["2", "identify", None, None, "a", None, {"plan": "pro"}, None],
        ["3", "page", None, "42", None, None, None, {"ip": "own", "locale": "de"}],
    ]
    first, *others = inbox.rows('message_id, "timestamp", received_at')
    assert first[1] == "2024-01-02T02:04:05.678Z"
    assert all(timestamp == received for _, timestamp, received in others)


def test_a_repeated_message_id_counts_once(inbox: Inbox) -> None:
    inbox.send(
        "batch", [{"messageId": "1", "event": "first"}, {"messageId": "1", "event": "second"}]
    )
    assert not inbox.send("track", {"messageId": "1", "event": "third"})["changed"]
    inbox.send("batch", [{"event": "no id"}, {"event": "no id"}])
    assert inbox.rows("event") == [["first"], ["no id"], ["no id"]]
    assert inbox.dead_letters() == []


def test_unknown_fields_are_kept_with_every_digit(inbox: Inbox) -> None:
    inbox.send(
        "track",
        '{"event": "a", "channel": "web", "writeKey": "k", '
        '"properties": {"id": 9007199254740993, "sum": 1.10}}',
    )
    assert inbox.rows("_extra, properties::TEXT") == [
        [{"channel": "web"}, '{"id":9007199254740993,"sum":1.10}']
    ]


def test_a_push_key_is_taken_as_segments_libraries_send_it(inbox: Inbox, server: Server) -> None:
    def status(body: Answer, **options) -> int:
        return server.nobody.http.post(f"{inbox.address}/batch", json=body, **options).status_code

    batch = {"batch": [{"type": "track", "event": "a"}]}
    assert status(batch, auth=(inbox.sender.key, "")) == 200
    assert status(batch) == status(batch, auth=("wrong", "")) == 401
    assert status(batch, auth=(Inbox(server).sender.key, "")) in (403, 404)
    assert inbox.rows("count(*)") == [[1]]


@pytest.mark.parametrize(
    ("route", "body"), [("batch", {"batch": [{"event": "a"}]}), ("logs", otlp({}))]
)
def test_a_body_may_be_gzipped(inbox: Inbox, route: str, body: Answer) -> None:
    inbox.send(
        route, gzip.compress(json.dumps(body).encode()), headers={"Content-Encoding": "gzip"}
    )
    assert inbox.rows("count(*)") == [[1]]


def test_small_requests_share_commits(inbox: Inbox) -> None:
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda n: inbox.send("track", {"messageId": str(n)}), range(96)))
    assert {answer["accepted"] for answer in answers} == {1}
    assert inbox.rows("count(DISTINCT message_id), count(*)") == [[96, 96]]
    assert max(answer["version"] for answer in answers) < 96


def test_a_bad_event_is_set_aside_and_its_neighbours_land(inbox: Inbox) -> None:
    answer = inbox.send("batch", [{"event": "good"}, {"event": "late", "timestamp": "noon"}, 7])
    assert (answer["accepted"], answer["dead_letters"]) == (1, 2)
    late, _ = sorted(inbox.dead_letters(), key=lambda letter: letter["position"])
    assert late["position"].startswith("record 2 ")
    assert "timestamp" in late["reason"]
    assert json.loads(late["record"])["timestamp"] == "noon"
    assert inbox.rows("event") == [["good"]]


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("batch", "{broken", 400),
        ("track", "7", 400),
        ("logs", b"\n\x02\x08\x01", 415),
        ("logs", '{"n": 1}', 400),
        ("lines", b" " * (8 << 20) + b"{}", 413),
    ],
    ids=range(5),
)
def test_a_body_of_the_wrong_shape_is_refused(
    inbox: Inbox, route: str, body: str, status: int
) -> None:
    response = inbox.post(route, body)
    assert response.status_code == status, response.text
    assert inbox.owner("datasets.show", name=inbox.name)["version"] == 0


def test_json_lines_give_their_own_columns(inbox: Inbox) -> None:
    inbox.send("lines", '{"level": "info", "ms": 3}\r\n\n{"level": "info", "ms": 3}')
    answer = inbox.send("lines", '{"level": "warn", "host": "b"}\npanic: oh\n{"ms": "slow"}\n')
    assert (answer["accepted"], answer["dead_letters"]) == (1, 2)
    assert inbox.rows("level, ms, _extra") == [
        ["info", 3, None],
        ["info", 3, None],
        ["warn", None, {"host": "b"}],
    ]


def test_dead_letters_are_paged_replayed_and_discarded(server: Server) -> None:
    check = {"kind": "one_of", "columns": ["level"], "values": ["info"]}
    inbox = Inbox(
        server, structure={"columns": [{"name": "level", "type": "text"}], "checks": [check]}
    )
    owner, named = server.owner, {"name": inbox.name}
    inbox.send("lines", "\n".join(json.dumps({"level": level}) for level in "abc"))
    page = owner("dead_letters.list", limit=2, **named)
    rest = owner("dead_letters.list", cursor=page["next_cursor"], **named)
    first, second, _ = (letter["number"] for letter in page["dead_letters"] + rest["dead_letters"])
    assert page["total"] == owner("feeds.show", **named)["dead_letters"] == 3
    owner("proposals.alter", drop_check=["one_of:level"], **named)
    assert owner("dead_letters.replay", numbers=[first], **named)["replayed"] == 1
    assert owner.refused("dead_letters.replay", numbers=[first], **named)["code"] == "not_found"
    assert owner("dead_letters.discard", numbers=[second], **named)["discarded"] == 1
    owner("dead_letters.replay", **named)
    assert (inbox.rows("level"), inbox.dead_letters()) == ([["a"], ["c"]], [])


def test_otlp_records_are_unwrapped(inbox: Inbox) -> None:
    values = {
        "big": {"intValue": "9007199254740993"},
        "small": {"intValue": 7},
        "share": {"doubleValue": 0.5},
        "list": {"arrayValue": {"values": [{"boolValue": False}, {}]}},
        "map": {"kvlistValue": {"values": [{"key": "a", "value": {"stringValue": "b"}}]}},
    }
    full = {
        "timeUnixNano": "1704164645000006000",
        "observedTimeUnixNano": 1704164646000000000,
        "severityNumber": 17,
        "body": {"stringValue": "It broke."},
        "attributes": [{"key": key, "value": value} for key, value in values.items()],
        "traceId": TRACE.upper(),
        "spanId": SPAN,
    }
    inbox.send("logs", otlp(full))
    assert inbox.rows("*") == [
        [
            "2024-01-02T03:04:05.000006Z",
            "2024-01-02T03:04:06Z",
            "ERROR",
            17,
            "till",
            "It broke.",
            {
                "big": 9007199254740993,
                "small": 7,
                "share": 0.5,
                "list": [False, None],
                "map": {"a": "b"},
            },
            {"service.name": "till"},
            {"name": "audit", "version": "1"},
            TRACE,
            SPAN,
        ]
    ]


def test_otlp_loses_neither_nanoseconds_nor_unknown_fields(inbox: Inbox) -> None:
    record = {"timeUnixNano": "1704164645000006789", "eventName": "paid", "body": {"intValue": "5"}}
    inbox.send("logs", otlp(record, schemaUrl="urn:schema:1"))
    ((*columns, extra),) = inbox.rows("*, _extra")
    assert extra.items() >= {"timeUnixNano": record["timeUnixNano"], "eventName": "paid"}.items()
    assert "urn:schema:1" in str([columns, extra])
    assert inbox.rows("body") == [["5"]]


def test_an_empty_otlp_request_succeeds(inbox: Inbox) -> None:
    assert inbox.send("logs", {})["accepted"] == inbox.send("logs", otlp())["accepted"] == 0
