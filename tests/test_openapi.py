"""The OpenAPI document is valid, and the server does what it says."""

import subprocess
import sys

import pytest
import schemathesis

from harness.program import PATIENCE_SECONDS, Varve
from harness.server import Server

ORDERS = "id,status,amount\n1,open,1.50\n2,shipped,\n"

# Most requests name things that exist, so that they get further than `not_found`.
CONFIG = """
[dictionaries.names]
values = ["orders", "analyst", "team"]

[dictionaries.statements]
values = ["FROM orders", "SELECT 1.5, [1], NULL", "UPDATE orders SET status = 'open'"]

[parameters]
"body.sql" = { dictionary = "statements", probability = 0.8 }
"path.name" = { dictionary = "names", probability = 0.8 }
"""

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(Varve(tmp_path_factory.mktemp("openapi"))) as server:
        server.owner.load("orders", ORDERS, key=["id"])
        server.owner.load("orders", "id,status,amount\n1,shipped,1.50\n", mode="upsert")
        server.add_user("analyst", "viewer")
        server.owner("groups.create", name="team", members=["analyst"])
        server.owner("policies.set", name="orders", user="analyst", hide=["amount"])
        server.owner("collections.create", name="Sales")
        server.owner("datasets.export", name="orders", file="orders.csv")
        yield server


def test_the_document_is_valid(server):
    assert server.document["openapi"].startswith("3.1")
    schemathesis.openapi.from_dict(server.document).validate()


def test_an_operation_says_what_it_needs_and_how_it_behaves(server):
    load = server.operations["datasets.load"].spec
    assert (load["x-varve-permission"], load["x-varve-target"]) == ("write", "dataset_or_new")
    assert (load["x-varve-command"], "as_job" in load["x-varve-manners"]) == ("load", True)
    assert {"202", "401", "413", "503"} <= set(load["responses"])
    assert server.operations["sessions.create"].spec["security"] == []
    job = server.document["components"]["schemas"]["Job"]
    assert {"id", "state"} <= set(job["required"])
    assert not {"dataset", "answer"} & set(job["required"])


def test_schemathesis_finds_no_failure_and_no_mismatch(server):
    server.varve.write("schemathesis.toml", CONFIG)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--header", f"Authorization: Bearer {server.owner.key}"]
    command += ["--checks", ",".join(CHECKS), "--phases", "fuzzing", "--seed", "1"]
    command += ["--max-examples", "12", "--no-shrink", "--suppress-health-check", "all"]
    done = subprocess.run(
        command, cwd=server.varve.folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr
    called = {entry.get("operation") for entry in server.log()}
    assert called >= set(server.operations)
    answered = {entry.get("operation") for entry in server.log() if entry.get("status") == 200}
    assert {"query.run", "rows.preview", "versions.list"} <= answered
    failed = server.owner("jobs.list", state="failed", limit=1000)["jobs"]
    assert [job for job in failed if job["error"]["code"] in ("internal", "io_failed")] == []
