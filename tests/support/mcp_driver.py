"""Reaches the tools as an MCP host does: the official client, and a real `deskhand mcp`."""

import base64
import os
from contextlib import contextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from support.driver import DESKHAND, Driver


@contextmanager
def mcp_driver(portal, *, mode="auto", **extra_env):
    """Yields a Driver, whose `mcp` is the client itself."""
    environment = {**os.environ, **extra_env}
    server = StdioServerParameters(command=DESKHAND, args=["mcp"], env=environment)
    failure = None
    with portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        driver = Driver(
            lambda tool, arguments: reply_from(portal.call(client.call_tool, tool, arguments)),
            environment.get("DESKHAND_DESKTOP", "main"),
        )
        driver.mcp = client
        try:
            yield driver
        except BaseException as error:
            failure = error  # The client's task groups would bury it in exception groups.
    if failure:
        raise failure


def over_mcp(portal, gateway, token, *calls):
    """The replies to these calls of the Gateway's `/mcp`."""

    async def run():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=90) as http,
            Client(streamable_http_client(f"{gateway.origin}/mcp", http_client=http)) as client,
        ):
            return [(await client.call_tool(*each)).content[0].text for each in calls]

    return portal.call(run)


def reply_from(result):
    text = "\n".join(block.text for block in result.content if block.type == "text")
    if result.is_error:
        code, _, message = text.partition(": ")
        raise ToolError(Code(code), message)
    images = [base64.b64decode(block.data) for block in result.content if block.type == "image"]
    return Reply(text, images[0] if images else None)
