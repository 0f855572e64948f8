"""Sources on real servers: MinIO, HDFS, PostgreSQL, MySQL, and Hive through Trino."""

import json
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from harness.lake import by_field, by_path, totals
from harness.program import PATIENCE_SECONDS, Varve
from harness.sources.hdfs import Hdfs
from harness.sources.minio import Minio
from harness.sources.postgres import Postgres
from harness.sources.trino import Trino

AWKWARD = "odd names/a+b %20 é&=#?.csv"


@pytest.fixture(autouse=True)
def no_metadata_service(varve: Varve) -> None:
    varve.environment["AWS_EC2_METADATA_DISABLED"] = "true"


def s3_location(varve: Varve, minio: Minio, place: str, secret: str) -> list[str]:
    url = f"s3://{minio.access_key}@{place}?endpoint={minio.endpoint}&region={minio.region}"
    return [url, "--secrets", varve.write("secrets.json", json.dumps({"password": secret}))]


def check_files(
    varve: Varve, location: list[str], put: Callable[[str, bytes], object], remove: Callable
) -> None:
    for year in (2023, 2024, 2025):
        put(f"sales/year={year}/part.csv", b"id,amount\n1,1.10\n")
    put("sales/_SUCCESS", b"")
    put(AWKWARD, b"a\n00417\n")
    put("empty.csv", b"")
    varve("sources", "add", "lake", *location)
    assert totals(varve("sources", "scan", "lake")) == (3, 1, 1)
    assert varve.rows('SELECT sum(amount), max(year) FROM "lake/sales"') == [["3.30", 2025]]
    assert varve.rows(f'FROM "lake/{AWKWARD}"') == [["00417"]]
    assert varve("sources", "scan", "lake")["read"] == 0

    put("sales/year=2025/part.csv", b"id,amount\n1,2.20\n")
    assert varve.rows('SELECT sum(amount) FROM "lake/sales"') == [["4.40"]]
    remove("empty.csv")
    put("new/a.csv", b"b\n1\n")
    assert list(by_path(varve("resources", "refresh", "lake"))) == ["new", "odd names", "sales"]
    scan = varve("sources", "scan", "lake")
    assert (*totals(scan), scan["read"]) == (3, 1, 0, 2)


def test_s3(varve: Varve, minio: Minio) -> None:
    bucket = minio.new_bucket()
    minio.client.put_object(Bucket=bucket, Key="data-beside/a.csv", Body=b"a\n1\n")
    wrong = varve.refused("sources", "add", "lake", *s3_location(varve, minio, bucket, "wrong"))
    assert "SignatureDoesNotMatch" in wrong["message"]
    check_files(
        varve,
        s3_location(varve, minio, f"{bucket}/data", minio.secret_key),
        lambda key, body: minio.client.put_object(Bucket=bucket, Key=f"data/{key}", Body=body),
        lambda key: minio.client.delete_object(Bucket=bucket, Key=f"data/{key}"),
    )
    assert minio.secret_key not in json.dumps(varve("sources", "show", "lake"))
    with minio.killed():
        assert varve("resources", "show", "lake", "sales")["records"] == 3


def test_a_listing_of_over_1000_keys_is_complete(varve: Varve, minio: Minio) -> None:
    bucket, client, count = minio.new_bucket(), minio.client, 1_020
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: client.put_object(Bucket=bucket, Key=f"s/{n}.csv", Body=f"n\n{n}\n"),
                range(count),
            )
        )
    varve.environment |= minio.variables
    varve("sources", "add", "lake", f"s3://{bucket}")
    assert varve("sources", "scan", "lake")["listed"] == count
    shown = varve("resources", "show", "lake", "s")
    assert (shown["records"], by_field(shown)["n"]["distinct"]) == (count, count)


def test_hdfs(varve: Varve, hdfs: Hdfs) -> None:
    root = f"/{hdfs.fresh_name()}"
    url = f"webhdfs://{hdfs.user}@{hdfs.host}:{hdfs.port}{root}"
    assert "does not exist" in varve.refused("sources", "add", "lake", url)["message"]
    check_files(
        varve,
        [url],
        lambda path, content: hdfs.write(f"{root}/{path}", content),
        lambda path: hdfs.delete(f"{root}/{path}"),
    )


