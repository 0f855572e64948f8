# Spark, for `make spark` alone. Delta's jars are listed in spark.xml.
name: varve-spark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pyspark=4.0
  - openjdk=17
  - maven=3.9
