"""The Python package gives the same answers from a folder and from a server."""

import dataclasses
import datetime as dt
import enum
import itertools
import pickle
from collections.abc import Iterator
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import varve as client
from harness import every_type
from harness.program import Varve, find_program
from harness.server import Server
from varve import dbapi
from varve.door import OPERATIONS

NUMBERS = itertools.count()
ORDERS = pa.table({"id": [1, 2, 3], "status": ["open", "open", "shipped"]})


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(Varve(tmp_path_factory.mktemp("python"))) as server:
        yield server


@pytest.fixture(params=["folder", "server"])
def place(request: pytest.FixtureRequest, server: Server) -> dict:
    """The arguments of `connect`. Both are the same workspace."""
    if request.param == "folder":
        return {"place": server.varve.workspace, "program": find_program()}
    return {"place": server.url, "key": server.owner.key}


@pytest.fixture
def workspace(place: dict) -> client.Workspace:
    return client.connect(**place)


@pytest.fixture
def name() -> str:
    return f"dataset_{next(NUMBERS)}"


@pytest.fixture
def orders(workspace: client.Workspace, name: str) -> str:
    workspace.load(name, ORDERS, key="id", mode="upsert")
    return name


def test_every_type_comes_back_exactly_through_each_library(workspace, name) -> None:
    workspace.load(name, every_type.TABLE, key="id")
    columns = workspace.show(name).columns
    assert {column.name: column.type for column in columns} == every_type.TYPES
    result = workspace.query(f"FROM {name} ORDER BY id")
    every_type.check(result.to_arrow())
    assert "NaN" in repr(result.to_pandas()["f64"])
    frames = {"pandas": result.to_pandas(), "polars": result.to_polars(), "result": result}
    for library, frame in frames.items():
        workspace.load(f"{name}_{library}", frame)
        every_type.check(workspace.query(f"FROM {name}_{library} ORDER BY id").to_arrow())


def test_the_libraries_own_types_arrive(workspace, name) -> None:
    frame = pd.DataFrame(
        {
            "n": pd.array([2**53 + 1, None], "Int64"),
            "x": [0.1, float("nan")],
            "kind": pd.Categorical(["007", "NA"]),
            "at": pd.to_datetime(["2024-03-31 03:00", None]).tz_localize("Europe/Berlin"),
        },
        index=pd.RangeIndex(2, name="id"),
    )
    workspace.load(name, frame)
    workspace.load(name, frame.reset_index().iloc[[1]].assign(id=2))
    workspace.load(name, pl.from_pandas(frame.reset_index()).head(1).with_columns(id=3))
    at = dt.datetime(2024, 3, 31, 1, tzinfo=dt.UTC)
    full, blank = (2**53 + 1, 0.1, "007", at), (None, None, "NA", None)
    result = workspace.query(f"FROM {name} ORDER BY id")
    rows = [tuple(row.values()) for row in result.to_pylist()]
    assert rows == [(0, *full), (1, *blank), (2, *blank), (3, *full)]
    assert result.to_pandas(numpy=True)["id"].dtype == "int64"


def test_what_a_column_cannot_keep_is_refused(workspace, name) -> None:
    with pytest.raises(client.BadRows):
        workspace.load(name, pd.DataFrame({"at": [pd.Timestamp("2024-01-01 00:00:00.000000001")]}))
    for data in (pd.DataFrame({"mixed": [1, "a"]}), [{"id": 1}], [], 7):
        with pytest.raises(client.UsageError):
            workspace.load(name, data)
    assert name not in [d.name for d in workspace.datasets() if d.status == "available"]


def test_files_folders_and_globs_load(workspace, name, tmp_path: Path, monkeypatch) -> None:
    monkeypatch.chdir(tmp_path)
    files = {"in/a.csv": 1, "in/deep/b.csv": 2, "in/_hidden.csv": 9, "-c [1].csv": 3}
    for file, number in files.items():
        Path(file).parent.mkdir(exist_ok=True)
        Path(file).write_text(f"{number};?;x\n")
    options = {"header": False, "delimiter": ";", "null": ["?", ""], "mode": "replace"}
    for data, ids in (("in", [1, 2]), ("in/*.csv", [1]), ([Path("in/deep"), "-c [1].csv"], [2, 3])):
        workspace.load(name, data, **options)
        rows = workspace.query(f"FROM {name} ORDER BY 1").to_pylist()
        assert [list(row.values()) for row in rows] == [[id, None, "x"] for id in ids]
    Path("in/_delta_log").mkdir()
    for data, code in (("absent.csv", "file_not_found"), ("in", "delta_table")):
        with pytest.raises(client.Refusal) as refused:
            workspace.load(name, data)
        assert refused.value.code == code


