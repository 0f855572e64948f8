"""Several servers of one workspace, each with a folder of its own, as on separate machines."""

import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Self

from harness.clustered import Clustered
from harness.server import Caller, Server


class Nodes:
    """Every node gets `variables` besides the workspace's, and has `owner`, who is one person."""

    def __init__(self, workspace: Clustered, variables: Mapping[str, str] | None = None) -> None:
        self.workspace, self.variables = workspace, variables or {}
        self.servers: list[Server] = []
        self._running = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def add(self, *flags: object) -> Server:
        varve = self.workspace.node(f"node{len(self.servers) + 1}")
        varve.environment |= self.variables
        server = Server(varve, *flags, set_up=not self.servers)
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
