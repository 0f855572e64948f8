"""Times varve's keyed load of a CSV file beside other tools' unkeyed ones.

varve is timed as a whole command; the peers without Python's start-up or their imports. A first,
untimed round warms the file cache and checks that all of them store the same rows. Then they take
turns, in an order that rotates. Exits with 1 unless every target holds.
"""

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median

from capped import run_capped
from peers import PEERS

MIB = 1 << 20
MEMORY_TARGET = 1024 * MIB
VARVE = "varve, keyed"


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_bytes: int
    table_bytes: int


@dataclass(frozen=True)
class Bench:
    program: Path
    file: Path
    output: Path
    cap_bytes: int

    def load(self, who: str) -> Measure:
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        os.sync()  # So that nobody pays for the writes of the one before.
        if who == VARVE:
            words = [self.program, "-w", self.output, "load", "orders", self.file, "--key=order_id"]
            finished = run_capped(list(map(str, words)), self.cap_bytes)
            seconds = finished.seconds
        else:
            finished = run_capped(script("peers.py", who, self.file, self.output), self.cap_bytes)
            seconds = float(finished.output)
        size = sum(file.stat().st_size for file in self.output.rglob("*.parquet"))
        return Measure(seconds, finished.peak_bytes, size)

    def check_agreement(self, contenders: list[str], rows: int) -> None:
        digests = {}
        for who in contenders:
            self.load(who)
            digests[who] = subprocess.check_output(script("digest.py", self.output), text=True)
        if len(set(digests.values())) > 1 or int(digests[VARVE].split()[0]) != rows:
            raise SystemExit(f"The tables differ, so no time counts. Rows and hashes: {digests}")


def script(name: str, *arguments: object) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name(name)), *map(str, arguments)]


def orders_file(folder: Path, rows: int) -> Path:
    file = folder / f"orders-{rows}.csv"
    if not file.exists():
        subprocess.run(script("orders.py", file, rows), check=True)
    return file


def report(measures: dict[str, list[Measure]]) -> bool:
    """Prints the results, and says whether the targets hold."""
    seconds = {who: median(run.seconds for run in runs) for who, runs in measures.items()}
    peaks = {who: max(run.peak_bytes for run in runs) for who, runs in measures.items()}
    print(f"{'':22}{'median':>9}{'spread':>19}{'peak memory':>13}{'table':>11}{'time/varve':>12}")
    for who, runs in measures.items():
        times = [run.seconds for run in runs]
        spread = f"{min(times):.2f} to {max(times):.2f} s"
        print(
            f"{who:22}{seconds[who]:7.2f} s{spread:>19}{peaks[who] / MIB:9,.0f} MiB"
            f"{runs[-1].table_bytes / MIB:7,.1f} MiB{seconds[who] / seconds[VARVE]:12.2f}"
        )
    rival = min((who for who in measures if who.startswith("delta-rs")), key=seconds.__getitem__)
    targets = {
        f"no slower than {rival}, the faster of the two": seconds[VARVE] <= seconds[rival],
        f"under {MEMORY_TARGET // MIB:,} MiB": peaks[VARVE] < MEMORY_TARGET,
    }
    return report_targets(targets)


def report_targets(targets: dict[str, bool]) -> bool:
    print()
    for target, holds in targets.items():
        print(f"{'Met' if holds else 'MISSED'}: {target}.")
    return all(targets.values())


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the varve program")
    parser.add_argument("folder", type=Path, help="keeps the input from one run to the next")
    parser.add_argument("--rows", type=positive, default=5_000_000)
    parser.add_argument("--runs", type=positive, default=5)
    parser.add_argument("--cap", type=positive, default=4096, help="MiB for each process")
    options = parser.parse_args()

    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    file = orders_file(folder, options.rows)
    bench = Bench(options.program.resolve(), file, folder / "bench-output", options.cap * MIB)
    print(
        f"{options.rows:,} rows in {file.stat().st_size / MIB:,.0f} MiB of CSV; "
        f"{len(os.sched_getaffinity(0))} cores; {options.runs} runs each, "
        f"capped at {options.cap:,} MiB."
    )
    packages = ["deltalake", "pyarrow", "polars", "duckdb"]
    print(", ".join(f"{name} {version(name)}" for name in packages), end="\n\n", flush=True)

    contenders = [VARVE, *PEERS]
    bench.check_agreement(contenders, options.rows)
    measures: dict[str, list[Measure]] = {who: [] for who in contenders}
    for run in range(options.runs):
        first = run % len(contenders)
        for who in contenders[first:] + contenders[:first]:
            measures[who].append(bench.load(who))
    shutil.rmtree(bench.output)
    return 0 if report(measures) else 1


if __name__ == "__main__":
    sys.exit(main())
