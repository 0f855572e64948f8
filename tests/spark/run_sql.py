"""Usage: run_sql.py JARS < STATEMENTS. Runs a JSON list of SQL in Spark; saves answers.json."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession

SETTINGS = {
    "spark.driver.extraClassPath": f"{sys.argv[1]}/*",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.ui.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.shuffle.partitions": "1",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
}

statements = json.load(sys.stdin)
session = SparkSession.builder.master("local[1]").config(map=SETTINGS).getOrCreate()
answers = [[list(row) for row in session.sql(sql).collect()] for sql in statements]
Path("answers.json").write_text(json.dumps(answers))
session.stop()
