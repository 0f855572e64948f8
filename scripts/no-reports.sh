#!/usr/bin/env bash
# Usage: no-reports.sh FOLDER COMMAND... Fails if the command does, or if any process that it
# started left a sanitizer's report in the folder, even one whose end no test looks at.
set -uo pipefail
folder=$1
shift

rm -rf "$folder"
mkdir -p "$folder"
"$@"
status=$?
if grep --recursive --no-filename --extended-regexp '^SUMMARY|FATAL|CHECK failed' "$folder" |
  sort | uniq --count | sort --numeric-sort --reverse; then
  echo "The reports are in $folder." >&2
  exit 1
fi
exit $status
