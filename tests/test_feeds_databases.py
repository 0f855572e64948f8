"""Tables and queries of PostgreSQL, MySQL, SQLite and an ODBC source."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

import pytest

from harness import delta_rs, postgres_types
from harness.feeds import Source, TypeCase, check_types, feed, postgres_source, table, typed_table
from harness.program import Varve, counts
from harness.sources.mysql import Mysql
from harness.sources.postgres import Postgres

WIDE = postgres_types.WIDE

MYSQL_TYPES: list[TypeCase] = [
    ("tinyint", "-128", "int16", -128),
    ("smallint unsigned", "65535", "int32", 65535),
    ("mediumint", "-8388608", "int32", -8388608),
    ("int unsigned", "4294967295", "int64", 4294967295),
    ("int(6) zerofill", "417", "int64", 417),
    ("bigint", "-9223372036854775808", "int64", "-9223372036854775808"),
    ("bigint unsigned", "18446744073709551615", "decimal(20,0)", "18446744073709551615"),
    ("float", "16777215", "float32", 16777215),
    ("double", "0.30000000000000004", "float64", 0.30000000000000004),
    ("decimal(38,10)", WIDE, "decimal(38,10)", WIDE),
    ("decimal(5,2) unsigned", "0.10", "decimal(5,2)", "0.10"),
    ("decimal(50,0)", "9" * 50, "text", "9" * 50),
    ("bit(1)", "1", "bool", True),
    ("bit(12)", "2049", "int64", 2049),
    ("year", "2155", "int16", 2155),
    ("varchar(9)", "'00417'", "text", "00417"),
    ("varchar(9)", "''", "text", ""),
    ("varchar(9) character set latin1", "'Währung'", "text", "Währung"),
    ("varchar(9) collate utf8mb4_bin", "'é'", "text", "é"),
    ("mediumtext character set utf8mb4", "repeat('😀', 20000)", "text", "😀" * 20000),
    ("enum('a','b')", "'b'", "text", "b"),
    ("set('a','b')", "'a,b'", "text", "a,b"),
    ("blob", "x'00ff5c0a'", "binary", "AP9cCg=="),
    ("date", "'1000-01-01'", "date", "1000-01-01"),
    ("time(6)", "'23:59:59.999999'", "time", "23:59:59.999999"),
    ("datetime(6)", "'2024-03-31 02:30:00.000001'", "timestamp", "2024-03-31T02:30:00.000001Z"),
    (
        "timestamp(6)",
        "'2024-01-02 06:00:00.123456+05:45'",
        "timestamp",
        "2024-01-02T00:15:00.123456Z",
    ),
    ("json", """'{"a": [1, null]}'""", "json", {"a": [1, None]}),
]

SQLITE_TYPES: list[TypeCase] = [
    ("integer", "9007199254740993", "int64", "9007199254740993"),
    ("real", "0.30000000000000004", "float64", 0.30000000000000004),
    ("decimal(6,2)", "1.5", "decimal(6,2)", "1.50"),
    ("boolean", "1", "bool", True),
    ("text", "'00417'", "text", "00417"),
    ("text", "''", "text", ""),
    ("blob", "x'00ff5c0a'", "binary", "AP9cCg=="),
    ("date", "'2024-02-29'", "date", "2024-02-29"),
    ("datetime", "'2024-01-02 03:04:05.000006'", "timestamp", "2024-01-02T03:04:05.000006Z"),
    ("json", """'{"a": 1}'""", "json", {"a": 1}),
    # It holds a column to no type.
    ("date", "'soon'", "text", "soon"),
    ("integer", "'many'", "text", "many"),
    ("", "7", "int64", 7),
]

ODBC_TYPES: list[TypeCase] = [
    ("smallint", "-32768", "int16", -32768),
    ("bigint", "9007199254740993", "int64", "9007199254740993"),
    ("real", "0.1", "float32", 0.1),
    ("float8", "0.30000000000000004", "float64", 0.30000000000000004),
    ("numeric(38,10)", WIDE, "decimal(38,10)", WIDE),
    ("boolean", "true", "bool", True),
    ("text", "repeat('é😀', 5000)", "text", "é😀" * 5000),
    ("text", "''", "text", ""),
    ("bytea", r"'\x00ff5c0a'", "binary", "AP9cCg=="),
    ("date", "'2024-02-29'", "date", "2024-02-29"),
    ("time", "'23:59:59.999999'", "time", "23:59:59.999999"),
    ("timestamp", "'2024-01-02 03:04:05.000006'", "timestamp", "2024-01-02T03:04:05.000006Z"),
    ("timestamptz", "'2024-01-02 06:00:00+05:45'", "timestamp", "2024-01-02T00:15:00Z"),
]


class SqliteSource:
    def __init__(self, varve: Varve) -> None:
        self.file = varve.folder / "shop.db"
        self.url = f"sqlite://{self.file}"

    def __call__(self, *statements: str) -> list[list]:
        with closing(sqlite3.connect(self.file, autocommit=True)) as connection:
            return [[list(row) for row in connection.execute(sql)] for sql in statements][-1]


class EachDatabase:
    """What holds for them all. A class below gives each its `source`."""

    def test_a_sync_follows_the_table_and_only_news_make_a_version(
        self, varve: Varve, source: Source
    ) -> None:
        source(
            "CREATE TABLE t (id integer PRIMARY KEY, note text)",
            "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')",
        )
        assert counts(feed(varve, source.url, "--table", "t")) == (3, 0, 0, 0, 3)
        assert varve("show", "t")["structure"]["key"] == ["id"]
        again = varve("sync", "t")
        assert (again["changed"], again["version"]) == (False, 1)
        source(
            "DELETE FROM t WHERE id = 1",
            "UPDATE t SET note = 'B' WHERE id = 2",
            "INSERT INTO t VALUES (4, 'd')",
        )
        assert counts(varve("sync", "t")) == (1, 1, 1, 1, 3)
        assert table(varve) == source("SELECT * FROM t ORDER BY id")
        assert any(name.endswith("t") for name in varve("connections", "test", source.url)["items"])

    def test_a_query_is_read_and_cannot_write(self, varve: Varve, source: Source) -> None:
        source("CREATE TABLE t (id integer)", "INSERT INTO t VALUES (1), (2), (2)")
        feed(varve, source.url, "--query", "SELECT id, count(*) AS n FROM t GROUP BY id;")
        assert table(varve) == [[1, 1], [2, 2]]
        for sql in ("DELETE FROM t", "DELETE FROM t RETURNING id, 1 AS n", "SELECT nothing FROM t"):
            varve("feeds", "set", "t", "--query", sql)
            assert varve.refused("sync", "t")["code"] in ("source_refused", "no_columns")
        assert source("SELECT count(*) FROM t") == [[3]]
        assert table(varve) == [[1, 1], [2, 2]]

    @pytest.mark.parametrize("key", ["PRIMARY KEY", ""], ids=["keyed", "keyless"])
    def test_rows_that_share_the_watermark_are_neither_lost_nor_doubled(
        self, varve: Varve, source: Source, key: str
    ) -> None:
        early, mark, late = (f"'2024-01-02 03:04:05.00000{n}'" for n in "456")
        source(
            f"CREATE TABLE t (id integer {key}, seen {self.TIMESTAMP})",
            f"INSERT INTO t VALUES (1, {early}), (2, {mark}), (3, NULL)",
        )
        feed(varve, source.url, "--table", "t", "--watermark", "seen")
        # Row 9 is behind the mark, which shows that old rows are not fetched.
        source(f"INSERT INTO t VALUES (4, {mark}), (5, NULL), (9, {early})")
        assert varve("sync", "t")["added"] == 2
        source(f"INSERT INTO t VALUES (6, {mark}), (7, {late})")
        assert varve("sync", "t")["added"] == 2
        assert not varve("sync", "t")["changed"]
        assert [row[0] for row in table(varve)] == [1, 2, 3, 4, 5, 6, 7]

        varve("feeds", "reset", "t")
        varve("sync", "t")
        assert [row[0] for row in table(varve)] == [1, 2, 3, 4, 5, 6, 7, 9]


class TestPostgres(EachDatabase):
    TIMESTAMP = "timestamptz"

    @pytest.fixture
    def source(self, postgres: Postgres) -> Iterator[Source]:
        with postgres_source(postgres) as source:
            yield source

    def test_types_are_exact_whatever_the_servers_habits(
        self, varve: Varve, source: Source
    ) -> None:
        habits = {
            "TimeZone": "Asia/Kathmandu",
            "DateStyle": "SQL, DMY",
            "extra_float_digits": -5,
            "bytea_output": "escape",
        }
        source(*postgres_types.DEFINITIONS, *typed_table(postgres_types.CASES))
        source(*(f"ALTER DATABASE {source.name} SET {k} = '{v}'" for k, v in habits.items()))
        feed(varve, source.url, "--table", "t")
        check_types(varve, postgres_types.CASES)
        delta_rs.check_workspace(varve)

    def test_a_numeric_with_no_precision_is_measured_and_widens(
        self, varve: Varve, source: Source
    ) -> None:
        source(
            "CREATE TABLE t (n numeric)", "INSERT INTO t VALUES (1.5), (12345678901234567890.25)"
        )
        feed(varve, source.url, "--table", "t")
        assert table(varve) == [["1.50"], ["12345678901234567890.25"]]
        source("INSERT INTO t VALUES (0.125)")
        varve("sync", "t")
        assert table(varve) == [["0.125"], ["1.500"], ["12345678901234567890.250"]]

    @pytest.mark.parametrize(
        ("type", "value"),
        [
            ("date", "infinity"),
            ("date", "0044-03-15 BC"),
            ("numeric(5,2)", "NaN"),
            ("time", "24:00:00"),
            ("integer[]", "{{1},{2}}"),
        ],
    )
    def test_a_value_that_cannot_be_held_refuses_the_sync(
        self, varve: Varve, source: Source, type: str, value: str
    ) -> None:
        source(f"CREATE TABLE t (odd {type})", f"INSERT INTO t VALUES (NULL), ('{value}')")
        varve("feeds", "set", "t", "--from", source.url, "--table", "t")
        (problem,) = varve.refused("sync", "t")["problems"]
        assert (problem["line"], problem["column"]) == (2, "odd")
        assert varve("show", "t")["version"] == 0

    def test_the_datasets_checks_hold_and_a_failure_keeps_the_data(
        self, varve: Varve, source: Source
    ) -> None:
        source("CREATE TABLE t (id integer, status text)", "INSERT INTO t VALUES (1, 'open')")
        feed(varve, source.url, "--table", "t", "--watermark", "id")
        varve("alter", "t", "--check", "one_of:status=open,shipped")
        source("INSERT INTO t VALUES (2, 'Open'), (3, 'open')")
        assert varve.refused("sync", "t")["problems"][0]["value"] == "Open"
        report = varve("feeds", "show", "t")
        assert (report["state"], report["error"]["code"]) == ("failing", "bad_rows")
        assert (report["position"], table(varve)) == ({"watermark": "1"}, [[1, "open"]])
        source("UPDATE t SET status = 'shipped' WHERE id = 2")
        assert varve("sync", "t")["added"] == 2
        assert "error" not in varve("feeds", "show", "t")

    def test_a_failure_late_in_the_answer_lands_nothing(self, varve: Varve, source: Source) -> None:
        sql = "SELECT n, 1 / (300000 - n) AS share FROM generate_series(1, 300000) n"
        varve("feeds", "set", "t", "--from", source.url, "--query", sql)
        assert "division by zero" in varve.refused("sync", "t")["message"]
        assert varve("show", "t")["version"] == 0

    def test_equal_rows_at_the_mark_are_counted(self, varve: Varve, source: Source) -> None:
        source("CREATE TABLE t (mark text)", "INSERT INTO t VALUES ('it''s'), ('it''s')")
        feed(varve, source.url, "--table", "t", "--watermark", "mark")
        source("INSERT INTO t VALUES ('it''s')")
        varve("sync", "t")
        assert table(varve) == [["it's"]] * 3

    def test_odd_names_are_found_and_mistakes_are_explained(
        self, varve: Varve, source: Source
    ) -> None:
        source('CREATE SCHEMA "a b"', 'CREATE TABLE "a b"."Order ""x""" AS SELECT 1 AS "Order Id"')
        feed(varve, source.url, "--table", 'a b.Order "x"', "--watermark", "Order Id")
        assert not varve("sync", "t")["changed"]
        assert varve.rows("SELECT order_id FROM t") == [[1]]
        varve("feeds", "set", "t", "--table", "orders")
        assert 'Order "x"' in varve.refused("sync", "t")["hint"]
        wrong = source.url.replace(Postgres.password, "wrong")
        assert "password" in varve.refused("connections", "test", wrong)["message"]

    def test_a_new_source_column_is_kept_or_added(self, varve: Varve, source: Source) -> None:
        source("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1)")
        feed(varve, source.url, "--table", "t")
        source("ALTER TABLE t ADD price numeric(5,2) DEFAULT 1.10")
        assert "price" in str(varve("sync", "t")["notes"])
        varve("feeds", "set", "t", "--add-columns")
        varve("sync", "t")
        assert table(varve) == [[1, "1.10"]]


