"""Times varve beside delta-rs, polars and DuckDB. Exits with 1 unless every target holds.

varve is timed as a whole command, or through its server for small operations; the peers without
Python's start-up or their imports. Each ratio is a time over that of the first line.
"""

import argparse
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import reads
import writes
from measure import MIB, Bench, Targets, positive, report_targets

WORKS = {
    "load": writes.load,
    "shapes": writes.shapes,
    "recent": writes.upsert_recent,
    "scattered": writes.upsert_scattered,
    "append": writes.append,
    "queries": reads.queries,
    "lookups": reads.lookups,
    "start": reads.start,
    "scale": writes.scale,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the varve program")
    parser.add_argument("folder", type=Path, help="keeps the input from one run to the next")
    parser.add_argument("--only", nargs="+", choices=WORKS, default=list(WORKS))
    parser.add_argument("--rows", type=positive, default=5_000_000)
    parser.add_argument("--versions", type=positive, default=10_000, help="of the old dataset")
    parser.add_argument("--runs", type=positive, default=5)
    parser.add_argument("--cap", type=positive, default=8192, help="MiB for each process")
    options = parser.parse_args()
    if options.rows < 1000:
        parser.error("--rows must be at least 1000")

    program, folder = options.program.resolve(), options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(program, folder, options.rows, options.runs, options.versions, options.cap * MIB)
    print(
        f"{options.rows:,} rows; {len(os.sched_getaffinity(0))} cores; {options.runs} runs each, "
        f"capped at {options.cap:,} MiB."
    )
    packages = ["deltalake", "pyarrow", "polars", "duckdb"]
    print(", ".join(f"{name} {version(name)}" for name in packages), flush=True)
    targets: Targets = {}
    for work in options.only:
        targets |= WORKS[work](bench)
        shutil.rmtree(bench.scratch)
    return 0 if report_targets(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
