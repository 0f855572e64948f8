"""varve's refusals as exceptions. The class gives the kind, and `code` the exact cause."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from varve.binding import bind


@dataclass(frozen=True)
class Problem:
    """One value or row that breaks a rule."""

    file: str = ""
    line: int = 0
    column: str = ""
    value: str = ""
    rule: str = ""
    detail: str = ""


class Error(Exception):
    """`code` never changes. `id` names the load or job concerned, if there is one."""

    def __init__(
        self,
        code: str,
        message: str,
        hint: str = "",
        problems: Sequence[Problem] = (),
        id: str = "",
    ) -> None:
        super().__init__(code, message)
        self.code, self.message, self.hint = code, message, hint
        self.problems, self.id = list(problems), id

    def __str__(self) -> str:
        problems = [f"  line {p.line}  {p.column}  {p.value!r}  {p.detail}" for p in self.problems]
        return "\n".join(filter(None, [self.message, *problems, self.hint]))


class UsageError(Error):
    """The call is malformed."""


class Refusal(Error):
    """The call was understood, and breaks a rule. Nothing was written."""


class BadRows(Refusal):
    """`problems` holds the first of them."""


class NotFound(Refusal):
    """There is no such thing, or the caller may not see it."""


class Forbidden(Refusal):
    """The caller has no valid key, or lacks a permission."""


class Conflict(Refusal):
    """Someone else got there first."""


class WaitsForApproval(Error):
    """The load lands once its proposal is approved. `id` is its job."""


class Failure(Error):
    """A disk, a network or the server failed."""


class OutcomeUnknown(Failure):
    """The write may have landed. Look before sending it again."""


_CODES: dict[type[Error], str] = {
    UsageError: "usage bad_field bad_request",
    BadRows: "bad_rows",
    NotFound: "not_found no_such_version trashed expired_version",
    Forbidden: "unauthenticated bad_credentials forbidden under_policy approval_needed",
    Conflict: "name_taken version_moved idempotency_conflict proposal_waiting conflict",
    OutcomeUnknown: "outcome_unknown",
    Failure: "internal io_failed catalog_failed out_of_memory worker_failed disk_full "
    "overloaded busy throttled too_many_jobs interrupted",
}
_CLASSES = {code: kind for kind, codes in _CODES.items() for code in codes.split()}


def error_from(fields: Mapping[str, Any]) -> Error:
    """The exception for an answer's `error`."""
    return _CLASSES.get(fields["code"], Refusal)(
        fields["code"],
        fields["message"],
        fields.get("hint", ""),
        bind(list[Problem], fields.get("problems", [])),
        fields.get("id", ""),
    )


def usage(message: str, hint: str) -> UsageError:
    return UsageError("usage", message, hint)
