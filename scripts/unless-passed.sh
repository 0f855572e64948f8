#!/usr/bin/env bash
# Usage: unless-passed.sh CACHE_FOLDER COMMAND, with the names of all that COMMAND reads on standard
# input. Runs it in a shell, unless it has passed with those files as they are now.
set -euo pipefail

stamp=$1/$({ echo "$2"; sort | xargs --delimiter '\n' sha256sum; } | sha256sum | cut -c1-64)
if [ ! -e "$stamp" ]; then
  bash -c "$2"
  mkdir -p "$1"
  touch "$stamp"
fi
