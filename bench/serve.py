"""Measures a server on loopback: under a crowd, with a very large upload, and beside Datasette.

Memory is what is resident in the server and its query processes together. The clients run in this
process, on the same cores. Exits with 1 unless every target holds.
"""

import argparse
import asyncio
import csv
import io
import itertools
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import median, quantiles

import aiohttp

from measure import MEMORY_TARGET, MIB, orders_file, positive, report_targets
from served import Served, serving

CLIENTS = 64
IDLE_CONNECTIONS = 200
ROWS_PER_PUSH = 10
PREVIEW_ROWS = 25
PREVIEW_CLIENTS = 8
PREVIEW_RATIO = 5
NO_EXTRAS = "_nofacet=1&_nocount=1&_nosuggest=1"

type Targets = dict[str, bool]


async def crowd(server: Served, seconds: int, orders: int) -> Targets:
    """Each client in turn pushes, previews, and asks a query whose answer is not cached."""
    statuses: Counter[int] = Counter()
    waits: dict[str, list[float]] = {"push": [], "preview": [], "query": []}
    numbers = itertools.count(1)
    pushed = [0]
    end = time.monotonic() + seconds

    async def client(http: aiohttp.ClientSession) -> None:
        while time.monotonic() < end:
            number = next(numbers)
            ids = range(number * ROWS_PER_PUSH, (number + 1) * ROWS_PER_PUSH)
            sql = f"SELECT sum(amount) FROM orders WHERE order_id > {number % orders}"
            for kind, request in {
                "push": http.post("datasets/events/push", data="\n".join(["id", *map(str, ids)])),
                "preview": http.get("datasets/orders/rows"),
                "query": http.post("query", json={"sql": sql}),
            }.items():
                start = time.perf_counter()
                async with request as response:
                    await response.read()
                waits[kind].append(time.perf_counter() - start)
                statuses[response.status] += 1
            pushed.extend(ids)

    async with server.client() as http:
        await (await http.post("datasets/events/push?key=id", data="id\n0")).read()
        with ExitStack() as idle, server.watching_memory() as memory:
            for _ in range(IDLE_CONNECTIONS):
                idle.enter_context(server.idle_connection())
            await asyncio.gather(*(client(http) for _ in range(CLIENTS)))
        everything = {"sql": "SELECT id FROM events ORDER BY id", "format": "csv"}
        stored = (await (await http.post("query", json=everything)).text()).split()[1:]

    print(f"{CLIENTS} clients for {seconds} s, beside {IDLE_CONNECTIONS} idle connections:")
    for kind, times in waits.items():
        slowest = quantiles(times, n=100)[-1]
        print(
            f"  {kind:8}{len(times):7,} requests, median {median(times):.3f} s, p99 {slowest:.3f} s"
        )
    print(f"  statuses {dict(statuses)}; {len(stored):,} rows; peak {memory.peak / MIB:,.0f} MiB")
    return {
        "no errors under the crowd": set(statuses) == {200},
        "no row lost or doubled": list(map(int, stored)) == sorted(pushed),
        f"the crowd in under {MEMORY_TARGET // MIB:,} MiB": memory.peak < MEMORY_TARGET,
    }


async def upload(server: Served, file: Path, rows: int) -> Targets:
    async with server.client() as http:
        with server.watching_memory() as memory, file.open("rb") as content:
            start = time.perf_counter()
            sent = await (
                await http.post("uploads", params={"name": file.name}, data=content)
            ).json()
            stored = time.perf_counter()
            load = {"files": [sent["id"]], "key": ["order_id"]}
            job = await (await http.post("datasets/large/loads", json=load)).json()
            while job["state"] in ("queued", "running"):
                job = await (await http.get(f"jobs/{job['id']}?wait=60")).json()
            landed = time.perf_counter()
            profile = await (await http.get("datasets/large/profile")).json()
    print(
        f"An upload of {sent['bytes'] / 1e9:.2f} GB: stored in {stored - start:.1f} s, loaded in "
        f"{landed - stored:.1f} s, then profiled; peak {memory.peak / MIB:,.0f} MiB"
    )
    return {
        "the upload lands whole": job.get("answer", {}).get("total") == profile.get("rows") == rows,
        f"the upload in under {MEMORY_TARGET // MIB:,} MiB": memory.peak < MEMORY_TARGET,
    }