def test_a_refusal_carries_its_code_and_problems(workspace, orders, tmp_path: Path) -> None:
    workspace.alter(orders, check="one_of:status=open,shipped")
    bad = pa.table({"id": [4, 5], "status": ["open", "lost"]})
    with pytest.raises(client.BadRows) as refused:
        workspace.load(orders, bad, rejects=tmp_path / "bad.csv")
    error = pickle.loads(pickle.dumps(refused.value))
    found = [(p.file, p.line, p.column, p.value, p.rule) for p in error.problems]
    assert (error.code, found) == ("bad_rows", [("Table.arrow", 2, "status", "lost", "one_of")])
    assert "'lost'" in str(error)
    assert "lost" in (tmp_path / "bad.csv").read_text()
    for kind, code, call in [
        (client.NotFound, "not_found", lambda: workspace.query("FROM absent")),
        (client.NotFound, "no_such_version", lambda: workspace.show(orders, at=9)),
        (client.Refusal, "unknown_column", lambda: workspace.query(f"SELECT x FROM {orders}")),
        (client.Refusal, "bad_sql", lambda: workspace.query("SELECT FROM FROM")),
        (client.Conflict, "version_moved", lambda: workspace.load(orders, ORDERS, if_version=7)),
    ]:
        with pytest.raises(kind) as refused:
            call()
        assert (refused.value.code, bool(refused.value.hint)) == (code, True)
    with pytest.raises(client.UsageError, match="mood"):
        workspace.load(orders, ORDERS, mood="append")
    assert workspace.show(orders).version == 1


def test_parameters_keep_their_types_and_are_never_sql(workspace) -> None:
    values = [
        *(None, True, -(2**63), 0.1, float("-inf"), Decimal("-0.050"), Decimal("1" * 38)),
        *("", "p0='; --json ?$1", b"\0\xff", [1, None], dt.date(1, 1, 1), dt.time(1, 2, 3, 4)),
        dt.datetime(2024, 1, 2, 3, 4, 5, 6, dt.UTC),
    ]
    sql = "SELECT " + ", ".join(f"? AS c{i}" for i in range(len(values)))
    *found, moment = workspace.query(sql, values).to_pylist()[0].values()
    assert (repr(found), moment) == (repr(values[:-1]), values[-1])
    sql = """-- ?
        SELECT '?''$x' AS "$y?", e'\\'?' AS a$b, $$ $z $$ AS c, /* /* ? */ $w */ $N + range AS n
        FROM range(9) WHERE range IN $ids ORDER BY n LIMIT $n"""
    rows = workspace.query(sql, {"n": 1, "ids": pd.Series([7, 5])}).to_pylist()
    assert rows == [{"$y?": "?'$x", "a$b": "'?", "c": " $z ", "n": 6}]
    for given in ([], [1, 2]):
        with pytest.raises(client.Refusal) as refused:
            workspace.query("SELECT ?", given)
        assert refused.value.code == "bad_parameter"


def test_versions_are_listed_compared_restored_and_opened_by_delta_rs(workspace, orders) -> None:
    edited = workspace.edit(f"UPDATE {orders} SET status = ? WHERE id = ?", ["shipped", 2])
    assert (edited.version, edited.updated, edited.total) == (2, 1, 3)
    diff = workspace.diff(orders)
    assert (diff.from_version, diff.to_version, diff.updated) == (1, 2, 1)
    assert [(change.key, change.after["status"]) for change in diff.changes] == [
        ({"id": 2}, "shipped")
    ]
    assert workspace.diff(orders, 1, 2, ignore="status").changes == []
    assert workspace.restore(orders, 1, dry_run=True).dry_run
    assert workspace.restore(orders, 1).version == 3
    history = workspace.history(orders)
    assert [version.action for version in history] == ["restore", "edit", "load"]
    assert workspace.history(orders, limit=1) == history[:1]
    then = workspace.query(f"FROM {orders} ORDER BY id", at={orders: history[1].committed_at})
    assert then.datasets == {orders: client.Reading(2, "unknown")}
    theirs = workspace.to_delta(orders, at=2).to_pyarrow_table(engine="datafusion")
    assert sorted(theirs.to_pylist(), key=lambda row: row["id"]) == then.to_pylist()
    assert then.to_pylist() != ORDERS.to_pylist()
    workspace.trash(orders)
    assert orders not in [dataset.name for dataset in workspace.datasets()]
    workspace.untrash(orders)
    assert workspace.show(orders).rows == 3


