"""The operations that the package uses, and the two ways to reach them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from varve.answers import Reading
from varve.inputs import Inputs
from varve.progress import Report

Fields = Mapping[str, Any]
Answer = dict[str, Any]


@dataclass(frozen=True)
class Operation:
    """`arguments` are the fields that the command takes by position."""

    route: str
    command: str
    arguments: tuple[str, ...] = ("name",)
    only_reads: bool = False


OPERATIONS = {
    "datasets.list": Operation("GET /datasets", "list"),
    "datasets.show": Operation("GET /datasets/{name}", "show"),
    "datasets.create": Operation("POST /datasets", "create"),
    "datasets.load": Operation("POST /datasets/{name}/loads", "load", ("name", "files")),
    "datasets.edit": Operation("POST /edits", "edit", ("sql",)),
    "datasets.trash": Operation("DELETE /datasets/{name}", "trash"),
    "datasets.untrash": Operation("POST /trash/{name}/restore", "untrash"),
    "query.run": Operation("POST /query", "query", ("sql",), only_reads=True),
    "versions.list": Operation("GET /datasets/{name}/versions", "history"),
    "versions.diff": Operation(
        "POST /datasets/{name}/diff", "diff", ("name", "from", "to"), only_reads=True
    ),
    "versions.restore": Operation(
        "POST /datasets/{name}/versions/{version}/restore", "restore", ("name", "version")
    ),
    "proposals.list": Operation("GET /proposals", "proposals"),
    "proposals.propose": Operation("PUT /datasets/{name}/structure", "propose"),
    "proposals.alter": Operation("PATCH /datasets/{name}/structure", "alter"),
    "proposals.approve": Operation("POST /datasets/{name}/proposal/approve", "approve"),
    "proposals.reject": Operation("POST /datasets/{name}/proposal/reject", "reject"),
    "proposals.withdraw": Operation("DELETE /datasets/{name}/proposal", "withdraw"),
    "jobs.list": Operation("GET /jobs", "jobs list"),
    "jobs.show": Operation("GET /jobs/{id}", "jobs show", ("id",)),
    "jobs.cancel": Operation("POST /jobs/{id}/cancel", "jobs cancel", ("id",)),
    "uploads.create": Operation("POST /uploads", ""),
    "uploads.delete": Operation("DELETE /uploads/{id}", ""),
    "exports.download": Operation("GET /exports/{id}", "exports download", ("id",)),
    "exports.delete": Operation("DELETE /exports/{id}", "exports delete", ("id",)),
}


class Flow(Protocol):
    """The bytes of an Arrow stream, as they arrive."""

    def read(self, size: int) -> bytes:
        """Exactly `size` bytes, or it raises: a stream that breaks off never looks whole."""

    def finish(self) -> dict[str, Reading]:
        """Once the stream has been read to its end, the datasets that it came from."""

    def close(self) -> None:
        """Gives up the rest."""


class Door(Protocol):
    """Every method raises `varve.Error`. A field that is None is left out."""

    retries: int

    def call(self, operation: str, fields: Fields) -> Answer: ...

    def load(self, inputs: Inputs, fields: Fields, report: Report) -> Answer:
        """Returns once the rows have landed."""

    def submit(self, inputs: Inputs, fields: Fields, report: Report) -> Answer:
        """Returns the load's job once it is queued."""

    def query(self, fields: Fields) -> Flow: ...