@contextmanager
def datasette(file: Path, folder: Path) -> Iterator[str]:
    """Serves the same rows at Datasette's quickest, and gives the address of their first page."""
    with closing(sqlite3.connect(folder / "shop.db")) as database, database:
        header, *rows = csv.reader(io.StringIO(file.read_text()))
        database.execute(
            f"CREATE TABLE orders ({header[0]} INTEGER PRIMARY KEY, {', '.join(header[1:])})"
        )
        database.executemany(f"INSERT INTO orders VALUES ({', '.join('?' * len(header))})", rows)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "datasette", "-i", str(folder / "shop.db"), "-p", str(port)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as peer:
        try:
            if not any("Uvicorn running" in line for line in peer.stderr or []):
                raise SystemExit("Datasette did not start.")
            yield f"http://127.0.0.1:{port}/shop/orders.json?_size={PREVIEW_ROWS}&{NO_EXTRAS}"
        finally:
            peer.terminate()


async def requests_per_second(http: aiohttp.ClientSession, address: str, seconds: float) -> float:
    start = time.perf_counter()

    async def client() -> int:
        answered = 0
        while time.perf_counter() < start + seconds:
            async with http.get(address, raise_for_status=True) as response:
                await response.read()
            answered += 1
        return answered

    answered = await asyncio.gather(*(client() for _ in range(PREVIEW_CLIENTS)))
    return sum(answered) / (time.perf_counter() - start)


async def previews(server: Served, peer_address: str, seconds: float) -> Targets:
    async with server.client() as ours, aiohttp.ClientSession() as theirs:
        pages = {"varve": (ours, "datasets/orders/rows"), "Datasette": (theirs, peer_address)}
        keys = [
            [row[0] for row in (await (await http.get(url)).json())["rows"]]
            for http, url in pages.values()
        ]
        if keys[0] != keys[1] or len(keys[0]) != PREVIEW_ROWS:
            raise SystemExit(f"The pages differ, so no rate counts: {keys}")
        rates: dict[str, list[float]] = {who: [] for who in pages}
        for _ in range(3):
            for who, (http, url) in pages.items():
                rates[who].append(await requests_per_second(http, url, seconds))
    ratio = median(rates["varve"]) / median(rates["Datasette"])
    print(f"{PREVIEW_ROWS} rows for {PREVIEW_CLIENTS} clients; Datasette {version('datasette')}:")
    for who, runs in rates.items():
        print(f"  {who:10}{median(runs):7,.0f} a second ({min(runs):,.0f} to {max(runs):,.0f})")
    print(f"  ratio {ratio:.1f}")
    return {f"a cached preview at {PREVIEW_RATIO} times Datasette's rate": ratio >= PREVIEW_RATIO}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the varve program")
    parser.add_argument("folder", type=Path, help="keeps the input from one run to the next")
    parser.add_argument("--seconds", type=positive, default=60, help="how long the crowd stays")
    parser.add_argument("--rows", type=positive, default=100_000, help="that the crowd reads")
    parser.add_argument("--upload-rows", type=positive, default=20_000_000)
    options = parser.parse_args()

    folder, program = options.folder.resolve(), options.program.resolve()
    output = folder / "serve-output"
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    small, large = orders_file(folder, options.rows), orders_file(folder, options.upload_rows)
    print(
        f"A server on {len(os.sched_getaffinity(0))} cores, with its default settings.\n",
        flush=True,
    )
    with serving(program, output / "reads", "orders", small) as server:
        with datasette(small, output) as peer_address:
            targets = asyncio.run(previews(server, peer_address, options.seconds / 12))
        targets |= asyncio.run(crowd(server, options.seconds, options.rows))
    with serving(program, output / "upload", "orders", small) as server:
        targets |= asyncio.run(upload(server, large, options.upload_rows))
    shutil.rmtree(output)
    return 0 if report_targets(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
