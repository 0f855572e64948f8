"""`--engine trino`, on a real coordinator with a separate worker."""

import datetime as dt
import json
import os
import signal
import socket
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest

import varve as client
from harness import delta_rs, every_type
from harness.assistant import connected, over_http
from harness.clustered import Clustered
from harness.program import Answer, Varve
from harness.server import Server, wait_until
from harness.sources.minio import Minio
from harness.sources.postgres import Postgres
from harness.sources.trino import Trino

ON_TRINO = ("--engine", "trino")
ENDLESS = """SELECT count(*) AS {} FROM orders, UNNEST(sequence(1, 9999)) a(x),
    UNNEST(sequence(x, x + 9999)) b(y), UNNEST(sequence(y, y + 9999)) c(z) WHERE id + z > 0"""


def with_orders(varve: Varve) -> Varve:
    """Version 1 has two rows, and version 2 changes one and adds one."""
    varve("load", "orders", varve.write("1.csv", "id,amount\n1,10.50\n2,4.25\n"), "--key", "id")
    varve("load", "orders", varve.write("2.csv", "id,amount\n2,5.00\n3,1.00\n"), "--mode", "upsert")
    return varve


@pytest.fixture
def varve(tmp_path: Path, trino: Trino) -> Varve:
    varve = Varve(tmp_path)
    varve.environment["VARVE_TRINO_URL"] = trino.url
    return with_orders(varve)


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory, trino: Trino) -> Iterator[Server]:
    varve = with_orders(Varve(tmp_path_factory.mktemp("trino"), workspace="a b+é"))
    with Server(varve, "--trino-url", trino.url) as server:
        yield server


def agreed(varve: Varve, sql: str, *flags: object) -> Answer:
    """The answer, which both engines must give. As text, -0.0 is not 0.0."""
    there, here = varve("query", sql, *flags, *ON_TRINO), varve("query", sql, *flags)
    for reading in (*there["datasets"].values(), *here["datasets"].values()):
        del reading["age_seconds"]
    assert repr(there) == repr(here)
    return there


def registered(trino: Trino) -> list[str]:
    return [name for [name] in trino.rows("SHOW SCHEMAS FROM delta") if name.startswith("varve_")]


def is_tidy(varve: Varve, trino: Trino) -> bool:
    return not list(varve.workspace.glob("trino/*")) and not registered(trino)


def fate(trino: Trino, marker: str) -> list[str | None]:
    """The state and error of the query whose column is so named."""
    rows = trino.rows(
        "SELECT state, error_code FROM system.runtime.queries "
        f"WHERE query LIKE 'SELECT count(*) AS {marker} %'"
    )
    return rows[0] if rows else []


def wait_for_start(trino: Trino, marker: str) -> None:
    wait_until(lambda: fate(trino, marker) == ["RUNNING", None])


def check_cancelled(varve: Varve, trino: Trino, marker: str) -> None:
    wait_until(lambda: is_tidy(varve, trino))
    assert fate(trino, marker) == ["FAILED", "USER_CANCELED"]


def check_deletion_vectors(varve: Varve) -> None:
    rows = pl.select(id=pl.int_range(300_000), n=1, noise=pl.int_range(300_000).sqrt())
    rows.write_parquet(varve.folder / "many.parquet")
    varve("load", "many", "many.parquet", "--key", "id")
    varve("alter", "many", "--deletion-vectors")
    varve("edit", "DELETE FROM many WHERE id % 1000 = 0 OR id BETWEEN 100000 AND 150000")
    varve("edit", "UPDATE many SET n = 2 WHERE id % 997 = 1")
    # The second passes over two row groups, and the third reads no column.
    sql = """SELECT count(*) AS a, sum(id * n) AS b FROM many
        UNION ALL SELECT count(*), sum(id * n) FROM many WHERE id > 250000
        UNION ALL SELECT count(*), 0 FROM many ORDER BY 2"""
    assert agreed(varve, sql)["rows"][0] == [249_750, 0]


def test_every_type_comes_as_from_the_embedded_engine(varve: Varve, trino: Trino) -> None:
    pq.write_table(every_type.TABLE, varve.folder / "t.parquet")
    varve.create("t", every_type.TYPES)
    varve("load", "t", "t.parquet")
    answer = agreed(varve, "SELECT * FROM t ORDER BY id")
    assert {each["name"]: each["type"] for each in answer["columns"]} == every_type.TYPES
    varve("exports", "create", "SELECT * FROM t ORDER BY id", "out.parquet", *ON_TRINO)
    every_type.check(pq.read_table(varve.folder / "out.parquet"))
    conditions = [
        "moment = TIMESTAMP '1969-12-31 23:59:59.999999'",
        "huge = 99999999999999999999999999999.999999999",
        "i64 = 9007199254740993",
        "day = DATE '1582-10-10'",
        "clock = TIME '00:00:00.000001'",
        "f64 <> 0 AND f32 <> 0 AND id > 3",
        "words = '007'",
    ]
    found = (f"SELECT {n} AS n, id FROM t WHERE {each}" for n, each in enumerate(conditions))
    rows = agreed(varve, " UNION ALL ".join(found) + " ORDER BY n")["rows"]
    assert [found for _, found in rows] == [3, 1, 4, 3, 3, 4, 3]
    assert is_tidy(varve, trino)
    varve("verify")
    delta_rs.check_workspace(varve)


def test_nested_types_odd_names_and_extra_fields(varve: Varve) -> None:
    types = {"Id": "int64", "geo.Mag": "float64", "moments": "list<timestamp>"}
    varve.create("t", types | {"clocks": "list<list<time>>", "docs": "list<json>"})
    record = """{"Id": 1, "geo": {"Mag": 1.5}, "moments": ["2024-01-02T03:04:05.123956Z", null],
        "clocks": [["01:02:03.000004"], null], "docs": [{"b": 1.10, "a": 2}], "gift": "yes"}"""
    varve("load", "t", varve.write("t.json", f"[{record}]"))
    varve("alter", "t", "--add", "later=text")
    answer = agreed(varve, "SELECT *, _extra, id, q.geo.mag FROM t q")
    names = ["Id", "geo.Mag", "moments", "clocks", "docs", "later", "_extra", "Id_2", "geo.Mag_2"]
    assert [each["name"] for each in answer["columns"]] == names
    gifts = "SELECT id FROM t WHERE json_extract_scalar(_extra, '$.gift') = $gift"
    assert varve.rows(gifts, "--param", "gift=yes", *ON_TRINO) == [[1]]
    error = varve.refused("query", "SELECT *, t._extra FROM t, orders", *ON_TRINO)
    assert error["hint"] == "List the columns."


def test_trinos_own_types(varve: Varve) -> None:
    values = {
        "DATE '12345-01-01'": "+12345-01-01",
        "TIMESTAMP '-0044-03-15 00:00:00.5 +02:00'": "-0044-03-14T22:00:00.500Z",
        "TIME '01:02:03.000004000'": "01:02:03.000004",
        "TINYINT '-1'": -1,
        "CAST(ROW(1, JSON '[true]') AS ROW(a int, b json))": {"a": 1, "b": [True]},
        "MAP(ARRAY['k'], ARRAY[ARRAY[1.5]])": {"k": [1.5]},
        "INTERVAL '1' DAY": "1 00:00:00.000",
        "NULL": None,
    }
    assert varve.rows(f"SELECT {', '.join(values)}", *ON_TRINO) == [list(values.values())]
    for value, cure in [
        ("TIMESTAMP '2024-10-27 02:30:00 Europe/Berlin'", "AT TIME ZONE 'UTC'"),
        ("TIMESTAMP '2024-01-01 00:00:00.0000001'", "timestamp(6)"),
        ("""json_array_get('["x"]', 0)""", "json_extract"),
    ]:
        error = varve.refused("query", f"SELECT {value}", *ON_TRINO)
        assert error["code"] == "query_failed"
        assert cure in error["hint"]


