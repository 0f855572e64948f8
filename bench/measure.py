"""Timing contenders side by side, and saying what came of it.

A first, untimed round warms the file cache and checks that all contenders have the same result.
Then they take turns, in an order that rotates.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from capped import run_capped

MIB = 1 << 20
MEMORY_TARGET = 1024 * MIB
VARVE = "varve"

type Targets = dict[str, bool]


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_bytes: int
    table_bytes: int = 0
    result: Callable[[], object] = lambda: None  # Valid until the next contender runs.


type Contenders = Mapping[str, Callable[[], Measure]]


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path  # Keeps inputs from one run to the next.
    rows: int
    runs: int
    versions: int
    cap_bytes: int

    @property
    def scratch(self) -> Path:
        return self.folder / "bench-output"

    def fresh(self, name: str, like: Path | None = None) -> Path:
        """An empty folder, or a copy of `like` that shares its data files."""
        folder = self.scratch / name
        shutil.rmtree(folder, ignore_errors=True)
        if like:
            shutil.copytree(like, folder, copy_function=_link_or_copy)
        folder.mkdir(parents=True, exist_ok=True)
        os.sync()  # So that nobody pays for the writes of the one before.
        return folder

    def varve(self, workspace: Path, *words: object) -> Measure:
        """Times the whole command."""
        command = [self.program, "--json", "-w", workspace, *words]
        done = run_capped(list(map(str, command)), self.cap_bytes)
        return Measure(done.seconds, done.peak_bytes, result=lambda: json.loads(done.output))

    def peer(self, work: str, *arguments: object) -> Measure:
        """Times a function of peers.py, without Python's start-up or its imports."""
        done = run_capped(script("peers.py", work, *arguments), self.cap_bytes)
        seconds, result = json.loads(done.output)
        return Measure(seconds, done.peak_bytes, result=lambda: result)

    def compare(self, title: str, contenders: Contenders, agree: bool = True) -> dict[str, Measure]:
        """Prints a table. Gives each one's median time, highest peak and table size."""
        results = {}
        for who, run in contenders.items():
            measure = run()
            results[who] = measure.result() if agree else None
        if len({json.dumps(result) for result in results.values()}) > 1:
            raise SystemExit(f"{title}: the results differ, so no time counts. {results}")
        names = list(contenders)
        measures: dict[str, list[Measure]] = {who: [] for who in names}
        for turn in range(self.runs):
            first = turn % len(names)
            for who in names[first:] + names[:first]:
                measures[who].append(contenders[who]())
        return _report(title, measures)


def stored_in(folder: Path, measure: Measure) -> Measure:
    """The measure of a write, whose result is the rows that are now in `folder`."""
    size = sum(file.stat().st_size for file in folder.rglob("*.parquet"))
    digest = script("digest.py", folder)
    return Measure(
        measure.seconds,
        measure.peak_bytes,
        size,
        lambda: subprocess.check_output(digest, text=True),
    )


def as_fast(work: str, times: float, ours: Measure, rivals: dict[str, Measure]) -> Targets:
    """That varve is so many times as fast as the fastest of `rivals`."""
    rival = min(rivals, key=lambda who: rivals[who].seconds)
    ratio = rivals[rival].seconds / ours.seconds
    return {f"{work}: {times:.3g} times the speed of {rival} ({ratio:.2f})": ratio >= times}


def at_most(work: str, limit: float, value: float) -> Targets:
    return {f"{work}: at most {limit:,g} ({value:,.2f})": value <= limit}


def report_targets(targets: Targets) -> bool:
    print()
    for target, holds in targets.items():
        print(f"{'Met' if holds else 'MISSED'}: {target}.")
    return all(targets.values())


def script(name: str, *arguments: object) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name(name)), *map(str, arguments)]


def orders_file(folder: Path, rows: int, shape: str = "orders.csv") -> Path:
    """One of orders.py's shapes, which is made if it is not there."""
    file = folder / shape.replace(".", f"-{rows}.")
    if not file.exists():
        subprocess.run(script("orders.py", file, rows, shape), check=True)
    return file


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _link_or_copy(source: str, target: str) -> None:
    (os.link if source.endswith(".parquet") else shutil.copy)(source, target)


def _report(title: str, measures: dict[str, list[Measure]]) -> dict[str, Measure]:
    print(f"\n{title}\n{'':36}{'median':>13}{'spread':>26}{'peak':>11}{'table':>13}{'ratio':>8}")
    summary: dict[str, Measure] = {}
    for who, runs in measures.items():
        times = [1000 * run.seconds for run in runs]
        peak, size = max(run.peak_bytes for run in runs), runs[-1].table_bytes
        summary[who] = Measure(median(times) / 1000, peak, size)
        spread = f"{min(times):,.1f} to {max(times):,.1f} ms"
        table = f"{size / MIB:,.1f} MiB" if size else ""
        ratio = summary[who].seconds / next(iter(summary.values())).seconds
        line = f"{median(times):10,.1f} ms{spread:>26}{peak / MIB:7,.0f} MiB{table:>13}{ratio:8.2f}"
        print(f"  {who:34}{line}", flush=True)
    return summary
