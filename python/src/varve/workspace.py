"""A workspace, whether it is a server's or a folder. Every call may raise `varve.Error`."""

import math
import os
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack, cast

import pyarrow as pa

from varve.answers import Dataset, Details, Diff, Job, Listing, Outcome, Proposal, Version
from varve.binding import bind
from varve.door import Door, Fields
from varve.errors import Failure, Forbidden, Refusal, usage
from varve.folder import Folder
from varve.inputs import Data, FilePath, gathered
from varve.options import Alteration, At, LoadOptions, Names, fields_of, listed, spelled
from varve.progress import Progress, Watcher, reporting
from varve.rows import Result, Stream, optional_module
from varve.server import ENDED, Server, answer_of, follow
from varve.statements import Engine, Parameters, with_parameters
from varve.wire import Wire, pause_before

if TYPE_CHECKING:
    import deltalake


def connect(
    place: FilePath | None = None,
    *,
    key: str | None = None,
    ca_file: FilePath | None = None,
    timeout: float = 600,
    retries: int = 5,
    program: FilePath | None = None,
    progress: Watcher = None,
) -> "Workspace":
    """`place` is a server's address or a folder; by default, what the `varve` program would use.

    For a server, `key` is by default $VARVE_KEY, else the one that `varve login` kept, and
    `timeout` is how many seconds it may stay silent. For a folder, `program` is by default
    $VARVE_PROGRAM, else `varve` on PATH. `progress` is True or False for a bar or none, or a
    function that is given each `Progress`; by default a terminal or notebook gets a bar.
    """
    if place == "":
        raise usage("The place is empty.", "Give a server's address, or a folder.")
    server = os.environ.get("VARVE_SERVER") if place is None else place
    if server and isinstance(server, str) and ("://" in server or place is None):
        return Workspace(Server(Wire(server, key, ca_file, timeout, retries)), progress)
    if key is not None:
        raise usage("A key is for a server.", "Start its address with https:// or http://.")
    return Workspace(Folder(place or os.environ.get("VARVE_WORKSPACE") or None, program), progress)


