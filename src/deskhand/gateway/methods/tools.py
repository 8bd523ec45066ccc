"""Listing tools, and calling one by hand."""

import base64
from typing import Any

from pydantic import Field

from deskhand.agent.toolset import offered_tools
from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Json, Key, Params
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.toolset import chat_tools, invoke
from deskhand.tools import TOOLS
from deskhand.tools.declaration import AnyTool

_AGENT = "main"


@method("tools.catalog", Scope.READ)
async def catalog(gateway: Gateway, _: Connection, params: Params) -> Json:
    chat = [tool for tool in chat_tools(has_screen=True) if tool.name not in TOOLS]
    groups = {"Chat": chat, "Computer use": list(TOOLS.values())}
    return {
        "agentId": _AGENT,
        "profiles": [{"id": "full", "label": "Full"}],
        "groups": [
            {
                **_named(label.lower().replace(" ", "-"), label),
                "tools": [_entry(tool) | {"defaultProfiles": ["full"]} for tool in tools],
            }
            for label, tools in groups.items()
        ],
    }


class EffectiveParams(Params):
    session_key: Key


@method("tools.effective", Scope.READ)
async def effective(gateway: Gateway, connection: Connection, params: EffectiveParams) -> Json:
    tools = chat_tools(connection.takes_ui_commands) if Scope.WRITE in connection.scopes else []
    entries = [_entry(tool) | {"rawDescription": tool.description} for tool in tools]
    group = {**_named("core", "Chat"), "tools": entries}
    return {"agentId": _AGENT, "profile": "full", "groups": [group]}


@method("tools.schemas", Scope.READ)
async def schemas(gateway: Gateway, _: Connection, params: Params) -> Json:
    return {
        "tools": [
            {"name": tool.name, "description": tool.description, "inputSchema": tool.schema}
            for tool in offered_tools(gateway.settings())
        ]
    }


class InvokeParams(Params):
    name: Key
    args: dict[str, Any] = Field(default={})
    session_key: Key | None = None


@method("tools.invoke", Scope.WRITE)
async def invoke_tool(gateway: Gateway, connection: Connection, params: InvokeParams) -> Json:
    caller = Caller(
        *(gateway, connection.as_requester(), params.session_key, f"rpc:{connection.id}"),
        program=None if connection.takes_ui_commands else connection.id,
    )
    try:
        reply = await invoke(caller, params.name, params.args)
    except ToolError as error:
        failure = {"code": error.code, "message": error.message}
        return {"ok": False, "toolName": params.name, "error": failure}
    content = [{"type": "text", "text": reply.text}]
    if reply.image:
        data = base64.b64encode(reply.image).decode()
        content.append({"type": "image", "data": data, "mimeType": "image/png"})
    return {"ok": True, "toolName": params.name, "output": {"content": content}}


def _named(name: str, label: str) -> Json:
    return {"id": name, "label": label, "source": "core"}


def _entry(tool: AnyTool) -> Json:
    return _named(tool.name, tool.name) | {"description": tool.description}
