"""Requests to a server, sent again wherever that cannot do anything twice."""

import http.client
import json
import os
import random
import re
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, urlencode, urlsplit

from varve.door import OPERATIONS, Answer, Fields
from varve.errors import Error, Failure, OutcomeUnknown, error_from, usage
from varve.inputs import FilePath

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 60
NETWORK_ERRORS = (OSError, http.client.HTTPException)


@dataclass(frozen=True)
class Body:
    """A file as a request's body. `chunks` starts afresh for each attempt."""

    size: int
    chunks: Callable[[], Iterator[bytes]]


class _Setback(Exception):
    """An attempt failed in a way that may pass. If `undone`, the server did none of it."""

    def __init__(self, error: Error, undone: bool, pause: float = 0) -> None:
        self.error, self.undone, self.pause = error, undone, pause


def pause_before(retry: int) -> float:
    return min(FIRST_PAUSE_SECONDS * 2.0**retry, LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)


class Wire:
    def __init__(
        self, url: str, key: str | None, ca_file: FilePath | None, timeout: float, retries: int
    ) -> None:
        found = re.fullmatch(r"(https?)://([\w.-]+|\[[\da-f:.]+])(?::(\d{1,5}))?/?", url.lower())
        if not found or int(found[3] or 0) > 65535:
            raise usage(
                "That is not a server's address.",
                "Write it as https://data.example.org or http://localhost:8740, with no path.",
            )
        usual_port = found[3] in (None, "443" if found[1] == "https" else "80")
        self.url = f"{found[1]}://{found[2]}" + ("" if usual_port else f":{found[3]}")
        self.retries, self._timeout = retries, timeout
        saved = _saved_login(self.url)
        self._key = (key or os.environ.get("VARVE_KEY") or saved.get("key", "")).strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise usage("The key holds characters that no key has.", "Copy it again.")
        trusted = ca_file or os.environ.get("VARVE_CA_FILE") or saved.get("ca_file") or None
        self._trust = ssl.create_default_context(cafile=trusted) if found[1] == "https" else None

    def call(self, operation: str, fields: Fields, body: Body | None = None) -> Answer:
        def parse(response: http.client.HTTPResponse) -> Answer:
            with response:
                answer: Answer = json.load(response)
                return answer

        return self.request(operation, fields, parse, body)

    def request(
        self,
        operation: str,
        fields: Fields,
        take: Callable[[http.client.HTTPResponse], T],
        body: Body | None = None,
    ) -> T:
        """What `take` makes of a successful response, which is then its to close."""
        described = OPERATIONS[operation]
        is_repeatable = (
            described.only_reads
            or described.route.startswith("GET")
            or operation == "uploads.create"
            or "idempotency_key" in fields
        )
        retry, may_have_landed = 0, False
        while True:
            try:
                return self._attempt(described.route, fields, take, body)
            except _Setback as setback:
                may_have_landed |= not setback.undone
                if retry < self.retries and (is_repeatable or setback.undone):
                    time.sleep(min(setback.pause, LONGEST_PAUSE_SECONDS) or pause_before(retry))
                    retry += 1
                elif may_have_landed and (not is_repeatable or "idempotency_key" in fields):
                    raise _unknown(setback.error, fields) from setback.__cause__
                else:
                    raise setback.error from setback.__cause__
            except Error as error:
                if may_have_landed and "idempotency_key" in fields:
                    raise _unknown(error, fields) from error
                raise

    def _attempt(
        self,
        route: str,
        fields: Fields,
        take: Callable[[http.client.HTTPResponse], T],
        body: Body | None,
    ) -> T:
        method, target, content = _laid_out(route, fields, body)
        headers = {"User-Agent": "varve-python", "Connection": "close"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        if content:
            headers["Content-Length"] = str(content.size)
            headers["Content-Type"] = "application/octet-stream" if body else "application/json"
        chunks = content.chunks() if content else None
        with closing(self._connect()) as connection:
            try:
                # A refusal may come, and the connection close, before all of the body is sent.
                with suppress(ConnectionError, ssl.SSLEOFError):
                    connection.request(method, target, chunks, headers)
                response = connection.getresponse()
                connection.sock = None  # The response now holds it.
                if response.status >= 300:
                    with response:
                        raise self._refusal(response)
                return take(response)
            except (*NETWORK_ERRORS, json.JSONDecodeError) as error:
                raise _Setback(self._unreachable(error), undone=False) from error

    def _connect(self) -> http.client.HTTPConnection:
        place = urlsplit(self.url).netloc
        connection = (
            http.client.HTTPSConnection(place, timeout=self._timeout, context=self._trust)
            if self._trust
            else http.client.HTTPConnection(place, timeout=self._timeout)
        )
        try:
            connection.connect()
        except ssl.SSLCertVerificationError as error:
            message = f"The certificate of {self.url} is not trusted: {error.verify_message}."
            raise Failure("unreachable", message, "Name its issuer's in `ca_file`.") from error
        except OSError as error:
            raise _Setback(self._unreachable(error), undone=True) from error
        return connection

    def _refusal(self, response: http.client.HTTPResponse) -> Exception:
        wait = response.getheader("Retry-After", "")
        pause = int(wait) if wait.isdecimal() else 0
        try:
            error = error_from(json.load(response)["error"])
        except (ValueError, KeyError, TypeError):
            # Something in between answered, and it may have passed the request on.
            error = self._unreachable(f"it answered {response.status}, and not as varve does")
            return _Setback(error, False, pause) if response.status >= 500 else error
        return _Setback(error, True, pause) if response.status in (429, 503) else error

    def _unreachable(self, why: object) -> Failure:
        message = f"{self.url} could not be reached: {why}."
        return Failure("unreachable", message, "Check the address, and that the server runs.")


def _laid_out(route: str, fields: Fields, body: Body | None) -> tuple[str, str, Body | None]:
    method, path = route.split()
    rest = {name: value for name, value in fields.items() if value is not None}
    target = "/api/v1" + re.sub(r"{(\w+)}", lambda m: quote(str(rest.pop(m[1])), safe=""), path)
    if body or method in ("GET", "DELETE"):
        query = urlencode(rest, doseq=True, quote_via=quote)
        return method, target + (f"?{query}" if query else ""), body
    text = json.dumps(rest).encode()
    return method, target, Body(len(text), lambda: iter([text]))


def _unknown(error: Error, fields: Fields) -> OutcomeUnknown:
    key = fields.get("idempotency_key")
    advice = f"Load it again with idempotency_key={key!r}." if key else "Look before you retry."
    return OutcomeUnknown("outcome_unknown", error.message, f"It may have landed. {advice}")


def _saved_login(url: str) -> dict[str, str]:
    """What `varve login` kept for this server."""
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    try:
        return dict(json.loads(Path(config, "varve", quote(url, safe="") + ".json").read_bytes()))
    except FileNotFoundError:
        return {}
