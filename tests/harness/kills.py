"""Kills a command at its first change to a folder, or its second, as the kernel reports them."""

import ctypes
import os
import select
import signal
import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness.program import PATIENCE_SECONDS, Varve

LIBC = ctypes.CDLL(None, use_errno=True)
IN_MODIFY, IN_CLOSE_WRITE, IN_MOVED_TO, IN_CREATE, IN_DELETE = 0x2, 0x8, 0x80, 0x100, 0x200
CHANGES = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | IN_DELETE
IN_ISDIR = 0x4000_0000


class Changes:
    """Counts the changes under a folder. A run of changes of one kind to one file is one."""

    def __init__(self, folder: Path) -> None:
        self.descriptor = LIBC.inotify_init1(os.O_CLOEXEC)
        assert self.descriptor >= 0, os.strerror(ctypes.get_errno())
        self.count = 0
        self._folder = folder
        self._last: object = None
        self._watch()

    def read(self) -> None:
        events = os.read(self.descriptor, 1 << 16)
        while events:
            watch, kind, _, size = struct.unpack_from("iIII", events)
            change, events = (watch, kind, events[16 : 16 + size]), events[16 + size :]
            self.count += change != self._last
            self._last = change
            if kind & IN_ISDIR:
                self._watch()

    def _watch(self) -> None:
        for folder, _, _ in os.walk(self._folder):
            LIBC.inotify_add_watch(self.descriptor, os.fsencode(folder), CHANGES)


def run_until(
    varve: Varve, folder: Path, moment: int, command: Sequence[object]
) -> tuple[subprocess.Popen[str], bool]:
    """The command, once it has made that many changes to the folder, and whether it got so far."""
    changes = Changes(folder)
    process = varve.start(*command)
    ended = process.stderr  # Readable once it closes.
    while changes.count < moment:
        ready = select.select([changes.descriptor, ended], [], [], PATIENCE_SECONDS)[0]
        if changes.descriptor not in ready:
            break
        changes.read()
    os.close(changes.descriptor)
    return process, changes.count >= moment


def killed_at(
    varve: Varve, moment: int, command: Sequence[object], folder: Path | None = None
) -> bool:
    """False if the command ended before it had made that many changes."""
    process, is_reached = run_until(varve, folder or varve.workspace, moment, command)
    process.kill()
    _, errors = process.communicate()
    assert process.returncode in (0, -signal.SIGKILL), errors
    return is_reached