def test_old_versions_and_where_names_are_datasets(varve: Varve) -> None:
    varve.create("nothing", {"id": "int64"})
    varve("alter", "orders", "--drop", "amount")
    sql = """/* FROM a */ WITH orders (id, amount) AS (SELECT * FROM "ORDERS"), -- FROM b
        days AS (SELECT extract(day FROM DATE '2024-01-02') AS n, 'FROM c' AS words)
        SELECT o.id, amount, n FROM days, (orders o LEFT JOIN dataset ON o.id = dataset.id)
        WHERE o.id IS DISTINCT FROM n + 5 ORDER BY o.id DESC;"""
    answer = varve("query", sql, "--at", "orders=1", "--dataset", "nothing", *ON_TRINO)
    assert answer["rows"] == [[2, "4.25", 2], [1, "10.50", 2]]
    versions = {name: each["version"] for name, each in answer["datasets"].items()}
    assert versions == {"orders": 1, "nothing": 0}


def test_deletion_vectors_and_long_answers(varve: Varve, trino: Trino) -> None:
    check_deletion_vectors(varve)
    sql = "SELECT id FROM many ORDER BY id"
    answer = agreed(varve, sql)
    assert (len(answer["rows"]), answer["truncated"]) == (10_000, True)
    whole = varve.run("query", sql, "--format", "csv", "--at", "many=2", *ON_TRINO).stdout
    kept = (n for n in range(300_000) if n % 1000 and not 100_000 <= n <= 150_000)
    assert whole.split() == ["id", *map(str, kept)]
    assert is_tidy(varve, trino)


def test_tables_in_a_bucket(
    tmp_path: Path, trino: Trino, cluster_servers: tuple[Minio, Postgres]
) -> None:
    varve = Clustered(tmp_path, trino.minio, cluster_servers[1])
    varve.environment["VARVE_TRINO_URL"] = trino.url
    answer = agreed(with_orders(varve), "SELECT * FROM orders ORDER BY id", "--at", "orders=1")
    assert answer["rows"] == [[1, "10.50"], [2, "4.25"]]
    check_deletion_vectors(varve)
    assert varve.stored("trino/") == []
    assert not registered(trino)
    varve("verify")


def test_errors_point_into_the_askers_text(varve: Varve, trino: Trino) -> None:
    def refused(sql: str, *flags: str) -> tuple[str, str]:
        error = varve.refused("query", sql, *flags, *ON_TRINO)
        return error["code"], f"{error['message']} {error['hint']}"

    code, words = refused("SELECT 'a\nb' FROM orders\nWHERE '🪨' <> ? AND amont > 1", "--param=x")
    assert code == "unknown_column"
    assert "at line 3, column 20" in words
    assert "Did you mean amount?" in words
    code, words = refused("SELECT 1 +")
    assert code == "bad_sql"
    assert "at line 1, column 11" in words
    code, words = refused("SELECT 1 / (id - 3) FROM orders")
    assert code == "query_failed"
    assert "Division by zero" in words
    for file in varve.workspace.glob("tables/*/*.parquet"):
        file.unlink()
    code, words = refused("SELECT * FROM orders")
    assert code == "trino_failed"
    assert ".parquet" in words
    assert str(varve.workspace) not in words
    assert is_tidy(varve, trino)


def test_only_one_select_of_datasets_is_taken(varve: Varve) -> None:
    varve("view", "recent", "FROM orders")
    refusals = {
        "sql_not_allowed": [
            "DELETE FROM orders",
            "SHOW CATALOGS",
            "EXPLAIN SELECT 1",
            "SELECT 1; SELECT 2",
            "SELECT * FROM system.runtime.nodes",
            'SELECT * FROM orders, "delta" /**/ . information_schema.tables',
            "SELECT (SELECT count(*) FROM (information_schema.tables))",
            "SELECT system.runtime.nodes FROM orders",
            "SELECT system.builtin.abs(1)",
            "SELECT * FROM TABLE(sequence(1, 2))",
            "WITH t AS (TABLE orders) SELECT 1",
            "WITH FUNCTION one() RETURNS int RETURN 1 SELECT one()",
            "SELECT * FROM orders FOR VERSION AS OF 0",
        ],
        "bad_sql": ["SELECT 'open", "SELECT 1 /* open", "SELECT `a`", "SELECT 1) UNION (SELECT 2"],
        "not_found": ['SELECT * FROM "orders$history"', "SELECT * FROM absent"],
        "unknown_column": ['SELECT "$path" FROM orders'],
        "not_on_trino": ["SELECT * FROM recent"],
        "bad_parameter": ["SELECT $missing"],
        "sql_too_deep": ["SELECT " + "(" * 501 + "1" + ")" * 501],
        "sql_too_long": ["SELECT 1" + " " * 50_000],
        "too_intricate": ["SELECT 1 FROM " + ", ".join(f"t{n}" for n in range(101))],
    }
    for code, statements in refusals.items():
        for sql in statements:
            assert varve.refused("query", sql, *ON_TRINO)["code"] == code, sql
    assert varve.refused("edit", "DELETE FROM orders", *ON_TRINO)["code"] == "not_on_trino"
    text = "' FROM orders --\\"
    assert varve.rows("SELECT ?", "--param", text, *ON_TRINO) == [[text]]


