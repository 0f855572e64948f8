"""What scenarios cannot show of removal: the prompt, the days in the trash, and stray files."""

import os
import pty
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness import delta_rs
from harness.program import PATIENCE_SECONDS, Varve


def loaded(varve: Varve) -> Path:
    """Gives the folder of a new dataset, t."""
    varve("load", "t", varve.write("a.csv", "id,n\n1,1\n"), "--key", "id")
    return Path(varve("show", "t")["location"])


@pytest.mark.parametrize(("reply", "purged"), [("yes", True), ("no", False), ("", False)])
def test_purge_asks_on_a_terminal(varve: Varve, reply: str, purged: bool) -> None:
    table = loaded(varve)
    varve("trash", "t")
    keyboard, terminal = pty.openpty()
    with open(keyboard, "r+b", buffering=0) as person, open(terminal, "r+b", buffering=0) as tty:
        person.write(f"{reply}\n".encode())
        process = varve.start("purge", "t", stdin=tty, stderr=tty)
        process.communicate(timeout=PATIENCE_SECONDS)
        tty.write(b"END")
        shown = b""
        while not shown.endswith(b"END"):
            shown += person.read(4096)
    assert b"cannot be undone. Type yes to go on:" in shown
    assert process.returncode == (0 if purged else 1)
    assert table.exists() != purged


@pytest.mark.parametrize(("flags", "days"), [([], 7), (["--days", 30], 30)])
def test_the_trash_keeps_a_dataset_for_its_days(varve: Varve, flags: list[str], days: int) -> None:
    loaded(varve)
    left = datetime.fromisoformat(varve("trash", "t", *flags)["purge_at"]) - datetime.now(UTC)
    assert round(left / timedelta(days=1)) == days
    assert varve("vacuum")["purged"] == []
    varve("untrash", "t")
    assert varve.rows("FROM t") == [[1, 1]]


def test_vacuum_removes_strays_once_no_write_can_be_using_them(varve: Varve) -> None:
    table = loaded(varve)
    varve("edit", "UPDATE t SET n = 2")
    (table / "notes.txt").write_text("Not varve's to remove.")
    kept = set(table.rglob("*"))
    for stray in ("interrupted.parquet", ".draft-1", "_delta_log/.draft-2"):
        (table / stray).write_bytes(b"PAR1")
    two_days_ago = time.time() - 2 * 86_400
    for path in table.rglob("*"):
        os.utime(path, (two_days_ago, two_days_ago))
    running = table / "running.parquet"
    running.write_bytes(b"PAR1")

    for flags in (["--dry-run"], []):
        answer = varve("vacuum", *flags)
        assert (answer["files"], answer["bytes"], answer["too_young"]) == (3, 12, 1)
    assert set(table.rglob("*")) == kept | {running}
    delta_rs.check_workspace(varve)


def test_vacuum_keeps_the_files_that_a_kept_version_shares_with_a_dropped_one(varve: Varve) -> None:
    table = loaded(varve)
    varve("edit", "UPDATE t SET n = 2")
    varve("restore", "t", 1)
    varve("alter", "t", "--type", "n=text")

    answer = varve("vacuum", "t", "--keep", 1)
    assert (answer["expired"], answer["files"]) == ([1, 2], 1)
    assert len(list(table.glob("*.parquet"))) == 2
    assert varve.rows("FROM t", "--at", "t=3") == [[1, 1]]
    assert varve.rows("FROM t") == [[1, "1"]]
    delta_rs.check_workspace(varve)