def test_an_answer_says_how_fresh_each_dataset_is(workspace, name) -> None:
    for suffix, as_of in (("old", dt.date(2020, 1, 1)), ("new", None)):
        workspace.load(f"{name}_{suffix}", ORDERS, as_of=as_of)
        workspace.alter(f"{name}_{suffix}", refresh="daily")
    assert workspace.query(f"FROM {name}_old, {name}_new").datasets == {
        f"{name}_old": client.Reading(1, "out_of_date"),
        f"{name}_new": client.Reading(1, "up_to_date"),
    }


def test_proposals_are_made_and_decided(workspace, name) -> None:
    structure = {"columns": [{"name": "id", "type": "int32"}]}
    assert workspace.create(name, structure, wait=True).state == "waiting"
    assert name in [proposal.dataset for proposal in workspace.proposals()]
    workspace.approve(name, 1)
    workspace.alter(name, add={"note": "text"}, wait=True)
    assert workspace.reject(name, "--json").reason == "--json"
    workspace.alter(name, key="id", wait=True)
    workspace.withdraw(name)
    workspace.propose(name, workspace.show(name).structure | {"key": ["id"]})
    states = {proposal.number: proposal.state for proposal in workspace.proposals(name)}
    assert states == {1: "approved", 2: "rejected", 3: "withdrawn", 4: "approved"}
    assert workspace.show(name).structure["key"] == ["id"]


def test_a_query_is_uncapped_and_a_stream_can_be_left_early(workspace) -> None:
    assert workspace.query("FROM range(300000)").to_polars()["range"].to_list() == [*range(300000)]
    assert workspace.query("SELECT 1 AS n WHERE false").to_arrow().column_names == ["n"]
    assert pa.table(workspace.stream("FROM range(50000)")).num_rows == 50000
    # No memory holds this answer.
    with workspace.stream("FROM range(1000000000000)") as stream:
        assert next(stream)["range"][0].as_py() == 0
    with pytest.raises(client.UsageError):
        next(stream)


def test_a_query_that_fails_midway_never_looks_whole(workspace) -> None:
    stream = workspace.stream("SELECT if(range < 900000, range, error('late')) FROM range(1000000)")
    assert len(next(stream)) > 0
    with pytest.raises(client.Error) as failed:
        list(stream)
    assert failed.value.code in ("query_failed", "broken_stream")


def test_progress_goes_to_a_function_or_a_bar(place, name, capsys) -> None:
    seen: list[client.Progress] = []
    watched = client.connect(**place, progress=seen.append)
    watched.load(name, pa.table({"n": pa.array(range(300_000))}))
    watched.query(f"FROM {name}")
    stages = {stage: list(steps) for stage, steps in itertools.groupby(seen, lambda p: p.stage)}
    assert list(stages) == ["upload", "load", "query"][0 if "key" in place else 1 :]
    assert stages.pop("query")[-1].rows == stages["load"][-1].rows == 300_000
    for steps in stages.values():
        fractions = [step.fraction for step in steps]
        assert (fractions, fractions[-1]) == (sorted(fractions), 1)

    client.connect(**place).load(name, ORDERS.select(["id"]), rename={"id": "n"})
    assert capsys.readouterr().err == ""
    client.connect(**place, progress=True).load(name, pa.table({"n": [1, 2]}))
    *_, last, wiped, end = capsys.readouterr().err.split("\r")
    assert (last.strip(), wiped.strip(), end) == (f"load [{'#' * 25}] 100% 2 rows", "", "")


class Page(HTMLParser):
    def __init__(self, shown: object) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.text = ""
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags.add(tag)

    def handle_data(self, data: str) -> None:
        self.text += data + "|"


