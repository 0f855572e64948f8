"""Times the scan of a folder of 100,000 small files, beside one of 10,000 and a plain listing.

Exits with 1 unless time and memory grow no faster than the files, give or take a quarter, and a
scan that finds no change takes at most 3 times as long as `find` does to list sizes and times.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from capped import Finished, run_capped
from measure import positive, report_targets

GROWTH = 10
SLACK = 1.25
MOST_RESCAN_RATIO = 3
RUNS = 7
CAP_BYTES = 2048 << 20
FILES_PER_FOLDER = 100


@dataclass(frozen=True)
class Measures:
    first: Finished
    rescan_seconds: float
    listing_seconds: float


def make_files(folder: Path, files: int) -> None:
    """Nine folders in ten are parts of one file set. In the others, no two files are alike."""
    for number in range(files):
        part = number // FILES_PER_FOLDER
        is_loose = part % 10 == 9
        path = folder / (f"loose/{part}" if is_loose else f"events/part={part}") / f"{number}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        last = f"measure{number % FILES_PER_FOLDER}" if is_loose else "amount"
        rows = (f"{number * 10 + i},user{i}@example.org,{i}.50\n" for i in range(10))
        path.write_text(f"id,email,{last}\n{''.join(rows)}")


def listing_seconds(folder: Path) -> float:
    start = time.perf_counter()
    command = ["find", str(folder), "-type", "f", "-printf", r"%p %s %T@\n"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(program: Path, output: Path, files: int) -> Measures:
    folder = output / f"files-{files}"
    make_files(folder, files)
    varve = [str(program), "-w", str(output / f"workspace-{files}"), "--json", "sources"]
    run_capped([*varve, "add", "lake", str(folder)], CAP_BYTES)

    def scan(to_read: int) -> Finished:
        finished = run_capped([*varve, "scan", "lake"], CAP_BYTES)
        answer = json.loads(finished.output)
        if (answer["listed"], answer["read"], answer["failed"]) != (files, to_read, 0):
            raise SystemExit(f"The scan went wrong, so no time counts: {answer}")
        return finished

    first = scan(files)
    rescans, listings = zip(
        *[(scan(0).seconds, listing_seconds(folder)) for _ in range(RUNS)], strict=True
    )
    return Measures(first, median(rescans), median(listings))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the varve program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=positive, default=100_000)
    options = parser.parse_args()

    output = options.folder.resolve() / "scan-output"
    shutil.rmtree(output, ignore_errors=True)
    sizes = (max(1, options.files // GROWTH), options.files)
    few, many = (measure(options.program.resolve(), output, files) for files in sizes)
    shutil.rmtree(output)

    print(f"{'files':>10}{'first scan':>12}{'memory':>12}{'rescan':>11}{'find':>11}{'ratio':>8}")
    for files, it in zip(sizes, (few, many), strict=True):
        print(
            f"{files:10,}{it.first.seconds:10.2f} s{it.first.peak_bytes >> 20:8,} MiB"
            f"{it.rescan_seconds:9.3f} s{it.listing_seconds:9.3f} s"
            f"{it.rescan_seconds / it.listing_seconds:8.2f}"
        )
    most = GROWTH * SLACK
    targets = {
        "a scan's time is linear": many.first.seconds <= most * few.first.seconds,
        "a scan's memory is linear": many.first.peak_bytes <= most * few.first.peak_bytes,
        f"an unchanged rescan within {MOST_RESCAN_RATIO} times a listing": many.rescan_seconds
        <= MOST_RESCAN_RATIO * many.listing_seconds,
    }
    return 0 if report_targets(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
