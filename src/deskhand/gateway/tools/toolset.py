"""Which tools the Gateway offers to whom, and how a call from outside a turn is run."""

from collections.abc import Mapping
from dataclasses import replace

from deskhand.agent.outcome import OnProgress
from deskhand.agent.toolbox import ROUTINE, TASK
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.environment import ENVIRONMENT
from deskhand.gateway.tools.portal import PORTAL
from deskhand.gateway.tools.screen import SCREEN
from deskhand.gateway.tools.workspace import WORKSPACE_TOOLS
from deskhand.reply import Reply
from deskhand.tools.declaration import AnyTool, Tool
from deskhand.tools.reads import APP_CONTEXT, ContextArguments


async def _look(caller: Caller, arguments: ContextArguments) -> Reply:
    return await invoke(caller, APP_CONTEXT.name, arguments.model_dump(by_alias=True))


_APP_CONTEXT = Tool(
    APP_CONTEXT.name, APP_CONTEXT.description, ContextArguments, _look, read_only=True
)


def chat_tools(has_screen: bool) -> list[AnyTool]:
    screen = [SCREEN] if has_screen else []
    return [TASK, ROUTINE, _APP_CONTEXT, *screen, ENVIRONMENT, PORTAL, *WORKSPACE_TOOLS]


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
