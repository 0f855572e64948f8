"""The Model Context Protocol's messages, as a client of any version or a faulty one sends them."""

import json
from collections.abc import Iterator

import pytest

from harness.program import Answer, Varve
from harness.server import Server

NEW = "2026-07-28"
ENDLESS = "SELECT count(*) FROM range(1000000000000000)"


def request(method: str, id: object = 1, version: str | None = None, **params: object) -> Answer:
    if version:
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def query(sql: str, id: object = 1, version: str | None = None) -> Answer:
    return request("tools/call", id, version, name="query", arguments={"sql": sql})


def said(varve: Varve, *messages: object) -> list[Answer]:
    lines = [each if isinstance(each, str) else json.dumps(each) for each in messages]
    done = varve.run("mcp", stdin="\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(Varve(tmp_path_factory.mktemp("wire"))) as server:
        yield server


def test_a_handshake_agrees_on_a_version(varve: Varve) -> None:
    known = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
    answers = said(varve, *[request("initialize", protocolVersion=v) for v in [*known, "1999"]])
    assert [each["result"]["protocolVersion"] for each in answers] == [*known, "2025-11-25"]
    assert not varve.workspace.exists()


def test_a_faulty_message_is_answered_and_the_next_is_heard(varve: Varve) -> None:
    answers = said(
        varve,
        "{not json",
        "[" * 100_000,
        json.dumps(query("x" * (4 << 20))),
        "",
        [],
        "7",
        request("tools/list", id=None),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        {"jsonrpc": "2.0", "id": 99, "result": {}},
        request("resources/list"),
        request("tools/call", name="load_file"),
        request("tools/list", version="2999-01-01"),
        [query("SELECT 1")] * 21,
        [query("SELECT 1", "a"), query("SELECT 2", 2**70)],
    )
    *faults, batch = answers
    codes = [-32700, -32700, *[-32600] * 4, -32601, -32602, -32022, -32600]
    assert [each["error"]["code"] for each in faults] == codes
    assert NEW in faults[-2]["error"]["data"]["supported"]
    assert [each["id"] for each in batch] == ["a", 2**70]
    assert batch[1]["result"]["structuredContent"]["rows"] == [[2]]


def test_a_yes_to_a_question_that_was_not_asked_decides_nothing(varve: Varve) -> None:
    varve("load", "t", varve.write("t.csv", "id\n1\n"))
    proposal = varve("alter", "t", "--add", "more", "--wait")
    yes = {"approval": {"action": "accept", "content": {"approve": True}}}
    call = {"name": "request_approval", "arguments": {"name": "t"}, "inputResponses": yes}
    state = f"t {proposal['number']} {proposal['proposed_at']}"
    for answer in said(
        varve, *[request("tools/call", requestState=s, **call) for s in ("", state)]
    ):
        assert answer["result"]["structuredContent"]["state"] == "waiting"
    assert list(varve.types("t")) == ["id"]


def test_a_cancelled_query_stops_and_is_not_answered(varve: Varve) -> None:
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    # Without the cancellation, it would outlast the test's patience.
    varve.environment["VARVE_QUERY_SECONDS"] = "3600"
    answers = said(varve, query(ENDLESS), request("ping", 2), cancel, query("SELECT 3", 3))
    assert [each["id"] for each in answers] == [2, 3]


def test_it_needs_a_persons_key_and_this_origin(server: Server) -> None:
    server.owner.load("t", "id\n1\n")
    push = server.owner.with_key(kind="push", datasets=["t"])
    for caller in (server.nobody, push, server.sign_in("owner")):
        response = caller.http.post("/mcp", json=request("ping"))
        assert (response.status_code, "www-authenticate" in response.headers) == (401, True)
    foreign = {"Origin": "https://elsewhere.example"}
    assert server.owner.http.post("/mcp", json=request("ping"), headers=foreign).status_code == 403
    revoked = server.varve.environment | {"VARVE_KEY": "wrong", "VARVE_SERVER": server.url}
    relay = Varve(server.varve.folder / "relay")
    relay.environment = revoked
    assert "key" in said(relay, request("tools/list"))[0]["error"]["message"]


def test_statuses_over_http(server: Server) -> None:
    def post(message: object, version: str = "", **headers: str) -> tuple[int, int | None]:
        sent = {f"Mcp-{name}": value for name, value in headers.items()}
        sent |= {"MCP-Protocol-Version": version} if version else {}
        response = server.owner.http.post("/mcp", json=message, headers=sent)
        return response.status_code, response.json().get("error", {}).get("code")

    call = query("SELECT 1", version=NEW)
    assert post(call, NEW, method="tools/call", name="query") == (200, None)
    assert post(call, NEW, method="tools/call", name="search") == (400, -32020)
    assert post(call, NEW, name="query") == (400, -32020)
    assert post(call, method="tools/call", name="query") == (400, -32020)
    assert post(query("SELECT 1"), NEW) == (400, -32602)
    assert post(query("SELECT 1"), "2025-06-18") == post(query("SELECT 1")) == (200, None)
    assert post(request("tools/list", version="2999"), "2999", method="tools/list") == (400, -32022)
    assert post(request("tools/list"), "2999") == (400, -32022)
    assert post([call]) == post([query("SELECT 1")], NEW) == (400, -32600)
    assert post(request("prompts/list", version=NEW), NEW, method="prompts/list") == (404, -32601)
    assert post(request("prompts/list")) == (200, -32601)

    http = server.owner.http
    notice = http.post("/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (notice.status_code, notice.content) == (202, b"")
    assert http.post("/mcp", content="{").json()["error"]["code"] == -32700
    assert [http.request(method, "/mcp").status_code for method in ("GET", "DELETE")] == [405, 405]
    assert http.post("/mcp", content=" " * (5 << 20)).status_code == 413
