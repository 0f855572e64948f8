"""A workspace on this machine, reached by running the `varve` program."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from varve.answers import Freshness, Reading
from varve.door import OPERATIONS, Answer, Fields
from varve.errors import Error, Failure, OutcomeUnknown, error_from, usage
from varve.inputs import FilePath, Inputs
from varve.progress import Progress, Report

_BAR = re.compile(rb"] +(\d+)%  ([\d,]*)")
_READING = re.compile(r"(?:^Read|,) (\w+) at version (\d+)(?: \((up to date|out of date))?")
_FRESHNESS: dict[str, Freshness] = {"up to date": "up_to_date", "out of date": "out_of_date"}


class Folder:
    retries = 0

    def __init__(self, path: FilePath | None, program: FilePath | None) -> None:
        wanted = program or os.environ.get("VARVE_PROGRAM") or "varve"
        found = shutil.which(os.fspath(wanted))
        if not found:
            raise usage(
                f"A folder is opened by the varve program, and {wanted} was not found.",
                "Put it on PATH, or name it in VARVE_PROGRAM or `program`.",
            )
        self._program = [os.path.abspath(found)]
        if path is not None:
            self._program += ["--workspace", os.path.abspath(os.path.expanduser(path))]

    def call(self, operation: str, fields: Fields) -> Answer:
        structure = fields.get("structure")
        given = b"" if structure is None else json.dumps(structure).encode()
        words = ["--json", *_words(operation, {**fields, "structure": "-" if given else None})]
        with _running(self.start(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE)) as process:
            output, complaint = process.communicate(given)
        return _answer(output, complaint, process.returncode)

    def load(self, inputs: Inputs, fields: Fields, report: Report) -> Answer:
        rejects = fields.get("rejects") and os.path.abspath(fields["rejects"])
        request = {**fields, "files": inputs.names, "rejects": rejects}
        words = ["--json", *_words("datasets.load", request)]
        # The program shows its progress only to a terminal.
        ours, theirs = os.openpty()
        with (
            open(ours, "rb", buffering=0) as terminal,
            open(theirs, "wb") as far_end,
            tempfile.TemporaryFile() as output,
            _running(self.start(words, cwd=inputs.folder, stdout=output, stderr=theirs)) as process,
        ):
            far_end.close()
            last = b""
            while chunk := _read_terminal(terminal.fileno()):
                last = chunk
                for percent, rows in _BAR.findall(chunk):
                    report(Progress("load", int(percent) / 100, int(rows.replace(b",", b"") or 0)))
            status = process.wait()
            output.seek(0)
            return _answer(output.read(), last, status)

    def submit(self, inputs: Inputs, fields: Fields, report: Report) -> Answer:
        raise usage("Only a server runs jobs.", "Use `load` on a folder.")

    def query(self, fields: Fields) -> "_Output":
        return _Output(self, fields)

    def start(self, words: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | options
        try:
            return subprocess.Popen([*self._program, *words], **options)
        except (OSError, ValueError) as error:
            raise usage(
                f"The varve program could not be started: {error}.",
                "On a folder, a statement or value must be under 128 KiB, and hold no NUL.",
            ) from error


class _Output:
    def __init__(self, folder: Folder, fields: Fields) -> None:
        self._folder, self._fields = folder, fields
        words = _words("query.run", {**fields, "format": "arrow"})
        self._process = folder.start(words, stderr=subprocess.PIPE)

    def read(self, size: int) -> bytes:
        assert self._process.stdout
        data: bytes = self._process.stdout.read(size)
        if len(data) < size:
            raise self._refusal(self._remarks())
        return data

    def finish(self) -> dict[str, Reading]:
        remarks = self._remarks()
        if self._process.returncode != 0:
            raise self._refusal(remarks)
        return {
            name: Reading(int(version), _FRESHNESS.get(freshness, "unknown"))
            for name, version, freshness in _READING.findall(remarks)
        }

    def close(self) -> None:
        with _running(self._process):
            pass

    def _remarks(self) -> str:
        assert self._process.stderr
        remarks: bytes = self._process.stderr.read()
        self._process.wait()
        return remarks.decode(errors="replace").strip()

    def _refusal(self, remarks: str) -> Error:
        """Beside a stream, a refusal is only words. The same query as JSON gives its code."""
        status = self._process.returncode
        if status not in (1, 2):
            return Failure("internal", f"The varve program ended with status {status}.", remarks)
        try:
            self._folder.call("query.run", self._fields)
        except Error as error:
            return error
        return error_from({"code": "query_failed", "message": remarks})


@contextmanager
def _running(process: "subprocess.Popen[bytes]") -> Iterator["subprocess.Popen[bytes]"]:
    """Ends the process if it outlives the block. A write that is stopped lands whole or not."""
    with process:
        try:
            yield process
        finally:
            process.terminate()


def _read_terminal(descriptor: int) -> bytes:
    with suppress(OSError):  # That is how a terminal says that its other end has closed.
        return os.read(descriptor, 65536)
    return b""


def _words(name: str, fields: Fields) -> list[str]:
    operation = OPERATIONS[name]
    words = operation.command.split()
    for field, value in fields.items():
        if field not in operation.arguments:
            flag = "--" + field.replace("_", "-")
            for text in _texts(value):
                words += [f"{flag}={text}"] if text else [flag, ""]
    return [*words, "--", *(text for f in operation.arguments for text in _texts(fields.get(f)))]


def _texts(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, list):
        return [str(item) for item in value]
    if isinstance(value, bool):
        return [str(value).lower()]
    return [] if value is None else [str(value)]


def _answer(output: bytes, complaint: bytes, status: int) -> Answer:
    try:
        answer: Answer = json.loads(output)
    except ValueError:
        raise OutcomeUnknown(
            "outcome_unknown",
            f"The varve program ended with status {status}, and no answer.",
            f"Look in history before you try again. {complaint.decode(errors='replace')}".strip(),
        ) from None
    if status == 0:
        return answer
    # With flags, the hint is a command for a shell, and the message holds the advice.
    raise error_from(answer["error"] | ({"hint": ""} if answer["error"].get("flags") else {}))
