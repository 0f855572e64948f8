# The servers that tests and benchmarks read from. Building varve never waits for them.
name: varve-servers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=16  # The newest whose libpq psqlodbc is built against.
  - psqlodbc=17_00_0002
  - mysql-server=8.4
  - minio-server=2025.01.20.14.49.07
  - trino-server=434
  # For Kafka and HDFS, whose jars are listed in scripts/jars/.
  - openjdk=17
  - maven=3.9
