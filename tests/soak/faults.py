"""What is done to the nodes, their store and their catalog. Only a fault that strikes counts."""

import resource
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Self

from harness.nodes import silenced
from harness.server import Server, wait_until
from harness.sources.postgres import Postgres
from harness.store_proxy import Fault
from soak.proxy import Ambush, Plan
from soak.traffic import Traffic

LEASE_SECONDS = 2
LEAST_SECONDS_APART = 0.2
SLOWEST = "S3: silent until the node gave up"
COMMIT = r"^PUT .*/_delta_log/\d+\.json"


class Faults:
    def __init__(self, chance: Random, traffic: Traffic, postgres: Postgres, proxy: Ambush) -> None:
        self.chance, self.traffic, self.postgres, self.proxy = chance, traffic, postgres, proxy
        self.struck: Counter[str] = Counter()

        # Each with its share of a hundred.
        self.kinds: dict[str, tuple[int, Callable[[], bool]]] = {
            "node: kill -9": (10, self.kill),
            "node: stopped past its lease": (1, self.silence),
            "node: disk full": (8, self.fill_disk),
            "PostgreSQL: killed and restarted": (2, partial(self.restart, postgres.kill)),
            "PostgreSQL: stopped and restarted": (1, partial(self.restart, postgres.stop)),
            "S3: 500": (15, partial(self.spoil, "error")),
            "S3: 503": (10, partial(self.spoil, "slow_down")),
            "S3: storage full": (10, partial(self.spoil, "full")),
            "S3: done, and the answer lost": (15, partial(self.spoil, "drop_answer")),
            "S3: answer cut short": (10, partial(self.spoil, "cut")),
            "S3: stalled, then dropped": (6, partial(self.spoil, "stall")),
            "S3: timed out, and done later": (12, partial(self.spoil, "deliver_late")),
            SLOWEST: (0, self.outwait),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.proxy.calm()

    def strike(self, faults: int) -> None:
        """A write is acknowledged after every few, so that they never fall on an idle system."""
        written = 0
        for kind in self.order(is_long=faults >= 500):
            began = time.monotonic()
            if self.kinds[kind][1]():
                self.struck[kind] += 1
            if self.struck.total() == faults:
                return
            if self.struck.total() % 4 == 0:
                wait_until(lambda since=written: self.traffic.acknowledged() > since)
                written = self.traffic.acknowledged()
            time.sleep(max(0.0, began + LEAST_SECONDS_APART - time.monotonic()))

    def order(self, is_long: bool) -> Iterator[str]:
        """Every kind once, so that a short soak has them all, and then by their shares."""
        kinds = [kind for kind in self.kinds if is_long or kind != SLOWEST]
        yield from self.chance.sample(kinds, len(kinds))
        deck = [kind for kind, (share, _) in self.kinds.items() for _ in range(share)]
        while True:
            yield from self.chance.sample(deck, len(deck))

    def some_node(self) -> Server:
        for server in self.traffic.servers:
            assert server.process.poll() is None, f"A node ended by itself: see {server.log_file}"
        return self.chance.choice(self.traffic.servers)

    def kill(self) -> bool:
        server = self.some_node()
        server.kill()
        server.start()
        return True

    def silence(self) -> bool:
        with silenced(self.some_node()):
            time.sleep(LEASE_SECONDS + 1)
        return True

    def fill_disk(self) -> bool:
        """No file of the node's may grow, until it has had to refuse a request for that."""
        server = self.some_node()
        refusals = self.traffic.disk_refusals
        before, deadline = refusals[server], time.monotonic() + 1
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        wait_until(lambda: refusals[server] > before or time.monotonic() > deadline)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        return refusals[server] > before

    def restart(self, end: Callable[[], None]) -> bool:
        end()
        self.postgres.start()
        return True

    def outwait(self) -> bool:
        """It takes half a minute, in which no other fault may end that wait."""
        has_struck = self.proxy.carry_out(Plan("silence", COMMIT, 1), seconds=5)
        return has_struck and wait_until(self.proxy.was_given_up.is_set)

    def spoil(self, fault: Fault) -> bool:
        """Half fall on a commit. Some outlast every retry."""
        anything = "^PUT " if fault == "full" else ""
        pattern = self.chance.choice([COMMIT, anything])
        times = 1 if fault == "stall" else self.chance.choice([1, 1, 1, 1, 1, 1, 2, 2, 3, 6])
        return self.proxy.carry_out(Plan(fault, pattern, times), seconds=1)
