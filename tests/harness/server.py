"""A real `varve serve` on a free loopback port, and people who call its operations by name.

with Server(varve) as server:
    server.owner.load("orders", "id\\n1\\n")
    viewer = server.add_user("analyst", "viewer", dataset="orders")
    assert viewer("query.run", sql="FROM orders")["rows"] == [[1]]
    assert viewer.refused("datasets.trash", name="orders", status=403)["code"] == "forbidden"
"""

import json
import re
import signal
import ssl
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx

from harness.program import PATIENCE_SECONDS, Answer, Varve

PASSWORD = "a password for tests"


def wait_until[T](condition: Callable[[], T]) -> T:
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return value


@dataclass(frozen=True)
class Operation:
    """As the server's OpenAPI document describes it."""

    method: str
    path: str
    spec: Answer

    @property
    def manners(self) -> list[str]:
        return self.spec["x-varve-manners"]

    @property
    def takes_json(self) -> bool:
        return self.method not in ("GET", "DELETE") and "takes_bytes" not in self.manners


class Caller:
    """Someone with a key, a session or neither. `http` is their client, for raw requests."""

    def __init__(self, server: "Server", name: str = "", key: str = "") -> None:
        self.server, self.name, self.key = server, name, key
        self.http = httpx.Client(
            base_url=server.url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=PATIENCE_SECONDS,
            verify=server.trust,
            trust_env=False,
        )
        server.callers.append(self)

    def build(
        self, name: str, /, *, content: Any = None, headers: Any = None, **fields: Any
    ) -> httpx.Request:
        """The request, with each field in its place. `content` is a raw body."""
        operation = self.server.operations[name]
        path = re.sub(r"{(\w+)}", lambda m: quote(str(fields.pop(m[1])), safe=""), operation.path)
        if operation.takes_json:
            body = {"json": fields} if content is None else {"content": content}
            return self.http.build_request(operation.method, path, headers=headers, **body)
        query = {
            field: [f"{k}={v}" for k, v in value.items()] if isinstance(value, dict) else value
            for field, value in fields.items()
        }
        return self.http.build_request(
            operation.method, path, headers=headers, params=query, content=content
        )

    def send(self, operation: str, /, **fields: Any) -> httpx.Response:
        """The response, whatever it is. It takes what `build` does."""
        return self.http.send(self.build(operation, **fields))

    def __call__(self, operation: str, /, **fields: Any) -> Answer:
        """The answer of an operation that must succeed. A job is waited for."""
        response = self.send(operation, **fields)
        assert response.is_success, f"{operation}: {response.status_code} {response.text}"
        if response.status_code != 202:
            return response.json()
        job = self.finished(response.json())
        assert job["state"] == "done", job
        return job["answer"]

    def refused(self, operation: str, /, *, status: int | None = None, **fields: Any) -> Answer:
        """The `error` of an operation that must be refused, or of its job."""
        response = self.send(operation, **fields)
        assert status in (None, response.status_code), f"{response.status_code} {response.text}"
        answer = self.finished(response.json()) if response.status_code == 202 else response.json()
        assert "error" in answer, answer
        return answer["error"]

    def finished(self, job: Answer) -> Answer:
        """The job, once it is neither queued nor running."""

        def look() -> Answer:
            now = self("jobs.show", id=job["id"], wait=5)
            return {} if now["state"] in ("queued", "running") else now

        return wait_until(look)

    def upload(self, name: str, content: str | bytes) -> str:
        """Sends a file, and gives its id."""
        return self("uploads.create", name=name, content=content)["id"]

    def load(self, name: str, csv: str | bytes, /, **fields: Any) -> Answer:
        return self("datasets.load", name=name, files=[self.upload(f"{name}.csv", csv)], **fields)

    def with_key(self, name: str = "tests", **fields: Any) -> "Caller":
        """The same person, with a new key. `fields` go to keys.create."""
        return Caller(self.server, self.name, self("keys.create", name=name, **fields)["secret"])


class Server:
    """Serves `varve`'s workspace, and with `set_up` gives it an owner, called `owner`."""

    def __init__(
        self, varve: Varve, *flags: object, set_up: bool = True, ca_file: Path | None = None
    ) -> None:
        self.varve, self.flags = varve, flags
        self.log_file = varve.folder.parent / "server.log"
        self.trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if ca_file:
            self.trust.load_verify_locations(ca_file)
        self.callers: list[Caller] = []
        self.start()
        try:
            self.nobody = Caller(self)
            self.document = self.nobody.http.get("/openapi.json").json()
            self.operations = {
                spec["operationId"]: Operation(method.upper(), path, spec)
                for path, methods in self.document["paths"].items()
                for method, spec in methods.items()
            }
            if set_up:
                self.owner = self.accept(self.setup_link, name="owner")
        except BaseException:
            self.kill()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for caller in self.callers:
            caller.http.close()
        if self.process.returncode is None:
            self.stop()

    def start(self) -> None:
        """Also after `stop` or `kill`. The port changes, and the callers follow it."""
        with self.log_file.open("a") as log:
            self.process = self.varve.start("--json", "serve", "--port", 0, *self.flags, stderr=log)
        started = json.loads(self.process.stdout.readline() or "{}")
        assert "url" in started, f"{started} {self.process.wait()} {self.log_file.read_text()}"
        self.url, self.setup_link = started["url"], started["setup_link"]
        for caller in self.callers:
            caller.http.base_url = self.url

    def stop(self) -> None:
        """Asks it to stop, which it must do cleanly."""
        self.process.send_signal(signal.SIGTERM)
        assert self.wait() == 0, self.log_file.read_text()[-2000:]

    def kill(self) -> None:
        self.process.kill()
        self.wait()

    def wait(self) -> int:
        """Its exit status, once it has ended."""
        try:
            return self.process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise
        finally:
            self.process.stdout.close()

    def log(self) -> list[Answer]:
        """So far. A request is logged just after it is answered."""
        return [json.loads(line) for line in self.log_file.read_text().split("\n")[:-1]]

    def sign_in(self, name: str, password: str = PASSWORD) -> Caller:
        """With a session cookie and its CSRF token, as in a browser."""
        return self._session("sessions.create", name=name, password=password)

    def accept(self, link: str, **fields: Any) -> Caller:
        """Follows a set-up or invitation link, and gives that person with a personal key."""
        token = link.partition("#")[2]
        return self._session(
            "invitations.accept", token=token, password=PASSWORD, **fields
        ).with_key()

    def add_user(self, name: str, role: str | None = None, **place: str) -> Caller:
        """With `role` on the workspace, or on the `dataset` or `collection` in `place`."""
        link = self.owner("users.add", name=name)["invitation"]["link"]
        if role:
            self.owner("grants.set", role=role, user=name, **place)
        return self.accept(link)

    def _session(self, operation: str, **fields: Any) -> Caller:
        caller = Caller(self)
        session = caller(operation, **fields)
        caller.name, caller.http.headers["X-CSRF-Token"] = session["name"], session["csrf_token"]
        return caller
