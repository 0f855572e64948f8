"""Times search and listing in a workspace of 10,000 datasets, as a ratio to one of 1,000.

Two servers are asked in turn. Exits with 1 unless each request takes at most twice as long.
"""

import argparse
import asyncio
import shutil
import sys
import time
from pathlib import Path
from statistics import median

import aiohttp

from measure import orders_file, positive, report_targets
from served import Served, serving

GROWTH = 10
MOST_RATIO = 2
RUNS = 31
TOPICS = ["sales", "stock", "payroll", "weather", "traffic", "surveys", "invoices", "sensors"]
REQUESTS = {
    "the first page of 100": "datasets?limit=100",
    "a later page of 100": "datasets?limit=100&cursor=sales",
    "one dataset's name": "search?words=stock_00001",
    "a word that many have": "search?words=amount",
    "a word with a typo": "search?words=amuont",
    "a rare column and a common one": "search?words=amount&words=measure00002",
}


async def fill(server: Served, datasets: int) -> None:
    async with server.client() as http:
        for number in range(datasets):
            topic = TOPICS[number % len(TOPICS)]
            names = ["id", "amount", "region", f"{topic}_date", f"measure{number:05}"]
            request = {
                "name": f"{topic}_{number:05}",
                "description": f"Daily figures on {topic}.",
                "tags": [topic],
                "structure": {"columns": [{"name": name, "type": "text"} for name in names]},
            }
            await (await http.post("datasets", json=request, raise_for_status=True)).read()


async def seconds_for(http: aiohttp.ClientSession, address: str) -> float:
    start = time.perf_counter()
    async with http.get(address, raise_for_status=True) as response:
        await response.read()
        seconds = time.perf_counter() - start
        answer = await response.json()
    if not answer.get("hits") and not answer.get("datasets"):
        raise SystemExit(f"{address} found nothing, so no time counts.")
    return seconds


async def compare(few: Served, many: Served, datasets: int) -> dict[str, bool]:
    await asyncio.gather(fill(few, datasets // GROWTH), fill(many, datasets))
    print(f"{'':32}{datasets // GROWTH:>10,}{datasets:>10,}{'ratio':>8}")
    targets = {}
    async with few.client() as to_few, many.client() as to_many:
        for what, address in REQUESTS.items():
            runs = [
                [await seconds_for(http, address) for http in (to_few, to_many)]
                for _ in range(RUNS)
            ]
            small, large = map(median, zip(*runs, strict=True))
            print(f"{what:32}{small * 1000:7.1f} ms{large * 1000:7.1f} ms{large / small:8.2f}")
            targets[f"{what} within {MOST_RATIO} times"] = large <= MOST_RATIO * small
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the varve program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--datasets", type=positive, default=10_000)
    options = parser.parse_args()

    program, output = options.program.resolve(), options.folder.resolve() / "many-output"
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    file = orders_file(output, 10)
    with (
        serving(program, output / "few", "orders", file) as few,
        serving(program, output / "many", "orders", file) as many,
    ):
        targets = asyncio.run(compare(few, many, options.datasets))
    shutil.rmtree(output)
    return 0 if report_targets(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
