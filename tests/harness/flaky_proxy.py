"""Stands between a client and a test's server, and spoils the requests that it is told to."""

import re
import socket
import socketserver
from typing import Literal
from urllib.parse import urlsplit

from harness.spoiler import Spoiler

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


class FlakyProxy(Spoiler[Fault]):
    """For clients that make a connection for each request."""

    def __init__(self, url: str) -> None:
        super().__init__(_Handler)
        self.behind = urlsplit(url)
