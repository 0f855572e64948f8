"""What the servers share: a folder, ports, and a process that cannot outlive ours."""

import ctypes
import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from harness.program import PATIENCE_SECONDS, ROOT

HOST = "127.0.0.1"
PR_SET_PDEATHSIG = 1

_prctl = ctypes.CDLL(None).prctl


def installed(path: str) -> Path:
    """A file under $VARVE_SERVERS, else under what `make servers` leaves."""
    file = Path(os.environ.get("VARVE_SERVERS") or ROOT / "build/servers").resolve() / path
    assert file.exists(), f"{file} is missing: run `make servers`, or set VARVE_SERVERS."
    return file


def free_port() -> int:
    """Below those that the kernel hands out, so that it stays free while its server is down."""
    while True:
        port = random.SystemRandom().randrange(10_000, 32_000)
        with socket.socket() as probe, suppress(OSError):
            probe.bind((HOST, port))
            return port


def java(jars: str, *words: object) -> list[object]:
    """A command for the jars in an installed folder, tuned to start rather than to run long."""
    return [
        installed("lib/jvm/bin/java"),
        *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx1g"),
        *("-XX:MetaspaceSize=256m", "-Xms256m"),
        *("-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"),
        *("-cp", installed(jars) / "*", *words),
    ]


class Service(ABC):
    """Runs inside a `with`. Its ports and its data stay the same when it is started again."""

    def __init__(self) -> None:
        # Short, since it may hold a socket.
        self.folder = Path(tempfile.mkdtemp(prefix=f"varve-{type(self).__name__.lower()}-"))
        self.log_file = self.folder / "log"
        self.host, self.port = HOST, free_port()
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        self.process: subprocess.Popen[bytes] | None = None
        self._numbers = itertools.count(1)

    @abstractmethod
    def prepare(self) -> None:
        """Fills the folder, once."""

    @abstractmethod
    def command(self) -> Sequence[object]: ...

    @abstractmethod
    def answers(self) -> bool:
        """Whether it is ready for work."""

    def __enter__(self) -> Self:
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        """Waits until it answers. Call it on the main thread: the server ends with its thread."""
        self.process = self.process or self._spawn(self.command())
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (self._listens() and self.answers()):
            assert self.process.poll() is None, self.log_file.read_text()[-4000:]
            assert time.monotonic() < deadline, self.log_file.read_text()[-4000:]
            time.sleep(0.05)

    def stop(self) -> None:
        """Lets it shut down in order. PostgreSQL waits for its clients after any other signal."""
        self._end(signal.SIGINT)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    @contextmanager
    def killed(self) -> Iterator[None]:
        """It is down inside the `with`, and up again for the next test whatever happens there."""
        self.kill()
        try:
            yield
        finally:
            self.start()

    def fresh_name(self) -> str:
        return f"test{next(self._numbers)}"

    def run(self, command: Sequence[object]) -> None:
        assert self._spawn(command).wait(PATIENCE_SECONDS) == 0, self.log_file.read_text()

    def write_settings(self, name: str, settings: Mapping[str, object]) -> None:
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))

    def _spawn(self, command: Sequence[object]) -> subprocess.Popen[bytes]:
        with self.log_file.open("a") as log:
            return subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=_die_with_parent,
            )

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0

    def _end(self, how: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait(PATIENCE_SECONDS)
            self.process = None


def _die_with_parent() -> None:
    _prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background job ignores it.
