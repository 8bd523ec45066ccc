"""Listing tools, and calling one by hand."""

import base64
from typing import Any, Literal

from pydantic import Field

from deskhand.agent.outcome import Progress
from deskhand.agent.toolset import offered_tools
from deskhand.errors import ToolError
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.events import ToolStepped
from deskhand.gateway.protocol.frames import Json, Key, Ok, Omittable, Params, Payload
from deskhand.gateway.protocol.shapes import TextContent
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.toolset import chat_tools, invoke
from deskhand.tools import TOOLS
from deskhand.tools.declaration import AnyTool
from deskhand.tools.reads import SCREENSHOT

_AGENT = "main"


class Labelled(Payload):
    id: str
    label: str


class ToolEntry(Labelled):
    source: Literal["core"] = "core"
    description: str
    default_profiles: Omittable[list[str]] = None
    raw_description: Omittable[str] = None


class ToolGroup(Labelled):
    source: Literal["core"] = "core"
    tools: list[ToolEntry]


class ToolCatalog(Payload):
    agent_id: str = _AGENT
    profiles: list[Labelled]
    groups: list[ToolGroup]


@method("tools.catalog", Scope.READ)
async def catalog(gateway: Gateway, _: Connection, params: Params) -> ToolCatalog:
    chat = [tool for tool in chat_tools(has_screen=True) if tool.name not in TOOLS]
    groups = {"Chat": chat, "Computer use": list(TOOLS.values())}
    return ToolCatalog(
        profiles=[Labelled(id="full", label="Full")],
        groups=[
            ToolGroup(
                id=label.lower().replace(" ", "-"),
                label=label,
                tools=[_entry(tool, default_profiles=["full"]) for tool in tools],
            )
            for label, tools in groups.items()
        ],
    )


class EffectiveParams(Params):
    session_key: Key


class EffectiveTools(Payload):
    agent_id: str = _AGENT
    profile: str
    groups: list[ToolGroup]


@method("tools.effective", Scope.READ)
async def effective(
    gateway: Gateway, connection: Connection, params: EffectiveParams
) -> EffectiveTools:
    tools = chat_tools(connection.takes_ui_commands) if Scope.WRITE in connection.scopes else []
    if gateway.settings().text_only:
        tools = [tool for tool in tools if tool.name != SCREENSHOT.name]
    entries = [_entry(tool, raw_description=tool.description) for tool in tools]
    return EffectiveTools(
        profile="full", groups=[ToolGroup(id="core", label="Chat", tools=entries)]
    )


class ToolInfo(Payload):
    name: str
    description: str
    input_schema: Json


class ToolList(Payload):
    tools: list[ToolInfo]


@method("tools.schemas", Scope.READ)
async def schemas(gateway: Gateway, _: Connection, params: Params) -> ToolList:
    return ToolList(
        tools=[
            ToolInfo(name=tool.name, description=tool.description, input_schema=tool.schema)
            for tool in offered_tools(gateway.settings())
        ]
    )


class InvokeParams(Params):
    name: Key
    args: dict[str, Any] = Field(default={})
    session_key: Key | None = None
    progress_key: Key | None = None


class ImageContent(Payload):
    type: Literal["image"] = "image"
    data: str
    mime_type: str


class InvokeOutput(Payload):
    content: list[TextContent | ImageContent]


class InvokeFailure(Payload):
    code: str
    message: str


class InvokeResult(Payload):
    ok: bool
    tool_name: str
    output: Omittable[InvokeOutput] = None
    error: Omittable[InvokeFailure] = None


@method("tools.invoke", Scope.WRITE)
async def invoke_tool(
    gateway: Gateway, connection: Connection, params: InvokeParams
) -> InvokeResult:
    gateway.access.require_chat(connection.actor, params.session_key, Right.USE)
    caller = Caller(
        gateway,
        connection.as_requester(),
        params.session_key,
        f"rpc:{connection.id}",
        program=None if connection.takes_ui_commands else connection.id,
    )

    async def tell(step: Progress) -> None:
        if key := params.progress_key:
            stepped = ToolStepped(progress_key=key, summary=step.message, failed=step.failed)
            gateway.connections.publish(stepped, [connection.id])

    try:
        reply = await invoke(caller, params.name, params.args, tell)
    except ToolError as error:
        failure = InvokeFailure(code=error.code, message=error.message)
        return InvokeResult(ok=False, tool_name=params.name, error=failure)
    output = InvokeOutput(content=[TextContent(text=reply.text)])
    if reply.image:
        data = base64.b64encode(reply.image).decode()
        output.content.append(ImageContent(data=data, mime_type="image/png"))
    return InvokeResult(ok=True, tool_name=params.name, output=output)


class CancelParams(Params):
    request_id: Key


@method("request.cancel", Scope.READ)
async def cancel(gateway: Gateway, connection: Connection, params: CancelParams) -> Ok:
    connection.cancel(params.request_id)
    return Ok()


def _entry(tool: AnyTool, **more: Any) -> ToolEntry:
    return ToolEntry(id=tool.name, label=tool.name, description=tool.description, **more)
