"""Runs a command in a process of its own, under a cap on its resident memory."""

import os
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

WATCH_SECONDS = 0.02


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int
    output: str


def run_capped(command: list[str], cap_bytes: int) -> Finished:
    """Ends the benchmark if the command fails or passes the cap.

    Resident memory is watched, because a limit on address space would fail allocators that reserve
    far more than they touch. The peak is the kernel's, which counts the parent's memory at the
    fork, so the caller must stay small.
    """
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        ended = os.pidfd_open(process.pid)
        while not select.select([ended], [], [], WATCH_SECONDS)[0]:
            if _resident_bytes(process.pid) > cap_bytes:
                os.kill(process.pid, signal.SIGKILL)
        seconds = time.perf_counter() - start
        os.close(ended)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        finished = Finished(seconds, usage.ru_maxrss * 1024, output.read())
    if finished.peak_bytes > cap_bytes:
        raise SystemExit(f"Passed the cap of {cap_bytes >> 20} MiB: {' '.join(command)}")
    if process.returncode != 0:
        raise SystemExit(f"Exited {process.returncode}: {' '.join(command)}\n{finished.output}")
    return finished


def _resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