class TestMysql(EachDatabase):
    TIMESTAMP = "timestamp(6) NULL"

    @pytest.fixture
    def source(self, mysql: Mysql) -> Source:
        return Source(mysql)

    def test_types_are_exact(self, varve: Varve, source: Source) -> None:
        source(*typed_table(MYSQL_TYPES), "SET GLOBAL time_zone = '+05:45'")
        feed(varve, source.url + "?tls=require", "--table", "t")
        check_types(varve, MYSQL_TYPES)
        delta_rs.check_workspace(varve)

    @pytest.mark.parametrize(("type", "value"), [("date", "0000-00-00"), ("time", "-838:59:59")])
    def test_a_value_that_cannot_be_held_refuses_the_sync(
        self, varve: Varve, source: Source, type: str, value: str
    ) -> None:
        source(
            "SET sql_mode = ''", f"CREATE TABLE t (odd {type})", f"INSERT INTO t VALUES ('{value}')"
        )
        varve("feeds", "set", "t", "--from", source.url, "--table", "t")
        assert varve.refused("sync", "t")["problems"][0]["value"] == value

    def test_a_certificate_that_nobody_vouches_for_is_refused(
        self, varve: Varve, source: Source
    ) -> None:
        # The client library checks nothing at 127.0.0.1, so the server goes by another name.
        url = source.url.replace("127.0.0.1", "127.1") + "?tls=verify"
        assert "certificate" in varve.refused("connections", "test", url)["message"].lower()


class TestSqlite(EachDatabase):
    TIMESTAMP = "datetime"

    @pytest.fixture
    def source(self, varve: Varve) -> SqliteSource:
        return SqliteSource(varve)

    def test_types_are_exact(self, varve: Varve, source: Source) -> None:
        source(*typed_table(SQLITE_TYPES))
        feed(varve, source.url, "--table", "t")
        check_types(varve, SQLITE_TYPES)


class TestOdbc(EachDatabase):
    TIMESTAMP = "timestamp"

    @pytest.fixture
    def source(self, varve: Varve, postgres: Postgres) -> Iterator[Source]:
        with postgres_source(postgres) as source:
            varve.environment["ODBCINI"] = str(varve.folder / "odbc.ini")
            varve.write("odbc.ini", f"[shop]\n{postgres.odbc_settings(source.name)}")
            source.url = f"odbc://{postgres.user}:{postgres.password}@shop"
            yield source

    def test_types_are_exact(self, varve: Varve, source: Source) -> None:
        source(*typed_table(ODBC_TYPES))
        feed(varve, source.url, "--table", "t")
        check_types(varve, ODBC_TYPES)
