"""Queries, lookups and start-up. Servers run with no cache of answers."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from measure import VARVE, Bench, Measure, Targets, as_fast, at_most, orders_file
from served import Served, serving_workspace
from writes import loaded

NO_CACHE = "--cache-mb=0"
REPEATS = 5  # A run is the median of so many, as in peers.py.
VERSIONS = 20

# With ten times the rows, work that grows with the change alone takes at most this much longer.
MOST_GROWTH = 2

# After TPC-H's first, sixth, third and fifth queries.
QUERIES = {
    "a grouped summary": """
        SELECT status, is_gift, count(*), sum(quantity), sum(amount), sum(amount * quantity)
        FROM orders WHERE ordered_at < '2024-12-01' GROUP BY ALL ORDER BY 1, 2""",
    "a filtered sum": """
        SELECT sum(amount * quantity) FROM orders
        WHERE quantity < 12 AND amount BETWEEN 50 AND 700""",
    "a join and the top ten": """
        SELECT customer_id, sum(amount * quantity) AS revenue
        FROM orders JOIN customers USING (customer_id)
        WHERE segment = 'segment 1' AND status <> 'cancelled'
        GROUP BY ALL ORDER BY revenue DESC, customer_id LIMIT 10""",
    "two joins and a summary": """
        SELECT nation, sum(amount * quantity) AS revenue
        FROM orders JOIN customers USING (customer_id) JOIN nations USING (nation_id)
        WHERE region = 'region 2' GROUP BY ALL ORDER BY revenue DESC, nation""",
}


def queries(bench: Bench) -> Targets:
    workspace = loaded(bench, orders_file(bench.folder, bench.rows))
    for name in ("customers", "nations"):
        bench.varve(workspace, "load", name, orders_file(bench.folder, bench.rows, f"{name}.csv"))
    tables = {
        name: _location(bench, workspace, name) for name in ("orders", "customers", "nations")
    }
    embedded = _embedded_duckdb(bench)
    targets: Targets = {}
    with serving_workspace(bench.program, workspace, NO_CACHE) as server:
        for title, sql in QUERIES.items():
            contenders = {
                VARVE: partial(_ask, server, "query", {"sql": sql}),
                "the newest DuckDB": partial(bench.peer, "query", json.dumps(tables), sql),
                "the DuckDB that varve embeds": partial(
                    bench.peer, "query", json.dumps(tables), sql, embedded
                ),
            }
            measures = bench.compare(f"A query: {title}", contenders)
            ours = measures.pop(VARVE)
            for who, theirs in measures.items():
                targets |= at_most(f"{title}, time over {who}", 1.1, ours.seconds / theirs.seconds)
    return targets


def lookups(bench: Bench) -> Targets:
    key = bench.rows // 20
    sql = f"SELECT order_id, customer_id, status, quantity FROM orders WHERE order_id = {key}"
    requests = {
        "one row by key": ("query", {"sql": sql}),
        f"a row over {VERSIONS} versions": (f"datasets/orders/row-history?key={key}", None),
        "a diff of one row": ("datasets/orders/diff", {}),
    }
    sizes = {VARVE: bench.rows, "varve, a tenth of the rows": bench.rows // 10}
    workspaces = {who: _with_history(bench, rows, key) for who, rows in sizes.items()}
    table, rival = _location(bench, workspaces[VARVE], "orders"), "delta-rs with DuckDB"
    targets: Targets = {}
    with ExitStack() as stack:
        servers = {
            who: stack.enter_context(serving_workspace(bench.program, workspace, NO_CACHE))
            for who, workspace in workspaces.items()
        }
        for title, (path, body) in requests.items():
            contenders = {who: partial(_ask, server, path, body) for who, server in servers.items()}
            if path == "query":
                contenders[rival] = partial(bench.peer, "look_up", table, sql)
            ours, tenth, *theirs = bench.compare(f"A lookup: {title}", contenders).values()
            targets |= at_most(f"{title}, growth", MOST_GROWTH, ours.seconds / tenth.seconds)
            if theirs:
                targets |= as_fast(title, 3, ours, {rival: theirs[0]})
    return targets


def start(bench: Bench) -> Targets:
    workspace = loaded(bench, orders_file(bench.folder, 1000))
    contenders = {
        "varve query": partial(bench.varve, workspace, "query", "SELECT sum(amount) FROM orders"),
        "importing deltalake and duckdb": partial(bench.peer, "imports"),
        "starting the DuckDB that varve embeds": partial(
            bench.peer, "start_duckdb", _embedded_duckdb(bench)
        ),
    }
    ours, theirs, _ = bench.compare("A whole process", contenders, agree=False).values()
    return at_most("a whole query, time over the imports'", 0.25, ours.seconds / theirs.seconds)


def _embedded_duckdb(bench: Bench) -> Path:
    """A folder with PyPI's wheel of the release that varve is built on."""
    pins = Path(__file__).parents[1].joinpath("environment.yml").read_text()
    release = re.findall(r"libduckdb=(\S+)", pins)[0]
    folder = bench.folder / f"duckdb-{release}"
    if not folder.exists():
        install = ["install", "--quiet", "--target", str(folder), f"duckdb=={release}"]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    return folder


def _location(bench: Bench, workspace: Path, name: str) -> str:
    shown: Any = bench.varve(workspace, "show", name).result()
    return str(shown["location"])


def _with_history(bench: Bench, rows: int, key: int) -> Path:
    """Each version changes one row: that of `key`, or one of the next few."""
    workspace = loaded(bench, orders_file(bench.folder, rows), f"history-{rows}")
    for step in range(1, VERSIONS):
        sql = f"UPDATE orders SET quantity = {100 + step} WHERE order_id = {key + step % 4}"
        bench.varve(workspace, "edit", sql)
    return workspace


def _ask(server: Served, path: str, body: object) -> Measure:
    with server.watching_memory() as memory:
        asked = [server.ask(path, body) for _ in range(REPEATS)]
    answer = asked[0][1]
    if "rows" in answer:
        result = [list(map(str, row)) for row in answer["rows"]]
    else:
        result = answer.get("changes") or [step["values"] for step in answer["versions"]]
    return Measure(median(seconds for seconds, _ in asked), memory.peak, result=lambda: result)