class Workspace:
    """Made by `connect`. It holds nothing open, and threads may share it."""

    def __init__(self, door: Door, progress: Watcher) -> None:
        self._door, self._progress = door, progress

    def load(self, name: str, data: Data, **options: Unpack[LoadOptions]) -> Outcome:
        """Loads files or a frame as one version, whole or not at all, creating the dataset."""
        fields = {"name": name, **fields_of(options, LoadOptions)}
        with gathered(data) as inputs, reporting(self._progress) as report:
            outcome = bind(Outcome, self._door.load(inputs, fields, report))
            report(Progress("load", 1, outcome.added + outcome.updated + outcome.unchanged))
        return outcome

    def query(
        self,
        sql: str,
        parameters: Parameters | None = None,
        *,
        at: Mapping[str, At] | None = None,
        engine: Engine | None = None,
    ) -> Result:
        """Every row of one SELECT. `at` reads datasets as they were.

        With `engine="trino"` it runs on the workspace's Trino, and is in Trino's SQL.
        """
        retry = 0
        while True:
            try:
                return self._read_whole(self.stream(sql, parameters, at=at, engine=engine))
            except Failure as failure:
                if failure.code != "broken_stream" or retry >= min(self._door.retries, 1):
                    raise
            # Only once, since the cause may be the query itself.
            time.sleep(pause_before(retry))
            retry += 1

    def stream(
        self,
        sql: str,
        parameters: Parameters | None = None,
        *,
        at: Mapping[str, At] | None = None,
        engine: Engine | None = None,
    ) -> Stream:
        """As `query`, but holding one batch at a time."""
        return Stream(self._door.query(_statement(sql, parameters, at, engine)))

    def edit(
        self,
        sql: str,
        parameters: Parameters | None = None,
        *,
        at: Mapping[str, At] | None = None,
        if_version: int | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Changes rows with one INSERT, UPDATE, DELETE or MERGE."""
        fields = {**_statement(sql, parameters, at), "if_version": if_version, "dry_run": dry_run}
        return bind(Outcome, self._door.call("datasets.edit", fields))

    def datasets(self) -> Listing[Dataset]:
        return bind(Listing[Dataset], self._pages("datasets.list", "datasets", {}))

    def show(self, name: str, *, at: At | None = None) -> Details:
        return bind(Details, self._door.call("datasets.show", {"name": name, "at": spelled(at)}))

    def to_delta(
        self, name: str, *, at: At | None = None, storage_options: dict[str, str] | None = None
    ) -> "deltalake.DeltaTable":
        """A version as delta-rs opens it, straight from storage that this machine must reach."""
        module = optional_module("deltalake")
        shown = self.show(name, at=at)
        if not shown.location:
            message = f"You see {name} through a data policy, so its files are not for you."
            raise Forbidden("under_policy", message, "Use `query`.")
        if "://" not in shown.location and not os.path.isdir(shown.location):
            message = f"The files of {name} are at {shown.location}, out of this machine's reach."
            raise Refusal("storage_unreachable", message, "Use `query` or `stream`.")
        table = module.DeltaTable(shown.location, shown.log_version, storage_options)
        return cast("deltalake.DeltaTable", table)

    def trash(self, name: str) -> None:
        self._door.call("datasets.trash", {"name": name})

    def untrash(self, name: str) -> None:
        self._door.call("datasets.untrash", {"name": name})

    def history(self, name: str, *, limit: int | None = None) -> Listing[Version]:
        """Newest first."""
        fields = {"name": name, "limit": limit}
        return bind(Listing[Version], self._pages("versions.list", "versions", fields))

    def diff(
        self,
        name: str,
        start: At | None = None,
        end: At | None = None,
        *,
        ignore: Names = (),
        limit: int | None = None,
        offset: int | None = None,
    ) -> Diff:
        """By default, between the last two versions."""
        if start is None and end is not None:
            raise usage("A diff with an end needs a start.", "Give both.")
        fields = {"name": name, "from": spelled(start), "to": spelled(end)}
        page = {"ignore": listed(ignore), "limit": limit, "offset": offset}
        answer = self._door.call("versions.diff", {**fields, **page})
        return bind(Diff, answer | {"from_version": answer["from"], "to_version": answer["to"]})

    def restore(
        self, name: str, version: At, *, if_version: int | None = None, dry_run: bool = False
    ) -> Outcome:
        """Makes a new version with an old one's rows."""
        fields = {"version": spelled(version), "if_version": if_version, "dry_run": dry_run}
        return bind(Outcome, self._door.call("versions.restore", {"name": name, **fields}))

    def create(self, name: str, structure: Mapping[str, Any], *, wait: bool = False) -> Proposal:
        """An empty dataset. With `wait`, its structure is left for someone else to approve."""
        return self._proposal("datasets.create", name, structure=dict(structure), wait=wait)

    def propose(
        self, name: str, structure: Mapping[str, Any], *, wait: bool = False, dry_run: bool = False
    ) -> Proposal:
        """A whole new structure. An owner's is approved as it is made, unless `wait`."""
        whole = dict(structure)
        return self._proposal(
            "proposals.propose", name, structure=whole, wait=wait, dry_run=dry_run
        )

    def alter(self, name: str, **changes: Unpack[Alteration]) -> Proposal:
        """As `propose`, from the changes alone."""
        fields = fields_of(changes, Alteration)
        fields["add"] = [f"{column}={kind}" for column, kind in fields.get("add", {}).items()]
        return self._proposal("proposals.alter", name, **fields)

    def proposals(self, name: str | None = None) -> Listing[Proposal]:
        """A dataset's, or else all that wait."""
        return bind(Listing[Proposal], self._pages("proposals.list", "proposals", {"name": name}))

    def approve(self, name: str, number: int | None = None) -> Proposal:
        """With `number`, only if that is the proposal that waits."""
        return self._proposal("proposals.approve", name, number=number)

    def reject(self, name: str, reason: str, number: int | None = None) -> Proposal:
        return self._proposal("proposals.reject", name, reason=reason, number=number)

    def withdraw(self, name: str) -> Proposal:
        return self._proposal("proposals.withdraw", name)

    def submit(self, name: str, data: Data, **options: Unpack[LoadOptions]) -> Job:
        """As `load` on a server, but returns once the data is sent."""
        fields = {"name": name, **fields_of(options, LoadOptions)}
        with gathered(data) as inputs, reporting(self._progress) as report:
            return bind(Job, self._door.submit(inputs, fields, report))

    def jobs(
        self, *, dataset: str | None = None, state: str | None = None, limit: int | None = None
    ) -> Listing[Job]:
        """Newest first."""
        fields = {"dataset": dataset, "state": state, "limit": limit}
        return bind(Listing[Job], self._pages("jobs.list", "jobs", fields))

    def job(self, id: str) -> Job:
        return bind(Job, self._door.call("jobs.show", {"id": id}))

    def wait(self, id: str, *, timeout: float = math.inf) -> Outcome:
        """Waits for a load's job, and for any approval that it needs, and answers as `load` does.

        After about `timeout` seconds it raises TimeoutError, and the job goes on.
        """
        with reporting(self._progress) as report:
            answer = answer_of(follow(self._door, id, report, ENDED, timeout))
        if "verified" not in answer:
            raise usage(f"The job {id} is done, but is no load of yours.", "See it with `job`.")
        return bind(Outcome, answer)

    def cancel(self, id: str) -> Job:
        """Stops a job, unless it has landed."""
        return bind(Job, self._door.call("jobs.cancel", {"id": id}))

    def _read_whole(self, stream: Stream) -> Result:
        batches, rows = [], 0
        with stream, reporting(self._progress) as report:
            for batch in stream:
                batches.append(batch)
                rows += len(batch)
                if len(batches) > 1:
                    report(Progress("query", None, rows))
        return Result(pa.Table.from_batches(batches, stream.schema), stream.datasets)

    def _proposal(self, operation: str, name: str, **fields: Any) -> Proposal:
        return bind(Proposal, self._door.call(operation, {"name": name, **fields}))

    def _pages(self, operation: str, items: str, fields: Fields) -> list[Any]:
        """Every item, or as many as the field `limit` says."""
        limit = fields.get("limit")
        answer = self._door.call(operation, fields)
        found = list(answer[items])
        while answer.get("next_cursor") and (limit is None or len(found) < limit):
            answer = self._door.call(operation, {**fields, "cursor": answer["next_cursor"]})
            found += answer[items]
        return found[:limit]


def _statement(
    sql: str,
    parameters: Parameters | None,
    at: Mapping[str, At] | None,
    engine: Engine | None = None,
) -> Fields:
    versions = {name: spelled(version) for name, version in (at or {}).items()}
    chosen = {"engine": engine} if engine else {}
    return {**with_parameters(sql, parameters, engine), "at": versions, **chosen}
