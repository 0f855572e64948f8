"""A workspace behind `varve serve`, reached over REST."""

import json
import math
import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from http.client import HTTPResponse
from pathlib import Path

from varve.answers import Reading
from varve.binding import bind
from varve.door import Answer, Door, Fields
from varve.errors import Error, Failure, OutcomeUnknown, Refusal, WaitsForApproval, error_from
from varve.inputs import Inputs
from varve.progress import Progress, Report
from varve.wire import NETWORK_ERRORS, Body, Wire

CHUNK_BYTES = 1 << 20
POLL_SECONDS = 0.5
ENDED = {"done", "failed", "cancelled"}


class Server:
    def __init__(self, wire: Wire) -> None:
        self._wire, self.retries = wire, wire.retries

    def call(self, operation: str, fields: Fields) -> Answer:
        return self._wire.call(operation, fields)

    def load(self, inputs: Inputs, fields: Fields, report: Report) -> Answer:
        job, uploads = self._queue(inputs, fields, report)
        try:
            answer = answer_of(follow(self, job["id"], report, ENDED | {"waiting"}, is_seen=True))
        except KeyboardInterrupt:
            with suppress(Error):
                self.call("jobs.cancel", {"id": job["id"]})
            raise
        except Refusal as refusal:
            self._discard(uploads)
            self._fetch_rejects(refusal.id, fields)
            raise
        self._fetch_rejects(answer.get("export", ""), fields)
        return answer

    def submit(self, inputs: Inputs, fields: Fields, report: Report) -> Answer:
        return self._queue(inputs, fields, report)[0]

    def query(self, fields: Fields) -> "_Download":
        return self._wire.request("query.run", {**fields, "format": "arrow"}, _Download)

    def _queue(self, inputs: Inputs, fields: Fields, report: Report) -> tuple[Answer, list[str]]:
        files = [(name, _size_of(inputs.folder / name)) for name in inputs.files()]
        total = sum(size for _, size in files)
        uploads: list[str] = []

        def sent(before: int, count: int) -> None:
            report(Progress("upload", (before + count) / total))

        try:
            before = 0
            for name, size in files:
                chunks = partial(_chunks, inputs.folder / name, size, partial(sent, before))
                upload = self._wire.call("uploads.create", {"name": name}, Body(size, chunks))
                uploads.append(upload["id"])
                before += size
            # With a key, the request can be sent again and again, and lands once.
            request = {
                **fields,
                "files": uploads,
                "idempotency_key": fields.get("idempotency_key") or str(uuid.uuid4()),
                "rejects": fields.get("rejects") and os.path.basename(fields["rejects"]),
            }
            return self.call("datasets.load", request), uploads
        except Error as error:
            if not isinstance(error, Failure):
                self._discard(uploads)
            raise

    def _discard(self, uploads: list[str]) -> None:
        with suppress(Error):  # They expire anyway.
            for upload in uploads:
                self.call("uploads.delete", {"id": upload})

    def _fetch_rejects(self, export: str, fields: Fields) -> None:
        def save(response: HTTPResponse) -> None:
            with response:
                content = response.read()
            try:
                Path(fields["rejects"]).write_bytes(content)
            except OSError as error:
                message = f"The bad rows could not be saved: {error}."
                raise Failure("io_failed", message, f"They are the export {export}.") from error

        if export and fields.get("rejects"):
            self._wire.request("exports.download", {"id": export}, save)
            self.call("exports.delete", {"id": export})


def follow(
    door: Door,
    id: str,
    report: Report,
    until: set[str],
    seconds: float = math.inf,
    is_seen: bool = False,
) -> Answer:
    """The job, once it is in one of the states `until`. If it `is_seen` to exist, no refusal
    of a question about it says that it has failed."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            job = door.call("jobs.show", {"id": id, "wait": 1})
        except Error as failure:
            if not is_seen and not isinstance(failure, Failure):
                raise
            hint = f"The job may still finish. Follow it with wait({id!r})."
            raise OutcomeUnknown("outcome_unknown", failure.message, hint, id=id) from failure
        if job["total_bytes"]:
            report(Progress("load", min(job["bytes"] / job["total_bytes"], 1), job["rows"]))
        if job["state"] in until:
            return job
        if time.monotonic() >= deadline:
            raise TimeoutError(f"The job {id} is still {job['state']}.")
        if job["state"] == "waiting":  # The server holds a request open only for a job in motion.
            time.sleep(POLL_SECONDS)


def answer_of(job: Answer) -> Answer:
    """The job's answer, or else it raises the reason that there is none."""
    if job["state"] == "done":
        return dict(job.get("answer") or {})
    if job["state"] == "waiting":
        message = f"The load waits for proposal {job['proposal']} of {job['dataset']}."
        hint = f"It lands when that is approved. Follow it with wait({job['id']!r})."
        raise WaitsForApproval("waits_for_approval", message, hint, id=job["id"])
    if job.get("error"):
        raise error_from(job["error"])
    raise Refusal("cancelled", "The job was cancelled. Nothing was written.")


def _unreadable(path: Path, why: object) -> Refusal:
    return Refusal("file_unreadable", f"{path} cannot be read: {why}.", "Check the file.")


def _size_of(path: Path) -> int:
    if not path.is_file():
        raise _unreadable(path, "it is not a plain file")
    return path.stat().st_size


def _chunks(path: Path, size: int, sent: Callable[[int], None]) -> Iterator[bytes]:
    done = 0
    try:
        with path.open("rb") as file:
            while done < size:
                chunk = file.read(min(CHUNK_BYTES, size - done))
                done += len(chunk)
                # Checked before the last bytes go, so that the server never has a part as a whole.
                if not chunk or (done == size and file.read(1)):
                    raise _unreadable(path, "it changed while it was being sent")
                yield chunk
                sent(done)
    except OSError as error:
        raise _unreadable(path, error.strerror) from error


class _Download:
    def __init__(self, response: HTTPResponse) -> None:
        self._response = response

    def read(self, size: int) -> bytes:
        with suppress(*NETWORK_ERRORS):
            if len(data := self._response.read(size)) == size:
                return data
        raise Failure(
            "broken_stream",
            "The answer broke off before its last row.",
            "The connection was lost, or the query failed midway; `varve queries` shows which.",
        )

    def finish(self) -> dict[str, Reading]:
        with suppress(*NETWORK_ERRORS):  # So that the server sees a reader who stayed to the end.
            self._response.read()
        readings = json.loads(self._response.getheader("Varve-Datasets", "{}"))
        return {name: bind(Reading, reading) for name, reading in readings.items()}

    def close(self) -> None:
        self._response.close()
