"""Times feeds from PostgreSQL and Kafka beside those servers' own plainest clients.

Each is timed as a whole command, in turns, and shares the machine with its server. No time counts
unless the dataset then agrees with its source. Exits with 1 unless every target holds.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from capped import Finished, run_capped
from measure import MEMORY_TARGET, MIB, orders_file, positive, report_targets
from served import serving

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from harness.sources.kafka import Kafka
from harness.sources.postgres import Postgres
from harness.sources.service import installed

CAP_BYTES = 4096 * MIB
PARTITIONS = 4
MOST_IMPORT_RATIO = 1.5
LEAST_KAFKA_RATIO = 0.5
LEAST_CAPTURE_RATIO = 0.9
BOUNDED = f"under {MEMORY_TARGET // MIB:,} MiB"

ORDERS = """CREATE TABLE orders (
    order_id bigint PRIMARY KEY, customer_id bigint, ordered_at timestamp, status text,
    amount numeric(18,2), quantity integer, latitude float8, longitude float8, is_gift boolean,
    note text)"""
ORDER_SUMS = "SELECT count(*), sum(order_id), sum(amount), sum(length(note)) FROM orders"
# The tables of pgbench that have a key, and the column of each that it changes.
BALANCES = {"accounts": "abalance", "tellers": "tbalance", "branches": "bbalance"}


@dataclass(frozen=True)
class Bench:
    program: Path
    workspace: Path
    postgres: Postgres
    runs: int

    def command(self, *words: object) -> list[str]:
        return list(map(str, [self.program, "--json", "-w", self.workspace, *words]))

    def varve(self, *words: object) -> Any:
        return json.loads(subprocess.check_output(self.command(*words)))

    def check_agreement(self, sql: str) -> None:
        with self.postgres.connect() as connection:
            theirs = list(map(str, connection.execute(sql).fetchall()[0]))
        ours = list(map(str, self.varve("query", sql)["rows"][0]))
        if ours != theirs:
            raise SystemExit(f"{sql} gives {ours}, and {theirs} at the source, so no time counts.")

    def sync_afresh(self, *feed: object) -> Finished:
        shutil.rmtree(self.workspace, ignore_errors=True)
        self.varve("feeds", "set", "orders", "--from", *feed)
        os.sync()
        finished = run_capped(self.command("sync", "orders"), CAP_BYTES)
        self.check_agreement(ORDER_SUMS)
        return finished

    def compare(self, peer: str, command: list[str], *feed: object) -> tuple[float, int]:
        """Prints both. Gives varve's time over the peer's, and its peak memory."""
        contenders: dict[str, Callable[[], Finished]] = {
            peer: lambda: run_capped(command, CAP_BYTES),
            "varve": lambda: self.sync_afresh(*feed),
        }
        contenders[peer]()  # It warms the server.
        rounds = [[run() for run in contenders.values()] for _ in range(self.runs)]
        medians = []
        for who, runs in zip(contenders, zip(*rounds, strict=True), strict=True):
            times = [run.seconds for run in runs]
            medians.append(median(times))
            print(f"  {who:22}{medians[-1]:7.2f} s ({min(times):.2f} to {max(times):.2f})")
        return medians[1] / medians[0], max(ours.peak_bytes for _, ours in rounds)


def fill(postgres: Postgres, file: Path) -> None:
    with postgres.connect() as connection, file.open("rb") as csv:
        connection.execute(ORDERS)
        with connection.cursor().copy("COPY orders FROM STDIN (FORMAT csv, HEADER)") as copy:
            while block := csv.read(MIB):
                copy.write(block)
        connection.execute("VACUUM (FREEZE, ANALYZE) orders")


def measure_import(bench: Bench) -> dict[str, bool]:
    print("A table of PostgreSQL, with its key:")
    url = bench.postgres.url()
    copy = [str(installed("bin/psql")), url, "-Xq", "-o", os.devnull, "-c", "COPY orders TO STDOUT"]
    ratio, peak = bench.compare("COPY TO STDOUT", copy, url, "--table", "orders")
    print(f"  varve takes {ratio:.2f} times as long, with {peak / MIB:,.0f} MiB at peak.")
    return {
        f"an import within {MOST_IMPORT_RATIO} times COPY": ratio <= MOST_IMPORT_RATIO,
        f"an import {BOUNDED}": peak < MEMORY_TARGET,
    }


def measure_kafka(bench: Bench, consumer: Path, rows: int) -> dict[str, bool]:
    print(f"The same rows as JSON messages in {PARTITIONS} partitions, appended:")
    with Kafka() as kafka, bench.postgres.connect() as connection:
        topic = kafka.new_topic(PARTITIONS)
        records = connection.cursor().stream("SELECT row_to_json(orders)::text FROM orders")
        kafka.send(topic, ((None, record) for (record,) in records))
        bare = list(map(str, [consumer, kafka.brokers, topic, PARTITIONS, rows]))
        ratio, peak = bench.compare("bare librdkafka", bare, kafka.url, "--topic", topic)
    print(f"  varve has {1 / ratio:.2f} of its rate, with {peak / MIB:,.0f} MiB at peak.")
    return {
        f"Kafka at {LEAST_KAFKA_RATIO} of a bare consumer's rate": 1 / ratio >= LEAST_KAFKA_RATIO,
        f"Kafka {BOUNDED}": peak < MEMORY_TARGET,
    }


def pgbench(postgres: Postgres, *flags: str) -> int:
    """How many transactions it made."""
    command = [str(installed("bin/pgbench")), *flags, postgres.url()]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return sum(map(int, re.findall(r"actually processed: (\d+)", output)))


def measure_capture(bench: Bench, scale: int, seconds: int) -> dict[str, bool]:
    """varve's rate counts the time that it needs after pgbench has ended."""
    print(f"Capturing three tables from {seconds} s of pgbench at scale {scale}, with 2 clients:")
    pgbench(bench.postgres, "--initialize", f"--scale={scale}")
    work = ["--client=2", f"--time={seconds}"]
    alone = pgbench(bench.postgres, *work) / seconds
    tables = {f"pgbench_{name}": column for name, column in BALANCES.items()}
    shutil.rmtree(bench.workspace, ignore_errors=True)
    file = orders_file(bench.workspace.parent, 10)
    with serving(bench.program, bench.workspace, "orders", file) as server:
        for name in tables:
            bench.varve(
                "feeds", "set", name, "--from", bench.postgres.url(), "--table", name, "--capture"
            )
            bench.varve("sync", name)
        with server.watching_memory() as memory:
            made = pgbench(bench.postgres, *work)
            ended = time.perf_counter()
            syncs = [
                subprocess.Popen(bench.command("sync", name), stdout=subprocess.DEVNULL)
                for name in tables
            ]
            if any([sync.wait() for sync in syncs]):  # noqa: C419
                raise SystemExit("A sync failed, so no time counts.")
            behind = time.perf_counter() - ended
    for name, column in tables.items():
        bench.check_agreement(f"SELECT count(*), sum({column}), sum(abs({column})) FROM {name}")
    ratio = seconds / (seconds + behind)
    print(
        f"  pgbench made {made / seconds:,.0f} transactions a second, and {alone:,.0f} alone.\n"
        f"  varve was level {behind:.1f} s later, at {ratio:.2f} of that rate, "
        f"with {memory.peak / MIB:,.0f} MiB at peak."
    )
    return {
        f"capture at {LEAST_CAPTURE_RATIO} of pgbench's rate": ratio >= LEAST_CAPTURE_RATIO,
        f"capture {BOUNDED}": memory.peak < MEMORY_TARGET,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the varve program")
    parser.add_argument("folder", type=Path, help="keeps the input from one run to the next")
    parser.add_argument("--consumer", type=Path, default=Path("build/bare_consumer"))
    parser.add_argument("--rows", type=positive, default=5_000_000)
    parser.add_argument("--runs", type=positive, default=3)
    parser.add_argument("--scale", type=positive, default=10, help="pgbench's")
    parser.add_argument("--seconds", type=positive, default=60, help="of pgbench")
    parser.add_argument("--only", choices=["import", "kafka", "capture"], action="append")
    options = parser.parse_args()

    folder, parts = options.folder.resolve(), options.only or ["import", "kafka", "capture"]
    folder.mkdir(parents=True, exist_ok=True)
    print(f"{options.rows:,} rows; {len(os.sched_getaffinity(0))} cores; {options.runs} runs each.")
    targets: dict[str, bool] = {}
    with Postgres(fsync="on") as postgres:
        bench = Bench(options.program.resolve(), folder / "feeds-output", postgres, options.runs)
        if parts != ["capture"]:
            fill(postgres, orders_file(folder, options.rows))
        if "import" in parts:
            targets |= measure_import(bench)
        if "kafka" in parts:
            targets |= measure_kafka(bench, options.consumer.resolve(), options.rows)
        if "capture" in parts:
            targets |= measure_capture(bench, options.scale, options.seconds)
    shutil.rmtree(bench.workspace)
    return 0 if report_targets(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
