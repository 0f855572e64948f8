#!/usr/bin/env bash
# Usage: tour.sh PROGRAM WORKSPACE. Shows varve at work on the files of a fictional coffee
# wholesaler. WORKSPACE is made afresh each time.
set -euo pipefail

if [ $# -ne 2 ]; then
  echo "Usage: $0 PROGRAM WORKSPACE" >&2
  exit 2
fi
program=$(realpath "$1")
VARVE_WORKSPACE=$(realpath -m "$2")
export VARVE_WORKSPACE

# Only what an earlier tour left is ever removed.
if [ -e "$VARVE_WORKSPACE/.tour" ]; then
  rm -rf "$VARVE_WORKSPACE"
elif [ -e "$VARVE_WORKSPACE" ] && [ -n "$(ls -A "$VARVE_WORKSPACE")" ]; then
  echo "$2 holds files that no tour made. Give a new or empty folder." >&2
  exit 2
fi
mkdir -p "$VARVE_WORKSPACE"
touch "$VARVE_WORKSPACE/.tour"
cd "$(dirname "$0")/.."

varve() { "$program" "$@"; }
say() { printf '\n# %s\n' "$1"; }

# Shows a command as a person would type it, runs it, and stops unless it exits with $2, or 0.
try() {
  local status=0
  printf '$ %s\n' "$1"
  eval "$1" 2>&1 || status=$?
  [ "$status" -eq "${2:-0}" ]
}

say "A first load creates its dataset, and infers the types from every row."
try "varve load customers examples/customers.csv --key customer_id"

say "Nested JSON fields become dotted columns, and 00417 keeps its zeros."
try "varve load products examples/products.json --key sku"
try "varve query 'SELECT sku, name, price, pack.size, pack.unit, tags FROM products'"

say "A structure can also be stated, with rules that every load must keep."
try "varve create orders --structure examples/orders.structure.json"
try "varve load orders examples/orders.csv"

say "SQL joins datasets, and says which versions it read."
try "varve query 'SELECT name, count(*) AS orders, sum(amount) AS total
    FROM orders JOIN customers USING (customer_id) GROUP BY name ORDER BY total DESC'"

say "An upsert replaces rows by their key, and counts what it did."
try "varve load orders examples/orders_update.csv --mode upsert"

say "A file with bad rows is refused whole."
try "varve load orders examples/orders_bad.csv" 1

say "Every version is kept, so an old answer can be had again."
try "varve history orders"
try "varve query 'SELECT count(*) AS orders, sum(amount) AS total FROM orders'"
try "varve query 'SELECT count(*) AS orders, sum(amount) AS total FROM orders' --at orders=1"

say "Each dataset is a plain Delta table. In Python, with delta-rs:"
location=$(varve show orders | sed -n 's/^location  *//p')
printf 'deltalake.DeltaTable("%s").to_pyarrow_table(engine="datafusion")\n' "$location"

say "To go on from here:"
printf '%q -w %q list\n' "$1" "$2"
