#!/usr/bin/env bash
# Usage: make-environment.sh FILE PREFIX. Installs a conda environment, once.
set -euo pipefail
file=$1 prefix=$2

installer=$(command -v micromamba || command -v mamba || command -v conda || true)
if [ -z "$installer" ]; then
  cat >&2 <<'MESSAGE'
varve gets its compiler and libraries from conda-forge, and needs micromamba, mamba or conda on
PATH. None was found. micromamba is a single file; to get it, follow
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
and run make again.
MESSAGE
  exit 1
fi

# Two checkouts share the cache, and may both get here at once.
mkdir -p "$(dirname "$prefix")"
exec 9>"$prefix.lock"
flock 9
[ -e "$prefix/.ready" ] && exit 0

echo "Installing $file into $prefix" >&2
rm -rf "$prefix"
if [ "$(basename "$installer")" = conda ]; then
  "$installer" env create --quiet --prefix "$prefix" --file "$file"
else
  "$installer" create --yes --quiet --prefix "$prefix" --file "$file"
fi
touch "$prefix/.ready"
