"""Several servers of one workspace, each with a folder of its own, as on separate machines."""

import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from harness.program import Varve
from harness.server import Caller, Server


class Nodes:
    """`variables` name the bucket and the database. Every node has `owner`, who is one person."""

    def __init__(self, root: Path, variables: Mapping[str, str], *flags: object) -> None:
        self.root, self.flags = root, flags
        self.variables = {"VARVE_SECRET_KEY": "the same on every node", **variables}
        self.servers: list[Server] = []
        self._running = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def machine(self, name: str) -> Varve:
        """The command line, on a machine that has nothing but the settings."""
        varve = Varve(self.root / name)
        varve.environment |= self.variables
        return varve

    def add(self, *flags: object) -> Server:
        varve = self.machine(f"node{len(self.servers) + 1}")
        server = Server(varve, *self.flags, *flags, set_up=not self.servers)
        self._running.enter_context(server)
        if self.servers:
            server.owner = Caller(server, "owner", self.servers[0].owner.key)
        self.servers.append(server)
        return server


@contextmanager
def silenced(server: Server) -> Iterator[None]:
    """It does nothing inside the `with`, and its connections stay open."""
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)
