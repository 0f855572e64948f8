"""Loads, upserts and appends. varve checks every value and key, and syncs; no peer does."""

import itertools
from functools import partial
from pathlib import Path

from measure import (
    MIB,
    VARVE,
    Bench,
    Contenders,
    Measure,
    Targets,
    as_fast,
    at_most,
    orders_file,
    stored_in,
)
from served import Served, serving_workspace

DELTA_RS = {"delta-rs with pyarrow": "load_by_pyarrow", "delta-rs with polars": "load_by_polars"}
DUCKDB = "DuckDB to Parquet"
SERVED = "varve's server"
WITH_VECTORS = "varve with deletion vectors"
SHAPES = {
    "shuffled text keys": "shuffled.csv",
    "JSON Lines": "orders.jsonl",
    "Parquet": "orders.parquet",
    "500 columns": "wide.csv",
}
YOUNG_VERSIONS = 100
APPENDED_ROWS = 100
APPENDS_PER_RUN = 100  # So that each run pays for its share of checkpoints and compaction.


def loaded(bench: Bench, file: Path, name: str = "base") -> Path:
    """A workspace that holds the file as `orders`."""
    workspace = bench.fresh(name)
    bench.varve(workspace, "load", "orders", file, "--key=order_id")
    return workspace


def load(bench: Bench) -> Targets:
    file = orders_file(bench.folder, bench.rows)
    measures = _compare_loads(bench, "A keyed load of CSV", file)
    ours, rivals = measures[VARVE], {who: measures[who] for who in DELTA_RS}
    limit = partial(bench.peer, "limit", file, loaded(bench, file), bench.fresh("limit"))
    what = "reading, compressing and writing"
    least = bench.compare("The limit of a load", {what: limit})[what]
    print(f"  varve takes {ours.seconds / least.seconds:.1f} times that.")
    return (
        as_fast("load", 2, ours, rivals)
        | as_fast("load", 1, ours, {DUCKDB: measures[DUCKDB]})
        | _size_target("load", measures)
        | at_most("load, MiB of memory", 512, ours.peak_bytes / MIB)
    )


def shapes(bench: Bench) -> Targets:
    targets: Targets = {}
    for title, shape in SHAPES.items():
        file = orders_file(bench.folder, bench.rows, shape)
        measures = _compare_loads(bench, f"A keyed load: {title}", file)
        rivals = {who: measure for who, measure in measures.items() if who != VARVE}
        targets |= as_fast(title, 1.5, measures[VARVE], rivals) | _size_target(title, measures)
    return targets


def upsert_recent(bench: Bench) -> Targets:
    return _compare_upserts(bench, "recent", {VARVE: 10, SERVED: 10})


def upsert_scattered(bench: Bench) -> Targets:
    return _compare_upserts(bench, "scattered", {VARVE: 2, WITH_VECTORS: 10})


def append(bench: Bench) -> Targets:
    young, old = min(YOUNG_VERSIONS, bench.versions), bench.versions
    table, workspace = bench.fresh("peer"), bench.fresh("served")
    bench.peer("append", table, young, APPENDED_ROWS)
    with serving_workspace(bench.program, workspace) as server:
        appenders = {"old": _Appender(server, "old", old), "young": _Appender(server, "new", young)}
        ours, aged = f"varve at version {young:,}", f"varve, old, at version {old:,}"
        theirs = partial(bench.peer, "append", table, APPENDS_PER_RUN, APPENDED_ROWS)
        measures = bench.compare(
            f"An append of {APPENDED_ROWS} keyed rows, as the mean of {APPENDS_PER_RUN}",
            {ours: appenders["young"].run, aged: appenders["old"].run, "delta-rs": theirs},
        )
    return as_fast("append", 2, measures[ours], {"delta-rs": measures["delta-rs"]}) | at_most(
        "append, old over young", 1.2, measures[aged].seconds / measures[ours].seconds
    )


def scale(bench: Bench) -> Targets:
    sizes = {"usual": bench.rows, "ten times the rows": 10 * bench.rows}
    works: dict[str, dict[str, partial[Measure]]] = {"load": {}, "upsert": {}, "export": {}}
    for size, rows in sizes.items():
        file = orders_file(bench.folder, rows)
        base = loaded(bench, file, f"base-{rows}")
        changes = orders_file(bench.folder, rows, "scattered.csv")
        works["load"][size] = partial(_load, bench, file)
        works["upsert"][size] = partial(_upsert, bench, base, changes)
        works["export"][size] = partial(_export, bench, base)
    targets: Targets = {}
    for work, contenders in works.items():
        usual, large = bench.compare(f"Scale: {work}", contenders, agree=False).values()
        targets |= at_most(f"{work} of ten times the rows, time", 11, large.seconds / usual.seconds)
        targets |= at_most(f"{work} of ten times the rows, MiB", 1024, large.peak_bytes / MIB)
        targets |= at_most(f"{work} at the usual size, MiB", 512, usual.peak_bytes / MIB)
    return targets