def test_faulty_settings_say_what_to_do(varve: Varve, trino: Trino) -> None:
    for settings, code in [
        ({"VARVE_TRINO_URL": ""}, "no_trino"),
        ({"VARVE_TRINO_URL": f"{trino.url}/path"}, "no_trino"),
        ({"VARVE_TRINO_URL": trino.url.replace("//", "//me:hunter2@")}, "no_trino"),
        ({"VARVE_TRINO_URL": trino.url, "VARVE_TRINO_PASSWORD": "hunter2"}, "trino_failed"),
        ({"VARVE_TRINO_PASSWORD": "", "VARVE_TRINO_CATALOG": "absent"}, "trino_failed"),
    ]:
        varve.environment |= settings
        error = varve.refused("query", "SELECT * FROM orders", *ON_TRINO)
        assert error["code"] == code
        assert "trino_url" in error["hint"]
        assert "hunter2" not in json.dumps(error)
        assert len(varve.rows("FROM orders")) == 3


def test_a_derived_dataset_is_built_there(varve: Varve, trino: Trino) -> None:
    # Only Trino has reduce_agg.
    sql = "SELECT reduce_agg(id, 0, (a, b) -> a + b, (a, b) -> a + b) AS total FROM orders"
    varve("derive", "total", sql, *ON_TRINO)
    assert varve.rows("FROM total") == [[6]]
    assert "orders" in json.dumps(varve("lineage", "total"))
    assert "total" in json.dumps(varve.refused("trash", "orders"))

    with socket.socket() as silent:  # It holds the port, and takes no connection.
        silent.bind((trino.host, 0))
        varve.environment["VARVE_TRINO_URL"] = f"http://{trino.host}:{silent.getsockname()[1]}"
        varve("edit", "INSERT INTO orders VALUES (4, 1)")
        answer = varve("query", "FROM total")
        assert answer["rows"] == [[6]]
        assert answer["datasets"]["total"]["behind"]
        assert "Trino failed" in answer["datasets"]["total"]["failure"]
        assert varve.refused("rebuild", "total")["code"] == "trino_failed"
    varve.environment["VARVE_TRINO_URL"] = trino.url
    answer = varve("query", "FROM total")
    assert (answer["rows"], answer["datasets"]["total"]["built_from"]) == ([[10]], {"orders": 3})

    varve("derive", "amounts", "SELECT amount FROM orders", *ON_TRINO)
    error = varve.refused("alter", "orders", "--drop", "amount")
    assert "amounts" in json.dumps(error)
    assert is_tidy(varve, trino)


def test_ctrl_c_stops_the_query(varve: Varve, trino: Trino) -> None:
    with varve.start("--json", "query", ENDLESS.format("by_hand"), *ON_TRINO) as process:
        wait_for_start(trino, "by_hand")
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate()[0])["error"]["code"] == "cancelled"
    check_cancelled(varve, trino, "by_hand")


def test_what_a_crash_leaves_is_removed_a_day_later(varve: Varve, trino: Trino) -> None:
    sql = "SELECT * FROM orders, UNNEST(sequence(1, 9999)) a, UNNEST(sequence(1, 9)) b"
    with varve.start("query", sql, "--format", "csv", *ON_TRINO) as process:
        assert process.stdout.readline()  # The rest cannot be written while nobody reads.
        process.kill()
    [left] = registered(trino)
    varve("vacuum")
    varve("verify")
    varve("query", "SELECT 1", *ON_TRINO)
    assert registered(trino) == [left]
    for file in varve.workspace.glob("trino/**/*"):
        os.utime(file, (0, 0))
    with Server(varve, set_up=False):
        wait_until(lambda: is_tidy(varve, trino))
    assert len(varve.rows("FROM orders")) == 3


