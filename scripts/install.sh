#!/usr/bin/env bash
# Usage: install.sh PROGRAM ENVIRONMENT PREFIX. Installs the program with its own copy of every
# library that it takes from the build environment, so that it needs neither that nor the checkout.
set -euo pipefail
program=$1 environment=$2 prefix=$3

rm -rf "$prefix/lib/varve"
mkdir -p "$prefix/bin" "$prefix/lib/varve"
ldd "$program" | sed -n 's/^.* => \(.*\) (0x[0-9a-f]*)$/\1/p' | while read -r library; do
  case $library in "$environment"/*) cp --dereference "$library" "$prefix/lib/varve/" ;; esac
done
# How the MySQL client signs in.
mkdir "$prefix/lib/varve/plugin"
cp "$environment"/lib/mariadb/plugin/{caching_sha2_password,sha256_password,client_ed25519}.so \
  "$prefix/lib/varve/plugin/"
install -m 755 "$program" "$prefix/bin/varve"
echo "Installed $prefix/bin/varve"
