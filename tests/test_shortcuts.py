"""Where varve saves work, the result is the one that the long way gives."""

from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from harness import delta_rs
from harness.program import Varve, counts
from harness.server import Server, wait_until

ROWS = 300_000


def data_files(varve: Varve, name: str = "t") -> set[Path]:
    return set(map(Path, delta_rs.open_table(varve, name).file_uris()))


def test_a_small_upsert_into_a_large_file_changes_just_its_rows(varve: Varve) -> None:
    rows = {id: (id, id % 7, f"n{id % 1000}") for id in range(ROWS)}
    header = ["id", "size", "note"]
    varve("load", "t", varve.write_csv("all.csv", header, rows.values()), "--key", "id")
    (before,) = data_files(varve)
    last = ROWS - 1
    # Changed in a narrow column, only in text, only to null, not at all, and new.
    changes = [(last, 99, "n999"), (last - 1, rows[last - 1][1], "other"), (last - 2, None, "n997")]
    changes += [rows[last - 3], (ROWS, 1, "new")]

    answer = varve("load", "t", varve.write_csv("some.csv", header, changes), "--mode", "upsert")

    assert counts(answer) == (1, 3, 1, 0, ROWS + 1)
    rows |= {row[0]: row for row in changes}
    theirs = delta_rs.read(delta_rs.open_table(varve, "t")).to_pydict()
    assert sorted(zip(*theirs.values(), strict=True)) == list(rows.values())
    copy = max(data_files(varve), key=lambda file: file.stat().st_size)
    kept = pq.read_metadata(before).row_group(0).column(2)
    end = kept.dictionary_page_offset + kept.total_compressed_size
    assert copy != before
    assert copy.read_bytes()[:end] == before.read_bytes()[:end]
    assert duckdb.sql(f"SELECT max(id) FROM '{copy}' WHERE note = 'n996'").fetchall() == [
        (last - 3,)
    ]
    assert varve.rows(f"SELECT size FROM t WHERE id = {last - 4}") == [[rows[last - 4][1]]]
    varve("verify")


def test_a_lookup_opens_only_files_that_may_hold_its_rows(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "id,code,day\n1,a7,2024-01-01\n"), "--key", "id")
    (first,) = data_files(varve)
    varve("load", "t", varve.write("b.csv", "id,code,day\n2,b8,2024-01-02\n"))
    varve("view", "swapped", "SELECT 3 - id AS id, code FROM t")
    whole = {
        "SELECT code FROM swapped WHERE id = 2": [["a7"]],
        "SELECT (SELECT count(*) FROM t) FROM t WHERE id = 2": [[2]],
        "SELECT count(*) FROM t WHERE id = 2 OR code = 'a7'": [[2]],
        "SELECT count(*) FROM t WHERE id NOT IN (2)": [[1]],
        "SELECT count(*) FROM t a, t b WHERE a.id = 2": [[2]],
        "SELECT code FROM t WHERE id = ' 1.0 '": [["a7"]],
        "SELECT code FROM t WHERE day = '2024-1-1'": [["a7"]],
        "SELECT n FROM t AS x(n, id) WHERE id = 'a7'": [[1]],
        "SELECT count(*) FROM t WHERE id = 3": [[0]],
        "WITH x AS (FROM t) SELECT count(*) FROM x": [[2]],
        "WITH x AS (SELECT 3 - id AS id, code FROM t) SELECT code FROM x WHERE id = 2": [["a7"]],
        "FROM (WITH x AS (FROM t WHERE id = 2) SELECT code FROM x)": [["b8"]],
        "SELECT code FROM t WHERE id = (WITH x AS (SELECT 1 AS n) FROM x)": [["a7"]],
        "SELECT id FROM t WHERE id = 2 UNION ALL (WITH x AS (SELECT 2) FROM x)": [[2], [2]],
        "WITH RECURSIVE x(n) AS (SELECT max(id) FROM t UNION SELECT n // 2 FROM x) "
        "SELECT count(*) FROM x": [[3]],
    }
    assert {sql: varve.rows(sql) for sql in whole} == whole

    first.unlink()
    for condition in ["ID = 2", "code IN ('b8', 'c') AND id > 0", "day = '2024-01-02'"]:
        assert varve.rows(f"SELECT id FROM t WHERE {condition}") == [[2]]
    assert varve.rows("SELECT id FROM t WHERE id = $id", "--param", "id=2") == [[2]]
    assert varve.run("query", "SELECT id FROM t WHERE id = 1").returncode != 0


def test_a_lookup_of_a_masked_column_goes_by_the_mask(varve: Varve) -> None:
    varve("load", "t", varve.write("a.csv", "card\nabcdefgh1234\n"))
    with Server(varve) as server:
        reader = server.add_user("reader", "viewer")
        varve("policies", "set", "t", "--user", "reader", "--mask", "card=partial")
        found = reader("query.run", sql="SELECT count(*) FROM t WHERE card = '****1234'")
        assert found["rows"] == [[1]]


def test_a_server_checkpoints_and_compacts_while_loads_go_on(varve: Varve) -> None:
    with Server(varve, "--cache-mb=0") as server:
        pushed = 0

        def push() -> bool:
            nonlocal pushed
            server.owner("rows.load", name="t", key=["id"], rows=[{"id": pushed}])
            pushed += 1
            return pushed > 64 and server.owner("datasets.show", name="t")["files"] < 64

        wait_until(push)
        wait_until(lambda: list(varve.workspace.rglob("*.checkpoint.parquet")))
        # The server has the table open, and still sees what another process commits.
        varve("edit", "DELETE FROM t WHERE id = 0")
        assert server.owner("query.run", sql="SELECT count(*) FROM t")["rows"] == [[pushed - 1]]
    assert delta_rs.read(delta_rs.open_table(varve, "t")).num_rows == pushed - 1
    varve("verify")


def test_a_server_does_not_write_past_a_commit_that_has_gone(varve: Varve) -> None:
    with Server(varve) as server:
        for id in range(2):
            server.owner("rows.load", name="t", key=["id"], rows=[{"id": id}])
        log = Path(server.owner("datasets.show", name="t")["location"]) / "_delta_log"
        max(log.glob("*.json")).unlink()
        left = set(log.iterdir())

        refusal = server.owner.refused("rows.load", name="t", rows=[{"id": 2}])
        assert (refusal["code"], set(log.iterdir())) == ("damaged_table", left)
    assert "lacks commit 1" in varve.refused("query", "FROM t")["message"]
