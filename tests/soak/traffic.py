"""Writers, readers and a stream, each of which turns to either node and notes what it was told."""

import itertools
import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any

import httpx

from harness.feeds import set_feed
from harness.program import PATIENCE_SECONDS, Answer
from harness.server import Server, wait_until
from harness.sources.kafka import Kafka
from soak.check import BAD_EVERY, COLUMNS, DIGEST, PARTITIONS, Table, Write, check_prefixes

ACCOUNTS = 60

# After these a write may or may not be there. Any other refusal says that it is not.
UNKNOWN = {"no_answer", "outcome_unknown", "interrupted"}


class Traffic:
    def __init__(self, servers: list[Server], kafka: Kafka, seed: int) -> None:
        self.servers, self.kafka, self.seed = servers, kafka, seed
        self.tables = [
            Table("accounts", key=["id"]),
            Table("ledger", key=[]),
            Table("stock", key=["id"]),
        ]
        self.topic = kafka.new_topic(PARTITIONS)
        self.sent = 0  # To each partition.
        self.refusals: Counter[str] = Counter()
        self.disk_refusals: Counter[Server] = Counter()
        self._stream_sights: list[int] = []  # Its versions, as the reader saw them.
        self._ending = threading.Event()
        self._threads: list[Future[None]] = []

        varve = servers[0].varve
        for table in self.tables:
            varve.create(table.name, dict.fromkeys(COLUMNS, "int64"), key=table.key)
        columns = [{"name": name, "type": "int64"} for name in ("part", "n")]
        servers[0].owner(
            "datasets.create", name="events", kind="kafka", structure={"columns": columns}
        )
        set_feed(servers[0].owner, "events", kafka.url, topic=self.topic, batch_seconds=1)

    @contextmanager
    def flowing(self) -> Iterator[None]:
        accounts, ledger, stock = self.tables
        writers = [
            *(
                partial(way, table)
                for way in (self.push, self.load)
                for table in (accounts, ledger)
            ),
            partial(self.push_or_edit, stock),
            partial(self.edit, accounts),
        ]
        with ThreadPoolExecutor(len(writers) + 2) as pool:
            for number, writer in enumerate(writers):
                stamps = itertools.count(number + 1, len(writers))
                self._threads.append(pool.submit(self.repeat, number, partial(writer, stamps)))
            self._threads += [pool.submit(self.repeat, -1, self.read), pool.submit(self.produce)]
            try:
                yield
            finally:
                self._ending.set()
        for thread in self._threads:
            thread.result()

    def acknowledged(self) -> int:
        """How many writes have been. It raises what a writer or the reader has found."""
        for thread in filter(Future.done, self._threads):
            thread.result()
        return sum(write.fate == "acknowledged" for t in self.tables for write in t.writes)

    def settle(self) -> None:
        """Waits for the jobs whose senders got no answer, and for the stream."""
        owner = self.servers[0].owner
        wait_until(lambda: not any(owner("jobs.list", state=s)["jobs"] for s in UNDER_WAY))
        owner("feeds.pause", name="events")  # It may be waiting out its last failure.
        owner("feeds.resume", name="events")
        owner("feeds.sync", name="events")

    def counts(self) -> dict[str, Counter[str]]:
        reads = Counter({table.name: len(table.sights) for table in self.tables})
        batches = max(self._stream_sights, default=0)
        return {
            "Writes": Counter(f"{w.way}: {w.fate}" for t in self.tables for w in t.writes),
            "Reads": reads + Counter(events=len(self._stream_sights)),
            f"Messages, in at least {batches} batches": Counter(sent=self.sent * PARTITIONS),
            "Failures that callers met": self.refusals,
        }

    def repeat(self, number: int, step: Callable[[Random], None]) -> None:
        chance = Random(f"{self.seed} {number}")
        while not self._ending.wait(0.05):
            step(chance)

    def ask(self, operation: str, /, **fields: Any) -> Answer:
        """The answer of either node. A failure is an `error`, and never the caller's fault."""
        server = Random().choice(self.servers)
        try:
            response = server.owner.send(operation, **fields)
            answer = response.json()
            assert response.is_success or response.status_code >= 500, f"{operation}: {answer}"
        except httpx.ConnectError:
            answer = {"error": {"code": "not_sent"}}
        except httpx.TransportError:
            answer = {"error": {"code": "no_answer"}}
        if code := code_of(answer):
            assert code != "internal", f"{operation}: {answer}"
            self.refusals[code] += 1
            is_reading = operation in (
                "query.run",
                "datasets.edit",
            )  # These may blame the store so.
            self.disk_refusals[server] += code in ("io_failed", "disk_full") and not is_reading
        return answer

    def insist(self, operation: str, /, **fields: Any) -> Answer:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while code_of(answer := self.ask(operation, **fields)):
            assert time.monotonic() < deadline, f"{operation}: {answer}"
            time.sleep(0.05)
        return answer

    def push(self, table: Table, stamps: Iterator[int], chance: Random) -> None:
        """Sends the same rows with the same idempotency key until they are taken."""
        write = new_load("push", table, next(stamps), chance)
        fields = {"mode": write.mode, "idempotency_key": str(write.stamp)}
        note(
            table,
            write,
            self.insist("datasets.push", name=table.name, content=csv(write), **fields),
        )

    def load(self, table: Table, stamps: Iterator[int], chance: Random) -> None:
        """Asks once for a job, and follows it to its end."""
        write = new_load("job", table, next(stamps), chance)
        upload = self.insist("uploads.create", name="rows.csv", content=csv(write))
        job = self.ask("datasets.load", name=table.name, files=[upload["id"]], mode=write.mode)
        while job.get("state") in UNDER_WAY:
            job = self.insist("jobs.show", id=job["id"], wait=5)
        note(table, write, job.get("answer") or {"error": job["error"]})

    def edit(self, table: Table, stamps: Iterator[int], chance: Random) -> None:
        write = Write("edit", next(stamps), "edit", remainder=chance.randrange(5))
        table.writes.append(write)
        note(table, write, self.ask("datasets.edit", sql=write.sql(table)))

    def push_or_edit(self, table: Table, stamps: Iterator[int], chance: Random) -> None:
        """For a table of its own. Among other writers an edit loses most races."""
        (self.push if chance.random() < 0.3 else self.edit)(table, stamps, chance)

    def read(self, chance: Random) -> None:
        for table in self.tables:
            acknowledged = table.newest_acknowledged
            answer = self.ask("query.run", sql=f"SELECT {DIGEST} FROM {table.name}")
            if not code_of(answer):
                version = answer["datasets"][table.name]["version"]
                assert version >= acknowledged, f"{table.name} went back to version {version}"
                table.sights.append((version, [int(value or 0) for value in answer["rows"][0]]))
        sql = "SELECT count(*), count(DISTINCT n), max(n) FROM events GROUP BY part"
        if not code_of(answer := self.ask("query.run", sql=sql)):
            check_prefixes(answer["rows"])
            self._stream_sights.append(answer["datasets"]["events"]["version"])
        time.sleep(0.1)

    def produce(self) -> None:
        producer = self.kafka.producer()
        while not self._ending.wait(0.02):
            self.sent += 1
            for part in range(PARTITIONS):
                n = self.sent if self.sent % BAD_EVERY else f"bad {self.sent}"
                producer.produce(self.topic, json.dumps({"part": part, "n": n}), partition=part)
            producer.poll(0)
        assert producer.flush(PATIENCE_SECONDS) == 0


UNDER_WAY = ("queued", "running")


def code_of(answer: Answer) -> str | None:
    """Why a request failed. A job's report may tell of a failure, and be none itself."""
    return answer["error"]["code"] if set(answer) == {"error"} else None


def new_load(way: str, table: Table, stamp: int, chance: Random) -> Write:
    mode = chance.choice(["upsert"] * 9 + ["replace"]) if table.key else "append"
    ids = chance.sample(range(ACCOUNTS), 30 if mode == "replace" else chance.randint(1, 5))
    write = Write(way, stamp, mode, [(id, chance.randrange(1000), stamp) for id in ids])
    table.writes.append(write)
    return write


def csv(write: Write) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in [COLUMNS, *write.rows])


def note(table: Table, write: Write, answer: Answer) -> None:
    if code := code_of(answer):
        write.fate, write.code = "unknown" if code in UNKNOWN else "refused", code
        return
    write.fate = "acknowledged"
    write.version = answer["version"] if answer["changed"] or write.way != "edit" else None
    table.newest_acknowledged = max(table.newest_acknowledged, answer["version"])
