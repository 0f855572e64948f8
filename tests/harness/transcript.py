"""Matches a command's output against the lines that a scenario or a page of the docs shows.

`...` within a line stands for any text, and a line of `...` alone for any number of lines. The
widths of a table's columns are not compared, because they follow the values hidden by `...`.
"""

import difflib
import functools
import re

WILDCARD = "..."

# What differs from run to run, or from one release of a library to the next.
VOLATILE = [
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    r"(?<![\w.])/[^\s\"]*/(workspace|work|home)\b[^\s\"]*",
    r"\b[\d.]+ (bytes|[kMG]B)\b",
]


def matches(expected: list[str], actual: list[str]) -> bool:
    reached = {0}
    for line in expected:
        if line == WILDCARD:
            reached = set(range(min(reached, default=len(actual) + 1), len(actual) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(actual) and line_matches(line, actual[i])}
    return len(actual) in reached


def line_matches(expected: str, actual: str) -> bool:
    return _pattern(expected).fullmatch(_without_widths(actual)) is not None


def lines_of(output: str) -> list[str]:
    """Without the blank lines at the end, which a script cannot show."""
    return output.rstrip("\n").split("\n") if output.strip("\n") else []


def rewritten(expected: list[str], actual: list[str], volatile: list[str]) -> list[str]:
    """Lines that match `actual`. They keep each of `expected` that still matches."""

    def masked(line: str) -> str:
        for pattern in VOLATILE + volatile:
            line = re.sub(pattern, WILDCARD, line)
        return line

    kept = [line for line in expected if WILDCARD in line and line != WILDCARD]
    return [next((k for k in kept if line_matches(k, line)), masked(line)) for line in actual]


def difference(expected: list[str], actual: list[str]) -> str:
    """A diff that leaves out what the wildcards allow."""
    seen = [next((e for e in expected if e != WILDCARD and line_matches(e, a)), a) for a in actual]
    return "\n".join(difflib.unified_diff(expected, seen, "expected", "actual", lineterm="", n=9))


@functools.cache
def _pattern(line: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, _without_widths(line).split(WILDCARD))))


def _without_widths(line: str) -> str:
    if re.fullmatch(r"[- ]+", line):
        line = re.sub(r"-+", "-", line)
    return re.sub(r" {2,}", "  ", line.strip(" "))
