"""Stands before MinIO, and spoils the requests that it is told to."""

import http.client
import threading
import time
from http.server import BaseHTTPRequestHandler
from typing import Literal

from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from harness.sources.minio import Minio
from harness.spoiler import Spoiler

type Fault = Literal[
    "none",
    "slow_down",
    "conflict",
    "denied",
    "late_error",
    "drop_request",
    "drop_answer",
    "cut",
    "error",
    "full",
    "stall",
    "silence",
    "deliver_late",
]

STALL_SECONDS = 1.0
LATE_SECONDS = 0.2

# The store sees nothing of these.
ERRORS = {
    "slow_down": (503, "SlowDown"),
    "conflict": (409, "ConditionalRequestConflict"),
    "denied": (403, "AccessDenied"),
    "late_error": (200, "InternalError"),
    "error": (500, "InternalError"),
    "full": (507, "XMinioStorageFull"),
}


class _Handler(BaseHTTPRequestHandler):
    server: "StoreProxy"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self) -> None:
        super().setup()
        self.server.connections += 1

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.fault_for(f"{self.command} {self.path}")
        self.close_connection = fault not in ("none", *ERRORS)
        if fault == "stall":
            time.sleep(STALL_SECONDS)
        if fault == "silence":
            self.rfile.read()
            self.server.was_given_up.set()
        if fault == "deliver_late":
            self.wfile.write(
                b"HTTP/1.1 504 Gateway Timeout\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
            )
            time.sleep(LATE_SECONDS)
            self.ask_store(body)
        if fault in ("drop_request", "stall", "silence", "deliver_late"):
            return
        if fault in ERRORS:
            status, code = ERRORS[fault]
            answer = f"<Error><Code>{code}</Code></Error>".encode()
            headers = [("Content-Length", str(len(answer)))]
        else:
            status, headers, answer = self.ask_store(body)
        if fault == "drop_answer":
            return
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(answer[: len(answer) // 2] if fault == "cut" else answer)

    def ask_store(self, body: bytes) -> tuple[int, list[tuple[str, str]], bytes]:
        minio, headers = self.server.minio, dict(self.headers)
        if self.server.drops_conditions and "If-None-Match" in headers:
            request = AWSRequest(self.command, minio.endpoint + self.path, data=body)
            keys = Credentials(minio.access_key, minio.secret_key)
            S3SigV4Auth(keys, "s3", minio.region).add_auth(request)
            headers = dict(request.headers)
        connection = http.client.HTTPConnection(minio.host, minio.port)
        try:
            connection.request(self.command, self.path, body, headers)
            response = connection.getresponse()
            answer = response.read()
        finally:
            connection.close()
        kept = [pair for pair in response.getheaders() if pair[0] != "Transfer-Encoding"]
        if response.chunked:
            kept.append(("Content-Length", str(len(answer))))
        return response.status, kept, answer

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay  # noqa: N815


class StoreProxy(Spoiler[Fault]):
    """Connections are kept alive, and counted."""

    daemon_threads = True  # Closing does not wait for those connections.

    def __init__(self, minio: Minio) -> None:
        super().__init__(_Handler)
        self.minio = minio
        self.drops_conditions = False
        self.shut_after: str | None = None  # All is denied once a request has matched this.
        self.connections = 0
        self.was_given_up = threading.Event()  # A client has stopped waiting in a silence.

    def fault_for(self, request: str) -> Fault:
        if self.shut_after and self.count(self.shut_after):
            self.seen.append(request)
            return "denied"
        return super().fault_for(request) or "none"
