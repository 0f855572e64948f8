"""Scenarios: plain-text scripts of files, commands, and what the commands must print.

    # A comment says what the next steps show.

    === orders.csv
    id,amount
    1,12.50

    $ varve load orders orders.csv --key id
    orders is now at version 1 (append): 1 added, 0 updated, 0 unchanged, 0 removed; 1 row in all.
    ...

    $ varve show ordrs
    There is no dataset called ordrs.
    Did you mean ...
    [exit 1]

`=== NAME` writes the lines below it to a file, at that point of the script. `$ ` runs a line of
bash, which a final backslash continues, with `varve` on PATH and a workspace of its own. The lines
below it are its output and its errors together, matched as transcript.py describes, and then its
exit status if that is not 0. A file or an output ends at the next `=== `, `$ ` or `#` line, and
blank lines at its end do not count.

With VARVE_RECORD=1, each output that does not match is replaced in the script by the actual one.
Read the diff before keeping it: recording makes any behaviour pass.
"""

import getpass
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from harness import transcript
from harness.program import Varve


@dataclass
class Step:
    """A comment, a file or a command: the lines that open it, and the lines below them."""

    line: int
    head: list[str]
    body: list[str] = field(default_factory=list)
    blank_lines: int = 0

    @property
    def command(self) -> str | None:
        return "\n".join(self.head)[2:] if self.head[0].startswith("$ ") else None

    @property
    def file(self) -> str | None:
        return self.head[0][4:] if self.head[0].startswith("=== ") else None


def parse(text: str, first_line: int = 1) -> list[Step]:
    steps: list[Step] = []
    for number, line in enumerate(text.removesuffix("\n").split("\n"), first_line):
        step = steps[-1] if steps else None
        if step and step.command and step.head[-1].endswith("\\"):
            step.head.append(line)
        elif re.match(r"=== |\$ |#( |$)", line):
            steps.append(Step(number, [line]))
        elif step and not line:
            step.blank_lines += 1
        else:
            if not step or not (step.command or step.file):
                raise ValueError(f"Line {number} belongs to no file or command.")
            step.body += [""] * step.blank_lines + [line]
            step.blank_lines = 0
    return steps


def output_of(varve: Varve, command: str) -> list[str]:
    """What a script should show below `command`."""
    done = varve.shell(command)
    status = [f"[exit {done.returncode}]"] if done.returncode else []
    return transcript.lines_of(done.stdout) + status


def agrees(expected: list[str], actual: list[str]) -> bool:
    """A wildcard never stands for an exit status."""

    def status(lines: list[str]) -> list[str]:
        return [line for line in lines[-1:] if re.fullmatch(r"\[exit -?\d+]", line)]

    return status(expected) == status(actual) and transcript.matches(expected, actual)


def run(varve: Varve, path: Path, record: bool = False) -> None:
    """Fails at the first command whose output is not the script's, unless it is recording."""
    text = path.read_text(encoding="utf-8")
    steps = parse(text)
    for step in steps:
        if step.file:
            varve.write(step.file, "".join(line + "\n" for line in step.body))
        elif step.command and not agrees(step.body, actual := output_of(varve, step.command)):
            if not record:
                difference = transcript.difference(step.body, actual)
                raise AssertionError(f"{path}:{step.line}\n$ {step.command}\n{difference}")
            step.body = transcript.rewritten(step.body, actual, _of_this_run())
    if record:
        lines = [line for s in steps for line in s.head + s.body + [""] * s.blank_lines]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _of_this_run() -> list[str]:
    return [
        rf"{datetime.now(UTC).date()}[T ]\d\d:\d\d:[\d.]*\dZ?",
        rf"\b{re.escape(getpass.getuser())}\b",
    ]
