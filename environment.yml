# Everything that builds varve. The Makefile installs it outside the checkout.
name: varve
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools. npm fetches DuckDB's headers, which the libduckdb package lacks, and pip fetches Arrow.
  - gxx_linux-64=14.4
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  - nodejs=24
  - python=3.12
  - pip
  # SQL
  - libduckdb=1.4.3
  # Text and numbers
  - fast_float=8.1
  - fmt=12.2
  - icu=78
  - nlohmann_json=3.12
  - simdjson=4.6
  - simdutf=8.2
  - uchardet=0.0.8
  - xxhash=0.8.3
  - croaring=4.7
  # Compressed files and workbooks
  - zlib=1.3
  - zstd=1.5
  - libzip=1.12
  - pugixml=1.15
  # The server and its clients
  - cpp-httplib=0.43
  - jwt-cpp=0.7
  - libcurl=8
  - libsodium=1.0.22
  - openssl=3
  - prometheus-cpp=1.3
  - tomlplusplus=3.3
  # Sources and stores. aws-c-auth finds credentials.
  - aws-c-auth
  - libpq=18
  - librdkafka=2.14
  - mariadb-connector-c=3.4
  - unixodbc=2.3
  # Catalog, command line and tests
  - libsqlite=3.54
  - cli11=2.7
  - gtest=1.18
