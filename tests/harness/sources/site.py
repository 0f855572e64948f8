"""An HTTP server on loopback that answers as a test tells it, and remembers what it was asked."""

import json
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes
    at: float


@dataclass(frozen=True)
class Reply:
    """A body that is not text or bytes is sent as JSON."""

    body: Any = b""
    status: int = 200
    headers: Mapping[str, object] = field(default_factory=dict)


type Page = Reply | Callable[[Request], Reply]


def in_turn(*replies: Reply) -> Page:
    """Gives each once, and then the last again and again."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class Site(ThreadingHTTPServer):
    def __init__(self, host: str = "127.0.0.1", tls: tuple[Path, Path] | None = None) -> None:
        super().__init__((host, 0), Handler)
        self.pages: dict[str, Page] = {}
        self.requests: list[Request] = []
        self.connections = 0
        self.address = f"{host}:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def verify_request(self, *_: object) -> bool:
        self.connections += 1
        return True

    def serve(self, path: str, page: Page) -> str:
        """Gives the page's URL."""
        self.pages[path] = page
        return self.url + path

    def asked(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == path]


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query))
        request = Request(self.command, url.path, query, self.headers, sent, time.monotonic())
        self.server.requests.append(request)
        page = self.server.pages.get(url.path, Reply("No such page.", 404))
        reply = page(request) if callable(page) else page
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        content = body.encode() if isinstance(body, str) else body
        with suppress(ConnectionError):  # The client gave up.
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(content), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

    do_HEAD = do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass
