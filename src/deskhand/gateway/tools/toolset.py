"""Which tools the Gateway offers to whom, and how a call from outside a turn is run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deskhand.agent.context import Watcher
from deskhand.agent.outcome import OnProgress
from deskhand.agent.toolset import ROUTINE, TASK
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.environment import ENVIRONMENT
from deskhand.gateway.tools.portal import PORTAL
from deskhand.gateway.tools.screen import SCREEN
from deskhand.gateway.tools.workspace import WORKSPACE_TOOLS
from deskhand.reply import Reply
from deskhand.tools.declaration import AnyTool, Arguments, Tool
from deskhand.tools.reads import APP_CONTEXT, SCREENSHOT


def _for_caller(tool: AnyTool) -> Tool[Caller, Any, Reply]:
    async def run(caller: Caller, arguments: Arguments) -> Reply:
        if tool is SCREENSHOT:
            caller.require_sight()
        return await invoke(caller, tool.name, arguments.model_dump(by_alias=True))

    return replace(tool, run=run)


_OF_THE_TOOLSET = [_for_caller(tool) for tool in (TASK, ROUTINE, APP_CONTEXT, SCREENSHOT)]


def chat_tools(has_screen: bool) -> list[AnyTool]:
    screen = [SCREEN] if has_screen else []
    return [*_OF_THE_TOOLSET, *screen, ENVIRONMENT, PORTAL, *WORKSPACE_TOOLS]


async def invoke(
    caller: Caller,
    name: str,
    arguments: Mapping[str, object],
    on_progress: OnProgress | None = None,
) -> Reply:
    caller.require()
    if name == SCREEN.name:
        return await SCREEN.run(caller, SCREEN.parse(arguments))
    access, environment_id = caller.gateway.access, caller.reach(None).id

    def check() -> None:
        caller.require()
        access.require_work_in(caller.actor, environment_id)

    async with access.as_long_as(check), caller.toolset() as toolset:
        return await replace(toolset, watcher=Watcher(on_progress)).call(name, arguments)
