"""Stands between a client and a test's server, and spoils the requests that it is told to."""

import re
import socket
import socketserver
import threading
from typing import Literal, Self
from urllib.parse import urlsplit

type Fault = Literal["drop_request", "drop_answer", "bad_gateway", "busy", "cut_answer"]

BUSY = b'{"error": {"code": "busy", "message": "The server is busy.", "hint": "Try again."}}'


def _response(status: str, body: bytes) -> bytes:
    return f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


class _Handler(socketserver.StreamRequestHandler):
    server: "FlakyProxy"

    def handle(self) -> None:
        head = b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n"
        length = re.search(rb"(?i)content-length: (\d+)", head)
        body = self.rfile.read(int(length[1]) if length else 0)
        fault = self.server.fault_for(head.decode().partition(" HTTP/")[0])
        if fault == "busy":
            self.wfile.write(_response("503 Service Unavailable", BUSY))
        if fault in ("busy", "drop_request"):
            return
        behind = self.server.behind
        with socket.create_connection((behind.hostname, behind.port)) as connection:
            connection.sendall(
                re.sub(rb"Host: \S+", f"Host: {behind.netloc}".encode(), head) + body
            )
            answer = b"".join(iter(lambda: connection.recv(1 << 20), b""))
        if fault == "bad_gateway":
            self.wfile.write(_response("502 Bad Gateway", b"<h1>Bad Gateway</h1>"))
        elif fault != "drop_answer":
            self.wfile.write(answer[: len(answer) * 3 // 4] if fault == "cut_answer" else answer)


class FlakyProxy(socketserver.ThreadingTCPServer):
    """For clients that make a connection for each request. `seen` holds "METHOD /path"."""

    def __init__(self, url: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.behind = urlsplit(url)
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
