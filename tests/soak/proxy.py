"""Stands between the nodes and MinIO, and fails their requests as a store or a network does."""

import http.client
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self

from harness.sources.minio import Minio

type Mishap = Literal[
    "error", "slow_down", "full", "lost_answer", "cut_answer", "stall", "late", "silence"
]

# `late` is a gateway that gives up on a request, which the store then carries out all the same.
REFUSALS: dict[Mishap, tuple[int, str]] = {
    "error": (500, "InternalError"),
    "slow_down": (503, "SlowDown"),
    "full": (507, "XMinioStorageFull"),
    "late": (504, "GatewayTimeout"),
}
STALL_SECONDS = 1.0
LATE_SECONDS = 0.2


@dataclass
class Plan:
    """Strikes the next request that matches, and then its repeats, `times` in all."""

    mishap: Mishap
    pattern: str
    times: int
    has_struck: threading.Event = field(default_factory=threading.Event)


class _Handler(BaseHTTPRequestHandler):
    server: "StoreProxy"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self) -> None:
        super().setup()
        self.store = http.client.HTTPConnection(*self.server.behind)

    def finish(self) -> None:
        self.store.close()
        super().finish()

    def relay(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        mishap = self.server.mishap_for(f"{self.command} {self.path}")
        self.close_connection = mishap is not None or len(body) < length
        if mishap in REFUSALS:
            self.refuse(*REFUSALS[mishap])
        if mishap in ("stall", "late"):
            time.sleep(STALL_SECONDS if mishap == "stall" else LATE_SECONDS)
        if mishap == "silence":
            self.rfile.read()
            self.server.was_given_up.set()
        if mishap in ("error", "slow_down", "full", "stall", "silence") or len(body) < length:
            return
        self.store.request(self.command, self.path, body or None, dict(self.headers))
        response = self.store.getresponse()
        answer = self.encoded(response.status, dict(response.headers), response.read())
        if mishap in (None, "cut_answer"):
            self.wfile.write(answer[: len(answer) * 9 // 10] if mishap else answer)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    def refuse(self, status: int, code: str) -> None:
        body = f"<Error><Code>{code}</Code><Message>The soak says so.</Message></Error>".encode()
        headers = {"Content-Type": "application/xml", "Connection": "close"}
        self.wfile.write(self.encoded(status, headers, b"" if self.command == "HEAD" else body))

    def encoded(self, status: int, headers: dict[str, str], body: bytes) -> bytes:
        headers.pop("Transfer-Encoding", None)
        headers.setdefault("Content-Length", str(len(body)))
        lines = [f"HTTP/1.1 {status} -", *(f"{name}: {value}" for name, value in headers.items())]
        return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


class StoreProxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, minio: Minio) -> None:
        super().__init__((minio.host, 0), _Handler)
        self.behind = (minio.host, minio.port)
        self.url = f"http://{minio.host}:{self.server_address[1]}"
        self.plans: list[Plan] = []
        self.lock = threading.Lock()
        self.was_given_up = threading.Event()  # A node has stopped waiting for a silent answer.

    def mishap_for(self, request: str) -> Mishap | None:
        with self.lock:
            for plan in self.plans:
                if re.search(plan.pattern, request):
                    plan.pattern, plan.times = f"^{re.escape(request)}$", plan.times - 1
                    plan.has_struck.set()
                    if plan.times == 0:
                        self.plans.remove(plan)
                    return plan.mishap
        return None

    def carry_out(self, plan: Plan, seconds: float) -> bool:
        """Whether it struck within that time. If not, it never will."""
        with self.lock:
            self.plans.append(plan)
        plan.has_struck.wait(seconds)
        with self.lock:
            if not plan.has_struck.is_set():
                self.plans.remove(plan)
        return plan.has_struck.is_set()

    def calm(self) -> None:
        with self.lock:
            self.plans.clear()

    def handle_error(self, *_: Any) -> None:
        """A node that is killed leaves in the middle of its requests."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
