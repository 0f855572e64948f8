#!/usr/bin/env bash
# Usage: fetch-arrow.sh PREFIX. Arrow and Parquet come from the Arrow project's own wheel, which is
# two libraries. conda-forge's build loads over a hundred, and so doubles the time to start.
set -euo pipefail
prefix=$1
version=23.0.1
sha256=26d50dee49d741ac0e82185033488d28d35be4d763ae6f321f97d1140eb7a0e9

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$prefix/bin/python" -m pip download --quiet --no-deps --only-binary :all: "pyarrow==$version" \
  --python-version 3.11 --platform manylinux_2_28_x86_64
echo "$sha256  $(echo pyarrow-*.whl)" | sha256sum --check --quiet
"$prefix/bin/python" -m zipfile --extract pyarrow-*.whl .
cp --recursive pyarrow/include/{arrow,parquet} "$prefix/include/"
for name in arrow parquet; do
  library=$(basename pyarrow/"lib$name".so.*)
  install --mode 755 "pyarrow/$library" "$prefix/lib/"
  ln --symbolic --force "$library" "$prefix/lib/lib$name.so"
done
mkdir -p "$prefix/share/licenses/arrow"
cp pyarrow-*.dist-info/licenses/* "$prefix/share/licenses/arrow/"
