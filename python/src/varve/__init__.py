"""Load and query the versioned datasets of a varve server or workspace.

workspace = varve.connect("https://data.example.org")
workspace.load("orders", frame, key=["order_id"])
workspace.query("FROM orders").to_pandas()
"""

from varve.answers import (
    Change,
    Column,
    Dataset,
    Details,
    Diff,
    Job,
    Listing,
    Outcome,
    Proposal,
    Reading,
    Version,
)
from varve.errors import (
    BadRows,
    Conflict,
    Error,
    Failure,
    Forbidden,
    NotFound,
    OutcomeUnknown,
    Problem,
    Refusal,
    UsageError,
    WaitsForApproval,
)
from varve.options import Alteration, LoadOptions
from varve.progress import Progress
from varve.rows import Result, Stream
from varve.workspace import Workspace, connect

__all__ = [
    "Alteration",
    "BadRows",
    "Change",
    "Column",
    "Conflict",
    "Dataset",
    "Details",
    "Diff",
    "Error",
    "Failure",
    "Forbidden",
    "Job",
    "Listing",
    "LoadOptions",
    "NotFound",
    "Outcome",
    "OutcomeUnknown",
    "Problem",
    "Progress",
    "Proposal",
    "Reading",
    "Refusal",
    "Result",
    "Stream",
    "UsageError",
    "Version",
    "WaitsForApproval",
    "Workspace",
    "connect",
]
