"""An OpenAI-compatible endpoint on a loopback port, which says what a test tells it to."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from harness.program import PATIENCE_SECONDS, Answer


@dataclass
class Raw:
    """A response as it is, in place of a completion."""

    status: int
    body: str = ""


SILENCE = object()  # It answers only when the mock is closed.
HANG_UP = object()


class MockModel:
    def __init__(self) -> None:
        self.replies: list[object] = []
        self.requests: list[Answer] = []
        self.closed = threading.Event()
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                mock.requests.append(request | {"path": self.path, "headers": dict(self.headers)})
                reply = mock.replies.pop(0)
                if reply is SILENCE:
                    mock.closed.wait(PATIENCE_SECONDS)
                if reply in (SILENCE, HANG_UP):
                    return
                if not isinstance(reply, Raw):
                    content = reply if isinstance(reply, str) else json.dumps(reply)
                    reply = Raw(200, json.dumps({"choices": [{"message": {"content": content}}]}))
                self.send_response(reply.status)
                self.end_headers()
                self.wfile.write(reply.body.encode())

            def log_message(self, *_: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # varve hangs up on a reply that is too long.
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        self.server.shutdown()
        self.server.server_close()

    def will_say(self, *replies: object) -> None:
        """Each is text, an object to send as JSON, or one of the above. It forgets the past."""
        self.replies, self.requests = list(replies), []

    def heard(self) -> str:
        return "\n".join(each["content"] for one in self.requests for each in one["messages"])
