"""Runs a command in a process of its own, under a cap on its resident memory."""

import os
import signal
import subprocess
import tempfile
import threading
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
        ended = threading.Event()
        watcher = threading.Thread(target=_watch, args=(process.pid, cap_bytes, ended), daemon=True)
        watcher.start()
        # Not reaped yet, so that its id cannot pass to another process while it is watched.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        ended.set()
        watcher.join()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        finished = Finished(seconds, usage.ru_maxrss * 1024, output.read())
    if finished.peak_bytes > cap_bytes:
        raise SystemExit(f"Passed the cap of {cap_bytes >> 20} MiB: {' '.join(command)}")
    if process.returncode != 0:
        raise SystemExit(f"Exited {process.returncode}: {' '.join(command)}\n{finished.output}")
    return finished


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def _watch(pid: int, cap_bytes: int, ended: threading.Event) -> None:
    while not ended.wait(WATCH_SECONDS):
        if resident_bytes(pid) > cap_bytes:
            os.kill(pid, signal.SIGKILL)
