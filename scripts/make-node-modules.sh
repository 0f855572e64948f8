#!/usr/bin/env bash
# Usage: make-node-modules.sh PREFIX. Installs the web app's packages there, once, and links
# web/node_modules to them.
set -euo pipefail
prefix=$1

# Two checkouts share the cache, and may both get here at once.
mkdir -p "$prefix"
exec 9>"$prefix.lock"
flock 9
if [ ! -e "$prefix/.ready" ]; then
  echo "Installing web/package.json into $prefix" >&2
  cp web/{package.json,package-lock.json,.npmrc} "$prefix"
  (cd "$prefix" && npm install --prefer-offline --loglevel error)
  touch "$prefix/.ready"
fi

if [ "$(readlink web/node_modules)" != "$prefix/node_modules" ]; then
  rm -rf web/node_modules
  ln -s "$prefix/node_modules" web/node_modules
fi