class _Appender:
    """Pushes the rows that peers.py appends. Its result is the count and the sum of a run's."""

    def __init__(self, server: Served, name: str, versions: int) -> None:
        self._server, self._name = server, name
        self._firsts = itertools.count(0, APPENDED_ROWS)
        for _ in range(versions):
            self._push(next(self._firsts))

    def run(self) -> Measure:
        firsts = list(itertools.islice(self._firsts, APPENDS_PER_RUN))
        with self._server.watching_memory() as memory:
            seconds = sum(map(self._push, firsts)) / APPENDS_PER_RUN
        sql = f"SELECT count(*), sum(n) FROM {self._name} WHERE id >= {firsts[0]}"
        return Measure(
            seconds,
            memory.peak,
            result=lambda: self._server.ask("query", {"sql": sql})[1]["rows"][0],
        )

    def _push(self, first: int) -> float:
        lines = "".join(f"{first + n},{n},note {n}\n" for n in range(APPENDED_ROWS))
        return self._server.ask(f"datasets/{self._name}/push?key=id", f"id,n,note\n{lines}")[0]


def _load(bench: Bench, file: Path) -> Measure:
    folder = bench.fresh("output")
    return stored_in(folder, bench.varve(folder, "load", "orders", file, "--key=order_id"))


def _upsert(bench: Bench, base: Path, file: Path) -> Measure:
    folder = bench.fresh("output", base)
    return stored_in(folder, bench.varve(folder, "load", "orders", file, "--mode=upsert"))


def _push(bench: Bench, base: Path, file: Path) -> Measure:
    """The first write of a server that has just started."""
    folder = bench.fresh("output", base)
    with serving_workspace(bench.program, folder) as server, server.watching_memory() as memory:
        seconds, _ = server.ask("datasets/orders/push?mode=upsert", file.read_text())
    return stored_in(folder, Measure(seconds, memory.peak))


def _export(bench: Bench, base: Path) -> Measure:
    return bench.varve(base, "export", "orders", bench.fresh("output") / "orders.csv")


def _peer(bench: Bench, work: str, file: Path, base: Path | None = None) -> Measure:
    folder = bench.fresh("output", base)
    return stored_in(folder, bench.peer(work, file, folder))


def _compare_loads(bench: Bench, title: str, file: Path) -> dict[str, Measure]:
    peers = DELTA_RS | {DUCKDB: "copy_by_duckdb"}
    contenders: Contenders = {VARVE: partial(_load, bench, file)} | {
        who: partial(_peer, bench, work, file) for who, work in peers.items()
    }
    return bench.compare(f"{title}, {file.stat().st_size / MIB:,.0f} MiB", contenders)


def _size_target(work: str, measures: dict[str, Measure]) -> Targets:
    smallest = min(measures[who].table_bytes for who in DELTA_RS)
    return at_most(f"{work}, size over delta-rs's", 1.1, measures[VARVE].table_bytes / smallest)


def _compare_upserts(bench: Bench, kind: str, times: dict[str, int]) -> Targets:
    file = orders_file(bench.folder, bench.rows)
    changes = orders_file(bench.folder, bench.rows, f"{kind}.csv")
    contenders = {}
    for who in times:
        base = loaded(bench, file, who)
        if who == WITH_VECTORS:
            bench.varve(base, "alter", "orders", "--deletion-vectors")
        contenders[who] = partial(_push if who == SERVED else _upsert, bench, base, changes)
    theirs, rival = bench.fresh("peer"), "delta-rs's MERGE"
    bench.peer("load_by_pyarrow", file, theirs)
    contenders[rival] = partial(_peer, bench, "merge", changes, theirs)
    measures = bench.compare(f"An upsert of {kind} rows", contenders)
    targets: Targets = {}
    for who, target in times.items():
        targets |= as_fast(f"{kind} upsert, {who}", target, measures[who], {rival: measures[rival]})
    return targets
