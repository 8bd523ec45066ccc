"""The `screen` tool, and the UI commands that it sends. `routing` says who gets them."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.protocol.frames import Json, Key, Params
from deskhand.gateway.tools.caller import Caller
from deskhand.reply import Reply
from deskhand.tools.declaration import Arguments, Tool

Dock = Literal["bottom", "right"]
Action = Literal[
    "split_right", "split_down", "close_pane", "focus", "navigate",
    "sidebar_show", "sidebar_hide", "terminal_show", "terminal_hide",
    "browser_show", "browser_hide", "desktop_show", "desktop_hide", "portal_show", "portal_hide",
]  # fmt: skip


class _Command(Params):
    model_config = ConfigDict(extra="forbid")


class _Split(_Command):
    kind: Literal["split"]
    direction: Literal["right", "down"]
    session_key: Key


class _Pane(_Command):
    kind: Literal["close-pane", "focus", "navigate"]
    session_key: Key


class _Sidebar(_Command):
    kind: Literal["sidebar"]
    visible: bool


class _Panel(_Command):
    kind: Literal["panel"]
    panel: Literal["terminal", "browser", "desktop", "portal"]
    open: bool
    dock: Dock | None = None
    environment_id: Key | None = None
    portal_id: Key | None = None
    terminal_session_id: Key | None = None


Command = Annotated[_Split | _Pane | _Sidebar | _Panel, Field(discriminator="kind")]


def scope_for(command: Json) -> Scope:
    """What the person would need to do the same by hand."""
    is_guarded = command.get("open") and command["panel"] in ("terminal", "desktop")
    return Scope.ADMIN if is_guarded else Scope.WRITE


Name = Annotated[str | None, Field(max_length=512)]


class ScreenArguments(Arguments):
    action: Action
    session_key: Name = Field(default=None, description="What to show. Default: this chat.")
    dock: Dock | None = Field(default=None, description="For the _show of a panel.")
    environment_id: Name = Field(default=None, alias="environmentId")
    portal_id: Name = Field(default=None, alias="portalId")
    user: Name = Field(
        default=None,
        description="The requester_profile.id of whoever asked. Needed if several people wrote.",
    )


def command_for(arguments: ScreenArguments, session_key: str) -> Json:
    """Inputs that the action does not take are left out."""
    match arguments.action.split("_"):
        case ["split", direction]:
            return {"kind": "split", "direction": direction, "sessionKey": session_key}
        case ["sidebar", verb]:
            return {"kind": "sidebar", "visible": verb == "show"}
        case [panel, "show" | "hide" as verb]:
            return _panel_command(arguments, panel, verb == "show")
        case words:
            return {"kind": "-".join(words), "sessionKey": session_key}


def _panel_command(arguments: ScreenArguments, panel: str, is_shown: bool) -> Json:
    if panel == "portal" and arguments.portal_id and arguments.environment_id:
        raise ToolError(Code.INVALID_ARGUMENT, "Give portalId or environmentId, not both.")
    is_beside_chat = panel in ("desktop", "portal")
    options = {
        "dock": is_shown and (arguments.dock or (is_beside_chat and "right")),
        "environmentId": is_beside_chat and arguments.environment_id,
        "portalId": panel == "portal" and arguments.portal_id,
    }
    given = {name: value for name, value in options.items() if value}
    return {"kind": "panel", "panel": panel, "open": is_shown, **given}


async def _screen(caller: Caller, arguments: ScreenArguments) -> Reply:
    session_key = arguments.session_key or caller.session_key or ""
    command = command_for(arguments, session_key)
    target = caller.screen_target(arguments.user, scope_for(command))
    if command.get("open") and "environmentId" in command:
        caller.gateway.environments.get(command["environmentId"])
    if command.get("open") and "portalId" in command:
        caller.gateway.portals.get(command["portalId"])
    payload = {"command": command, "sessionKey": session_key}
    caller.gateway.connections.publish("ui.command", payload, to=[target])
    return Reply('{"ok": true}', summary=_summary(arguments.action))


def _summary(action: Action) -> str:
    match action.split("_"):
        case [view, "show"]:
            return f"Showed the {view}"
        case [view, "hide"]:
            return f"Hid the {view}"
        case ["split", _]:
            return "Split the view"
    return "Closed a pane" if action == "close_pane" else "Went to a chat"


SCREEN = Tool(
    "screen",
    "Arrange the Control UI of the person who asked: chat panes, the sidebar, and the terminal, "
    "browser, desktop and portal panels. It only changes what they see, and reads nothing. "
    "desktop_show and portal_show with an environmentId can come before it is ready: the panel "
    "waits. Show a portal again with its portalId once it is open.",
    ScreenArguments,
    _screen,
)