def test_an_hdfs_folder_of_several_batches_is_complete(varve: Varve, hdfs: Hdfs) -> None:
    root = f"/{hdfs.fresh_name()}"
    address = f"http://{hdfs.host}:{hdfs.port}/webhdfs/v1{root}"
    with httpx.Client(trust_env=False, timeout=PATIENCE_SECONDS) as http:
        for number in range(1_005):
            http.put(f"{address}/{number}?op=MKDIRS&user.name={hdfs.user}").raise_for_status()
    varve("sources", "add", "lake", f"webhdfs://{hdfs.user}@{hdfs.host}:{hdfs.port}{root}")
    varve("resources", "refresh", "lake")
    assert varve("findings", "all.csv", "resources list", "lake")["rows"] == 1_005


def test_postgresql(varve: Varve, postgres: Postgres) -> None:
    name = postgres.new_database()
    with postgres.connect(name) as database:
        database.execute(
            """CREATE SCHEMA crm;
            CREATE TABLE crm."People/EU" (id bigint, "E Mail" text, due numeric(30,4));
            INSERT INTO crm."People/EU" VALUES (9007199254740993, 'a@example.org', 0.0001);
            CREATE TABLE nothing (id int);
            CREATE VIEW rich AS SELECT id FROM crm."People/EU";
            CREATE VIEW broken AS SELECT 1 / (id - id) AS x FROM crm."People/EU" """
        )
        varve("sources", "add", "db", postgres.url(name))
        assert totals(varve("sources", "scan", "db")) == (4, 0, 1)
        assert {r["kind"] for r in varve("resources", "list", "db")["resources"]} == {"database"}
        public = by_path(varve("resources", "list", "db", "public"))
        assert [it["kind"] for it in public.values()] == ["view", "table", "view"]
        assert "division by zero" in public["public/broken"]["failure"]
        assert varve.rows('FROM "db/public/nothing"') == []
        people = "crm/People%2FEU"
        assert varve.rows(f'FROM "db/{people}"') == [
            ["9007199254740993", "a@example.org", "0.0001"]
        ]
        mail = by_field(varve("resources", "show", "db", people))["e_mail"]
        assert mail["suggested"][0]["tag"] == "email"

        database.execute("DROP VIEW broken; INSERT INTO nothing VALUES (5)")
        assert varve.rows('FROM "db/public/nothing"') == [[5]]
        scan = varve("sources", "scan", "db")
        assert (scan["read"], scan["removed"], scan["failed"]) == (1, 1, 0)
    assert varve("resources", "load", "people", f"db/{people}")["added"] == 1
    assert postgres.password not in json.dumps(varve("sources", "list"))


def test_sqlite(varve: Varve) -> None:
    with closing(sqlite3.connect(varve.folder / "shop.db")) as database:
        database.executescript(
            "CREATE TABLE t (id INTEGER, x TEXT); INSERT INTO t VALUES (1, '01')"
        )
    varve("sources", "add", "db", f"sqlite://{varve.folder}/shop.db")
    assert totals(varve("sources", "scan", "db")) == (1, 0, 0)
    assert varve.rows('FROM "db/t"') == [[1, "01"]]


def test_hive_through_trino(varve: Varve, trino: Trino) -> None:
    schema = trino.fresh_name()
    trino.rows(f"CREATE SCHEMA hive.{schema}")
    trino.rows(
        f"""CREATE TABLE hive.{schema}.t WITH (format = 'PARQUET') AS SELECT
        9007199254740993 AS id, DECIMAL '12345678901234567890.12' AS amount, DOUBLE '0.1' AS ratio,
        TIMESTAMP '2025-03-01 08:00:00.123456' AS at, DATE '2025-03-01' AS day, true AS ok,
        X'00ff' AS raw, ARRAY[1, 2] AS list, CAST(NULL AS varchar) AS note"""
    )
    url = f"trino://{trino.user}@{trino.host}:{trino.port}/{trino.catalog}?schema={schema}"
    varve("sources", "add", "hive", url)
    assert totals(varve("sources", "scan", "hive")) == (1, 0, 0)
    exact = ["9007199254740993", "12345678901234567890.12", 0.1, "2025-03-01T08:00:00.123456Z"]
    assert varve.rows(f'FROM "hive/{schema}/t"') == [
        [*exact, "2025-03-01", True, "AP8=", [1, 2], None]
    ]
