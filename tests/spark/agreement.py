"""Spark and varve agree on every type, and on deletion vectors. Run by `make spark`."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from harness import every_type
from harness.program import Varve, counts

ROWS = 300_000  # Three row groups.
DIGEST = "SELECT count(*), sum(id), sum(id * n), min(id), max(id), count(note) FROM {}"


def spark(varve: Varve, statements: list[str]) -> list[list[list[Any]]]:
    """Each statement's rows."""
    home = Path(os.environ["VARVE_SPARK"])
    variables = {"JAVA_HOME": str(home / "lib/jvm"), "SPARK_LOCAL_IP": "127.0.0.1"}
    subprocess.run(
        [home / "bin/python", Path(__file__).with_name("run_sql.py"), home / "jars/spark"],
        input=json.dumps(statements).encode(),
        env=os.environ | variables | {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"},
        cwd=varve.folder,
        check=True,
    )
    return json.loads((varve.folder / "answers.json").read_text())


def test_spark_reads_every_type_as_the_embedded_engine_does(varve: Varve) -> None:
    pq.write_table(every_type.TABLE, varve.folder / "t.parquet")
    varve.create("t", every_type.TYPES)
    varve("load", "t", "t.parquet")
    varve("exports", "create", "SELECT * FROM t ORDER BY id", "embedded.parquet")
    embedded = pq.read_table(varve.folder / "embedded.parquet")
    conditions = [
        "moment = TIMESTAMP '1969-12-31 23:59:59.999999'",
        "moment = TIMESTAMP '9999-12-31 23:59:59.999999'",
        "huge = 99999999999999999999999999999.999999999",
        "price < 0",
        "i64 = 9007199254740993",
        "day <= DATE '1582-10-10'",
        "f64 > 1",
        "words = '007'",
    ]
    finds = [f"SELECT id FROM {{}} WHERE {condition} ORDER BY id" for condition in conditions]

    table, copy = f"delta.`{varve('show', 't')['location']}`", varve.folder / "spark"
    write = f"INSERT OVERWRITE DIRECTORY '{copy}' USING parquet SELECT * FROM {table}"
    _, *found = spark(varve, [write, *(find.format(table) for find in finds)])
    assert found == [varve.rows(find.format("t")) for find in finds]
    assert all(found)
    # Delta has no type for a time of day or for JSON, so Spark has a long and a string.
    read = pq.read_table(copy).sort_by("id")
    stored = {"clock": pa.int64(), "doc": pa.string()}
    assert read.schema.types == [stored.get(each.name, each.type) for each in embedded.schema]
    every_type.check(read.cast(embedded.schema))
    every_type.check(embedded)


def test_each_reads_the_others_deletion_vectors(varve: Varve) -> None:
    rows = pl.select(id=pl.int_range(ROWS), n=1, note=pl.lit("a"))
    rows.write_parquet(varve.folder / "t.parquet")
    varve("load", "t", "t.parquet", "--key", "id")
    varve("alter", "t", "--deletion-vectors")
    varve("edit", "DELETE FROM t WHERE id % 1000 = 0 OR id BETWEEN 100000 AND 150000")
    varve("optimize", "t")
    for step in range(1, 9):  # Past a checkpoint.
        varve("edit", f"UPDATE t SET n = n + 1, note = NULL WHERE id % 997 = {step}")
    varve("load", "t", varve.write("more.csv", "id,n,note\n0,5,b\n299999,7,\n"), "--mode", "upsert")
    varve("restore", "t", 5)

    table = f"delta.`{varve('show', 't')['location']}`"
    versions = varve("history", "t")["versions"]
    chosen = [version for version in versions if version["version"] in (2, 10, 11, 12)]
    reads = [DIGEST.format(f"{table} VERSION AS OF {each['log_version']}") for each in chosen]
    delete = f"DELETE FROM {table} WHERE id % 5000 = 77"
    *answers, _, after = spark(varve, [*reads, delete, DIGEST.format(table)])
    for version, answer in zip(chosen, answers, strict=True):
        assert varve.rows(DIGEST.format("t"), "--at", f"t={version['version']}") == answer

    assert varve.rows(DIGEST.format("t")) == after
    assert counts(varve("history", "t")["versions"][0])[:4:3] == (0, 50)
    log = sorted(Path(varve("show", "t")["location"]).glob("_delta_log/*.json"))
    assert '"numDeletionVectorsUpdated":"1"' in log[-1].read_text()
    varve("edit", "DELETE FROM t WHERE id = 78")
    varve("verify")
