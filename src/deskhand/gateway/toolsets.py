"""Which tools the Gateway offers to whom, and how a call from outside a turn is run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deskhand.agent.outcome import OnProgress
from deskhand.agent.toolbox import TASK
from deskhand.gateway.caller import Caller
from deskhand.gateway.tools.environment import ENVIRONMENT
from deskhand.gateway.tools.portal import PORTAL
from deskhand.gateway.tools.screen import SCREEN
from deskhand.gateway.tools.workspace import WORKSPACE_TOOLS
from deskhand.reply import Reply
from deskhand.tools.declaration import Tool


def chat_tools(has_screen: bool) -> list[Tool[Any, Any]]:
    return [TASK, *([SCREEN] if has_screen else []), ENVIRONMENT, PORTAL, *WORKSPACE_TOOLS]


async def invoke(
    caller: Caller,
    name: str,
    arguments: Mapping[str, object],
    on_progress: OnProgress | None = None,
) -> Reply:
    caller.require()
    if name == SCREEN.name:
        return await SCREEN.run(caller, SCREEN.parse(arguments))
    async with caller.toolbox() as toolbox:
        return await replace(toolbox, on_progress=on_progress).call(name, arguments)
