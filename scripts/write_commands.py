"""Usage: write_commands.py PROGRAM. Writes docs/commands.md from the program's own help."""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/commands.md"
MEANINGS_COLUMN = 30
OPENING = """\
# Commands

`scripts/write_commands.py build/release/varve` writes this page from `varve --help` and
`varve COMMAND --help`.

`varve [-w DIR | --server URL] [--json] COMMAND ...` exits with 0 when done, 1 when it refuses, 2 on
wrong usage, and 3 when the machine fails. A group's name alone, such as `varve users`, runs its
`list`. A password is typed at a prompt, or piped in as a line of standard input.
"""

# Gives the help of a command, named by its words.
type Ask = Callable[..., str]


@dataclass(frozen=True)
class Entry:
    """An argument, a flag or a command, as help lists it."""

    usage: str
    meaning: str


def read_help(ask: Ask, *command: str) -> dict[str, list[Entry]]:
    """The entries under each heading: ARGUMENTS, OPTIONS, COMMANDS and GROUPS."""
    text = ask(*command)
    sections: dict[str, list[Entry]] = defaultdict(list)
    for heading, body in re.findall(r"^([A-Z]+):\n((?: .*\n)+)", text, re.MULTILINE):
        # An entry's further lines are indented to the column of meanings.
        for lines in re.split(r"\n(?! {20})", body.rstrip()):
            first = lines.partition("\n")[0]
            if heading in ("COMMANDS", "GROUPS"):
                end = first.index("  ", 2)
            else:  # Too long a usage has its line to itself, and ends in a space.
                end = len(first) if first.endswith(" ") else MEANINGS_COLUMN
            if "--help" not in lines[:end]:
                parts = lines[:end], lines[end:]
                sections[heading].append(Entry(*(" ".join(part.split()) for part in parts)))
    return sections


def spelled(usage: str) -> str:
    """Without the parser's own notation."""
    return " ".join(re.sub(r"REQUIRED|\{false}", "", usage).split())


def table(heading: str, rows: list[tuple[str, str]]) -> str:
    lines = [(heading, "Meaning"), ("---", "---"), *rows] if rows else []
    return "".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |\n" for row in lines)


def argument_table(entries: list[Entry]) -> str:
    return table("Argument", [(f"`{spelled(entry.usage)}`", entry.meaning) for entry in entries])


def all_commands(ask: Ask) -> list[Entry]:
    top = read_help(ask)
    grouped = [read_help(ask, group.usage)["COMMANDS"] for group in top["GROUPS"]]
    return top["COMMANDS"] + [command for commands in grouped for command in commands]


def section(ask: Ask, command: Entry) -> list[str]:
    found = read_help(ask, *command.usage.split())
    words = ["varve", command.usage]
    for entry in found["ARGUMENTS"]:
        words.append(spelled(entry.usage) if "REQUIRED" in entry.usage else f"[{entry.usage}]")
    words += [spelled(entry.usage) for entry in found["OPTIONS"] if "REQUIRED" in entry.usage]
    return [
        f"## {command.usage}\n",
        f"`{' '.join(words)}`\n",
        f"{command.meaning}\n",
        argument_table(found["ARGUMENTS"] + found["OPTIONS"]),
    ]


def page(ask: Ask) -> str:
    commands = all_commands(ask)
    contents = [(f"[`{c.usage}`](#{c.usage.replace(' ', '-')})", c.meaning) for c in commands]
    parts = [OPENING, argument_table(read_help(ask)["OPTIONS"]), table("Command", contents)]
    for command in commands:
        parts += section(ask, command)
    return "\n".join(part for part in parts if part)


def ask_program(*command: str) -> str:
    return subprocess.check_output([sys.argv[1], *command, "--help"], text=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text(page(ask_program), encoding="utf-8")
