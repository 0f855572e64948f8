"""The official MCP SDK's client, for tests that are not asynchronous.

with connected(over_stdio(varve)) as assistant:
    assert assistant("query", sql="SELECT 1")["rows"] == [[1]]
"""

import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from harness.program import PATIENCE_SECONDS, Answer, Varve, find_program
from harness.server import Caller

# Is given what the server asks, and replies as the person at the client would.
type Person = Callable[[Any], Answer]


def over_stdio(varve: Varve, *flags: object, **variables: str) -> StdioServerParameters:
    return StdioServerParameters(
        command=str(find_program()),
        args=["mcp", *map(str, flags)],
        env=varve.environment | variables,
        cwd=varve.folder,
    )


@asynccontextmanager
async def over_http(caller: Caller) -> AsyncIterator[Any]:
    headers = {"Authorization": f"Bearer {caller.key}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=PATIENCE_SECONDS, trust_env=False) as http,
        streamable_http_client(f"{caller.server.url}/mcp", http_client=http) as streams,
    ):
        yield streams


def data_in(result: types.CallToolResult) -> Answer:
    """What a client that reads only text is given as data."""
    text = result.content[1].text
    assert (text[:6], text[-7:], text.count("<")) == ("<data>", "</data>", 2)
    return json.loads(text[6:-7])


class Assistant:
    """The SDK checks each answer against its tool's output schema."""

    def __init__(self, portal: BlockingPortal, client: Client) -> None:
        self.portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        self.answered: set[str] = set()

    def send(self, tool: str, /, **arguments: Any) -> types.CallToolResult:
        return self.portal.call(self.client.call_tool, tool, arguments)

    def __call__(self, tool: str, /, **arguments: Any) -> Answer:
        result = self.send(tool, **arguments)
        assert not result.is_error, result.content
        answer = result.structured_content
        assert answer == data_in(result) | {"summary": result.content[0].text, "cut": answer["cut"]}
        self.answered.add(tool)
        return answer

    def refused(self, tool: str, /, **arguments: Any) -> Answer:
        result = self.send(tool, **arguments)
        assert result.is_error, result.content
        return data_in(result)["error"]


@contextmanager
def connected(
    transport: Any, mode: str = "auto", person: Person | None = None
) -> Iterator[Assistant]:
    """Without a person, the client declares that it cannot ask one."""

    async def elicit(_context: Any, params: Any) -> types.ElicitResult:
        return types.ElicitResult(**person(params))

    client = Client(
        transport,
        mode=mode,
        elicitation_callback=elicit if person else None,
        read_timeout_seconds=PATIENCE_SECONDS,
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Assistant(portal, client)