def test_a_notebook_shows_tables_whose_text_stays_text(server: Server, name) -> None:
    workspace = client.connect(server.url, key=server.owner.key)
    markup = "</td><script>x</script>&amp;"
    workspace.load(name, pa.table({markup: [markup, None, "y" * 999] * 10}))
    workspace.load(name, pa.table({markup: [markup]}))
    server.owner("metadata.update", name=name, description=markup)
    result = workspace.query(f'SELECT #1 AS "{markup}" FROM {name}')
    mine = client.Listing(dataset for dataset in workspace.datasets() if dataset.name == name)
    for shown, times in (
        (result, 7),
        (workspace.show(name), 2),
        (workspace.diff(name), 1),
        (mine, 1),
    ):
        page = Page(shown)
        assert page.tags <= {"div", "table", "thead", "tbody", "tr", "th", "td", "i", "p"}
        assert page.text.count(markup) >= times
    text = Page(result).text
    assert f"31 rows. Read {name} at version 2. Shown: 20 rows" in text
    assert f"|null|{'y' * 200}…|" in text
    assert "|committed_at|author|" in Page(workspace.history(name)).text


@pytest.mark.filterwarnings("ignore:pandas only supports SQLAlchemy")
def test_pandas_reads_through_the_cursor(workspace, orders) -> None:
    connection = dbapi.connect(workspace)
    sql = f"SELECT id, status FROM {orders} WHERE id >= ? ORDER BY id"
    assert pd.read_sql(sql, connection, params=[2]).to_dict("records") == ORDERS.to_pylist()[1:]
    chunks = pd.read_sql("FROM range(25000)", connection, chunksize=10_000)
    assert [len(chunk) for chunk in chunks] == [10_000, 10_000, 5_000]


def test_the_cursor_edits_and_never_pretends_to_roll_back(place, orders) -> None:
    with dbapi.connect(**place) as connection, connection.cursor() as cursor:
        cursor.execute(
            f"WITH gone AS (SELECT ? AS id) DELETE FROM {orders} WHERE id IN (FROM gone)", [1]
        )
        assert (cursor.rowcount, cursor.description) == (1, None)
        for call in (connection.rollback, lambda: cursor.executemany("", [])):
            with pytest.raises(dbapi.NotSupportedError):
                call()
        cursor.execute(f"SELECT id, status AS update FROM {orders} ORDER BY id")
        columns = [column[:2] for column in cursor.description]
        assert columns == [("id", dbapi.NUMBER), ("update", dbapi.STRING)]
        fetched = cursor.fetchone(), cursor.fetchall(), cursor.fetchone()
        assert fetched == ((2, "open"), [(3, "shipped")], None)
        with pytest.raises(dbapi.ProgrammingError):
            cursor.execute("DROP TABLE t")
    with pytest.raises(dbapi.InterfaceError):
        cursor.execute("SELECT 1")


def test_the_package_spells_routes_commands_and_fields_as_the_server_does(server: Server) -> None:
    for id, ours in OPERATIONS.items():
        theirs = server.operations[id]
        assert ours.route == f"{theirs.method} {theirs.path.removeprefix('/api/v1')}"
        assert ours.command == theirs.spec.get("x-varve-command", "")
        assert ours.only_reads == ("only_reads" in theirs.manners)
    for id, options in (
        ("datasets.load", client.LoadOptions),
        ("proposals.alter", client.Alteration),
    ):
        body = server.operations[id].spec["requestBody"]["content"]["application/json"]["schema"]
        assert set(options.__annotations__) <= set(body["properties"])
    schemas = server.document["components"]["schemas"]
    for schema, answer in (
        ("DatasetsLoadAnswer", client.Outcome),
        ("DatasetsShowAnswer", client.Details),
        ("ProposalsApproveAnswer", client.Proposal),
        ("Job", client.Job),
    ):
        names = {field.name for field in dataclasses.fields(answer)}
        assert names <= set(schemas[schema]["properties"])


def test_parameters_of_enums_numpy_and_pandas_are_exact_or_refused(workspace) -> None:
    status = enum.Enum("Status", {"OPEN": "open"}, type=str)
    moment = pd.Timestamp("2024-01-02T03:04:05.000006")
    given = [status.OPEN, memoryview(b"ab"), pd.NaT, pd.Series([moment]).dt.as_unit("ns").values]
    cursor = dbapi.connect(workspace).cursor().execute("SELECT ?, ?, ?, ?", given)
    assert cursor.fetchall() == [("open", b"ab", None, [moment.tz_localize("UTC")])]
    finer = moment + pd.Timedelta(1, "ns")
    for value in (finer, finer.to_datetime64(), pd.Timedelta(1, "ns").to_timedelta64()):
        with pytest.raises(client.UsageError):
            workspace.query("SELECT ?", [value])
