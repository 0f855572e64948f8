"""What the proxies share: a port, a thread, and the faults that they have been told to cause."""

import re
import socketserver
import threading
from typing import Self


class Spoiler[Fault](socketserver.ThreadingTCPServer):
    """`seen` holds "METHOD /path?query" for each request."""

    def __init__(self, handler: type[socketserver.BaseRequestHandler]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.seen: list[str] = []
        self.planned: dict[str, list[Fault]] = {}

    def spoil(self, pattern: str, *faults: Fault) -> None:
        """The next requests that match get these faults, one each."""
        self.planned[pattern] = list(faults)

    def count(self, pattern: str) -> int:
        return sum(bool(re.search(pattern, request)) for request in self.seen)

    def fault_for(self, request: str) -> Fault | None:
        self.seen.append(request)
        for pattern, faults in self.planned.items():
            if faults and re.search(pattern, request):
                return faults.pop(0)
        return None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