def test_a_caller_that_leaves_and_a_cancelled_job(server: Server, trino: Trino) -> None:
    owner = server.owner
    request = owner.build("query.run", sql=ENDLESS.format("by_leaving"), engine="trino")
    with socket.create_connection((request.url.host, request.url.port)) as connection:
        headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        connection.sendall(f"POST {request.url.path} HTTP/1.1\r\n{headers}\r\n".encode())
        connection.sendall(request.content)
        wait_for_start(trino, "by_leaving")
    check_cancelled(server.varve, trino, "by_leaving")

    sql = ENDLESS.format("by_job")
    job = owner.send("exports.create", sql=sql, file="a.csv", engine="trino").json()
    wait_for_start(trino, "by_job")
    owner("jobs.cancel", id=job["id"])
    assert owner.finished(job)["state"] == "cancelled"
    check_cancelled(server.varve, trino, "by_job")


def test_trino_is_held_to_what_the_asker_may_read(server: Server) -> None:
    owner = server.owner
    rows = "id,secret,phone,salary\n1,zq9x,zq9x-555-01é🪨,987001\n2,zq9x,zq9x,987002\n3,,,\n"
    owner.load("people", rows)
    analyst = server.add_user("analyst", "viewer", dataset="people")

    def refused(sql: str) -> str:
        error = analyst.refused("query.run", sql=sql, engine="trino")
        assert "zq9x" not in json.dumps(error)
        return error["code"]

    assert refused("SELECT * FROM people WHERE id IN (SELECT id FROM orders)") == "not_found"
    masks = {"phone": "partial", "salary": "null"}
    owner("policies.set", name="people", user="analyst", hide=["secret"], mask=masks)
    sql = "SELECT * FROM people WHERE salary IS NULL ORDER BY id"
    there, here = analyst("query.run", sql=sql, engine="trino"), analyst("query.run", sql=sql)
    assert (
        there["rows"]
        == here["rows"]
        == [[1, "****01é🪨", None], [2, "****", None], [3, None, None]]
    )
    assert there["columns"] == here["columns"]
    assert refused("SELECT secret FROM people") == "unknown_column"
    assert refused("SELECT CAST(phone AS integer) FROM people") == "query_failed"
    for rules in ({"filter": "id = 1"}, {"mask": {"phone": "hash"}}, {"mask": {"id": "partial"}}):
        owner("policies.set", name="people", user="analyst", **rules)
        assert refused("SELECT count(*) FROM people") == "not_on_trino"


def test_every_door_takes_the_engine(server: Server, trino: Trino) -> None:
    owner, sql = server.owner, "SELECT 7 / 2 AS n, count(*) AS orders FROM orders"
    assert owner("sessions.show")["has_trino"]
    assert owner("query.run", sql=sql)["rows"] == [[3.5, 3]]
    assert owner("query.run", sql=sql, engine="trino")["rows"] == [[3, 3]]
    with connected(over_http(owner)) as assistant:
        assert assistant("query", sql=sql, engine="trino")["rows"] == [[3, 3]]
    sent = "SELECT count(*) FROM system.runtime.queries WHERE query LIKE 'SELECT 7 / 2 %'"
    assert trino.rows(sent) == [[2]]

    assert owner("results.save", name="kept", sql=sql, engine="trino")["total"] == 1
    assert "orders" in json.dumps(owner("lineage.show", name="kept"))
    entries = [each for each in owner("audit.list")["entries"] if each["subject"] == "kept"]
    assert {each["details"]["engine"] for each in entries} == {"trino"}

    moment = dt.datetime(2024, 1, 2, 3, 4, 5, 6, tzinfo=dt.UTC)
    values = ["it's", True, 2**62, -float("inf"), Decimal("1.10"), moment, moment.date()]
    values += [moment.time(), b"\0\xff", [1, None]]
    answer = client.connect(server.url, key=owner.key).query(
        f"SELECT {', '.join('?' * len(values))}", values, engine="trino"
    )
    assert list(answer.to_pylist()[0].values()) == values
