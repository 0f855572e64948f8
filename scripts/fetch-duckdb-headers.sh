#!/usr/bin/env bash
# Usage: fetch-duckdb-headers.sh PREFIX. conda-forge's libduckdb ships no headers, so they come
# from DuckDB's own npm package of the same version.
set -euo pipefail
prefix=$1
version=1.4.3
sha512=c538761ffc6102433896e2cd8b4b91416a8aab65735fd5566bd24ea67238a4cf7bd39258fec2c5c5683158cb92d4056c3ac03444e20e29ebe1b825922cf47526

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH="$prefix/bin:$PATH" npm pack --silent "duckdb@$version" >/dev/null
echo "$sha512  duckdb-$version.tgz" | sha512sum --check --quiet
tar --extract --file "duckdb-$version.tgz" --directory "$prefix/include" --strip-components 5 \
  package/src/duckdb/src/include
