#!/usr/bin/env bash
# Usage: fuzz.sh TARGET SECONDS. Runs one fuzz target from its seeds in tests/fuzz.
set -euo pipefail
target=$1 seconds=$2
corpus=build/fuzz/corpus/$target
log=build/fuzz/$target.log

mkdir -p "$corpus"
# Arrow is not instrumented, so ASan would misjudge the vectors that pass to and from it.
if ASAN_OPTIONS=detect_container_overflow=0 "build/fuzz/$target" -max_total_time="$seconds" \
  -max_len=4096 -timeout=60 -artifact_prefix="build/fuzz/$target-" \
  "$corpus" "tests/fuzz/$target" >"$log" 2>&1; then
  echo "$target: $(tail -n 1 "$log")"
else
  tail -n 60 "$log"
  exit 1
fi
