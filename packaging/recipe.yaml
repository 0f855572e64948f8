# `make conda-package` wraps the archive in this. varve's libraries lie in lib/varve, so it pins none
# of the environment's, and an environment may hold any pyarrow or DuckDB beside it.
package:
  name: varve
  version: ${{ env.get("VARVE_RELEASE") }}

source:
  path: ${{ env.get("VARVE_ARCHIVE") }}

build:
  string: "0"
  script: cp -R bin lib share "$PREFIX"
  dynamic_linking:
    binary_relocation: false
    missing_dso_allowlist: ["*"]
  prefix_detection:
    ignore: true

requirements:
  run:
    - __glibc >=2.34

tests:
  - script:
      - printf 'id\n1\n' > t.csv
      - varve -w workspace load t t.csv
      - test "$(varve -w workspace query 'SELECT id + 1 FROM t' --format csv | tail -n 1)" = 2

about:
  summary: A self-hosted home for a team's datasets, kept as versioned Delta tables
  license: Apache-2.0
  license_file:
    - share/varve/LICENSE
    - share/varve/third-party/
