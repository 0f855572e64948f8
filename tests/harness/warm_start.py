"""Runs a command in a fork of the program, which has linked its libraries already.

Linking them is most of what a small command costs, and the tests run thousands. The fork is a
process of its own, which starts at main(). `make test` names the built warm_start.cc in
VARVE_WARM_START; without that, every command starts afresh.
"""

import atexit
import io
import os
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import BinaryIO

REQUEST_BYTES = 1 << 16


class WarmStart:
    def __init__(self, program: Path, library: Path, variables: dict[str, str]) -> None:
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            preloading = variables | {"LD_PRELOAD": str(library)}
            self._process = subprocess.Popen([program], stdin=theirs, env=preloading)
        atexit.register(self._close)

    def run(
        self, words: list[str], folder: Path, variables: dict[str, str], seconds: int, merge: bool
    ) -> subprocess.CompletedProcess[str] | None:
        """With `merge`, errors go to `stdout`. None if it is busy, or cannot pass these words."""
        settings = [f"{name}={value}" for name, value in variables.items()]
        texts = [str(seconds), str(folder), str(len(settings)), *settings, *words]
        request = os.fsencode("".join(text + "\0" for text in texts))
        if len(request) > REQUEST_BYTES or not self._lock.acquire(blocking=False):
            return None
        reading, writing = os.pipe()
        with (
            open(os.devnull, "rb") as nothing,
            open(reading, "rb") as output,
            tempfile.TemporaryFile() as errors,
        ):
            streams = [nothing.fileno(), writing, writing if merge else errors.fileno()]
            socket.send_fds(self._socket, [request], streams)
            os.close(writing)
            printed = _text_of(output)
            status = self._socket.recv(4)
            assert status, "The program that was kept warm has ended."
            # After an interruption it stays locked, so no command takes another's status.
            self._lock.release()
            errors.seek(0)
            code = os.waitstatus_to_exitcode(int.from_bytes(status, sys.byteorder))
            return subprocess.CompletedProcess(words, code, printed, _text_of(errors))

    def _close(self) -> None:
        self._socket.close()
        self._process.wait()


def _text_of(file: BinaryIO) -> str:
    """With line ends as subprocess gives them."""
    return io.StringIO(file.read().decode(), newline=None).read()
