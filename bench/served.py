"""A server for the benchmark, with clients for it and a watch on its memory."""

import json
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import aiohttp

from capped import WATCH_SECONDS, resident_bytes


@dataclass
class Memory:
    peak: int = 0


@dataclass(frozen=True)
class Served:
    pid: int
    url: str
    key: str

    def client(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            f"{self.url}/api/v1/",
            headers={"Authorization": f"Bearer {self.key}"},
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(),
        )

    def ask(self, path: str, body: object = None) -> tuple[float, Any]:
        """The seconds that a request takes, and its answer. A body of text is CSV."""
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "text/csv"}
        if body is not None and not isinstance(body, str):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as connection:
            connection.connect()
            start = time.perf_counter()
            connection.request("POST" if body else "GET", f"/api/v1/{path}", body, headers)
            response = connection.getresponse()
            answer = response.read()
            seconds = time.perf_counter() - start
        if response.status != 200:
            raise SystemExit(f"{path} answered {response.status}: {answer.decode()}")
        return seconds, json.loads(answer)

    @contextmanager
    def idle_connection(self) -> Iterator[None]:
        """One that has been answered, and is kept alive."""
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as connection:
            connection.request("GET", "/healthz")
            connection.getresponse().read()
            yield

    @contextmanager
    def watching_memory(self) -> Iterator[Memory]:
        memory, ended = Memory(), threading.Event()

        def watch() -> None:
            while True:
                with suppress(OSError):  # A thread or a process has just ended.
                    memory.peak = max(memory.peak, sum(map(resident_bytes, self._family())))
                if ended.wait(5 * WATCH_SECONDS):
                    return

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield memory
        finally:
            ended.set()
            watcher.join()

    def _family(self) -> list[int]:
        children = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == self.pid:
                    children.append(int(stat.parent.name))
        return [self.pid, *children]


@contextmanager
def serving(program: Path, workspace: Path, dataset: str, file: Path) -> Iterator[Served]:
    """A new workspace that holds one file of orders."""
    load = [str(program), "-w", str(workspace), "load", dataset, str(file), "--key", "order_id"]
    subprocess.run(load, check=True, capture_output=True)
    with serving_workspace(program, workspace) as served:
        yield served


@contextmanager
def serving_workspace(program: Path, workspace: Path, *flags: str) -> Iterator[Served]:
    command = [str(program), "--json", "-w", str(workspace)]

    def varve(*words: str) -> Any:
        return json.loads(subprocess.check_output([*command, *words]))

    varve("users", "add", "owner", "--role", "owner")
    key = varve("keys", "create", "bench", "--user", "owner")["secret"]
    with (
        (workspace / "server.log").open("w") as log,
        subprocess.Popen(
            [*command, "serve", "--port", "0", *flags], stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        try:
            yield Served(process.pid, json.loads(next(iter(process.stdout or [])))["url"], key)
        finally:
            process.terminate()
