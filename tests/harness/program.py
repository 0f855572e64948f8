"""The varve program, run as a person or a script runs it."""

import csv
import functools
import json
import os
import re
import shlex
import sqlite3
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from harness.warm_start import WarmStart

ROOT = Path(__file__).resolve().parents[2]

# Only a hang takes this long.
PATIENCE_SECONDS = 300

# Neither may matter, so both are far from the usual.
LOCALE = {"TZ": "Pacific/Chatham", "LC_NUMERIC": "de_DE.UTF-8"}

# A line of bash that does nothing but split into words and run the program.
PLAIN_COMMAND = re.compile(r"""varve (?:[\w ./=,:@%+-]|'[^']*'|"[^"$`\\]*")*""", re.ASCII)

type Answer = dict[str, Any]


def find_program() -> Path:
    """$VARVE_PROGRAM, else what `make build` leaves."""
    program = Path(os.environ.get("VARVE_PROGRAM") or ROOT / "build/release/varve").resolve()
    assert program.is_file(), f"{program} is missing: run `make build`, or set VARVE_PROGRAM."
    return program


@functools.cache
def _warm_start() -> WarmStart | None:
    library = os.environ.get("VARVE_WARM_START")
    return WarmStart(find_program(), Path(library).resolve(), LOCALE) if library else None


def counts(answer: Answer) -> tuple[int, ...]:
    """A load's or a version's (added, updated, unchanged, removed, total)."""
    return tuple(answer[name] for name in ("added", "updated", "unchanged", "removed", "total"))


class Varve:
    """The program with a working folder and a workspace of its own, both under `root`."""

    def __init__(
        self, root: Path, workspace: str = "workspace", variables: dict[str, str] | None = None
    ) -> None:
        self.folder = root / "work"
        self.workspace = root / workspace
        self.folder.mkdir(parents=True)
        (root / "bin").mkdir()
        (root / "bin/varve").symlink_to(find_program())
        self.environment = {
            "PATH": f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(root / "home"),
            "VARVE_WORKSPACE": str(self.workspace),
            **LOCALE,
            **(variables or {}),
        }
        self.storage_options: dict[str, str] = {}  # What delta-rs needs to reach its tables.
        self._usual_variables = self._others_variables()

    def __call__(self, *words: object) -> Answer:
        """The --json answer of a command that must succeed."""
        done = self.run("--json", *words)
        assert done.returncode == 0, f"{words} exited {done.returncode}: {done.stdout}{done.stderr}"
        return json.loads(done.stdout)

    def refused(self, *words: object, status: int = 1) -> Answer:
        """The `error` object of a command that must exit with `status`."""
        done = self.run("--json", *words)
        assert done.returncode == status, (
            f"{words} exited {done.returncode}: {done.stdout}{done.stderr}"
        )
        return json.loads(done.stdout)["error"]

    def help(self, *command: str) -> str:
        done = self.run(*command, "--help")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def rows(self, sql: str, *flags: object) -> list[list[Any]]:
        """Every row of a query's answer, as JSON gives it."""
        answer = self("query", sql, *flags)
        if not answer["truncated"]:
            return answer["rows"]
        done = self.run("query", sql, *flags, "--format", "jsonl")
        assert done.returncode == 0, done.stderr
        return [list(json.loads(line).values()) for line in done.stdout.split("\n")[:-1]]

    @contextmanager
    def sqlite_catalog(self) -> Iterator[sqlite3.Connection]:
        """The folder's catalog, to be changed behind the program's back. It commits at the end."""
        file = self.workspace / "catalog.db"
        with closing(sqlite3.connect(file, PATIENCE_SECONDS)) as catalog, catalog:
            yield catalog

    def types(self, name: str) -> dict[str, str]:
        """A dataset's column types by name, in order."""
        columns = self("show", name)["structure"]["columns"]
        return {column["name"]: column["type"] for column in columns}

    def create(self, name: str, columns: dict[str, str], **rest: object) -> Answer:
        """Creates a dataset from its column types and any other parts of a structure."""
        structure = {"columns": [{"name": n, "type": t} for n, t in columns.items()], **rest}
        file = self.write(f"{name}.structure.json", json.dumps(structure))
        return self("create", name, "--structure", file)

    def write(self, name: str, content: str | bytes) -> str:
        """Saves a file in the working folder, and gives back its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def write_csv(self, name: str, header: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
        """Like `write`. None becomes an empty cell."""
        with (self.folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(header)
            writer.writerows(rows)
        return name

    def start(self, *words: object, **options: Any) -> subprocess.Popen[str]:
        """Starts a command without waiting for it. `options` go to Popen."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(["varve", *map(str, words)], **self._place(), **(pipes | options))

    def run(self, *words: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Runs a command to its end, whatever its exit status."""
        command = ["varve", *map(str, words)]
        if not stdin and (done := self._run_warm(command, merge=False)):
            return done
        return subprocess.run(
            command, input=stdin, capture_output=True, timeout=PATIENCE_SECONDS, **self._place()
        )

    def shell(self, line: str) -> subprocess.CompletedProcess[str]:
        """Runs a line of bash. Its `stdout` holds both streams, as a terminal would show them."""
        if PLAIN_COMMAND.fullmatch(line) and (
            done := self._run_warm(shlex.split(line), merge=True)
        ):
            return done
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE_SECONDS,
            **self._place(),
        )

    def _run_warm(self, words: list[str], merge: bool) -> subprocess.CompletedProcess[str] | None:
        # A library may read a variable as it is linked, so a test that sets one starts afresh.
        if self._others_variables() != self._usual_variables or not (warm := _warm_start()):
            return None
        return warm.run(words, self.folder, self.environment, PATIENCE_SECONDS, merge)

    def _others_variables(self) -> dict[str, str]:
        return {name: value for name, value in self.environment.items() if name[:6] != "VARVE_"}

    def _place(self) -> dict[str, Any]:
        return {"cwd": self.folder, "env": self.environment, "encoding": "utf-8"}
