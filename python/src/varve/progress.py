"""How far a long call has come, for a bar or for the caller's own function."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

BAR_WIDTH = 25


@dataclass(frozen=True)
class Progress:
    """`fraction` runs from 0 to 1 in each stage. It is None in a query, whose size is unknown."""

    stage: Literal["upload", "load", "query"]
    fraction: float | None
    rows: int = 0


Report = Callable[[Progress], None]

# True or False for a bar or none; None for a bar where a person is watching; or a function.
Watcher = bool | Report | None


class _Bar:
    def __init__(self) -> None:
        self._shown = ""

    def show(self, progress: Progress) -> None:
        parts: list[str] = [progress.stage]
        if progress.fraction is not None:
            filled = "#" * int(progress.fraction * BAR_WIDTH)
            parts.append(f"[{filled:<{BAR_WIDTH}}] {progress.fraction:4.0%}")
        if progress.rows:
            parts.append(f"{progress.rows:,} rows")
        self.replace(" ".join(parts))

    def replace(self, line: str) -> None:
        # Spaces wipe the old line, since a notebook knows no escape for that.
        if line != self._shown:
            sys.stderr.write(f"\r{line:<{len(self._shown)}}" + ("" if line else "\r"))
            sys.stderr.flush()
            self._shown = line


@contextmanager
def reporting(watcher: Watcher) -> Iterator[Report]:
    """A bar is wiped at the end."""
    if watcher is None:
        watcher = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not isinstance(watcher, bool):
        yield watcher
        return
    bar = _Bar()
    try:
        yield bar.show if watcher else lambda _: None
    finally:
        bar.replace("")
