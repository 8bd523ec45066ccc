"""The `screen` tool. `chat/routing.py` says who gets its commands."""

from typing import Annotated, Literal

from pydantic import Field

from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.protocol.commands import Dock
from deskhand.gateway.protocol.events import UiCommand
from deskhand.gateway.protocol.frames import Json
from deskhand.gateway.tools.caller import Caller
from deskhand.reply import Reply
from deskhand.text import brief
from deskhand.tools.declaration import Arguments, Tool

Action = Literal[
    "split_right", "split_down", "close_pane", "focus", "navigate",
    "sidebar_show", "sidebar_hide", "terminal_show", "terminal_hide",
    "browser_show", "browser_hide", "desktop_show", "desktop_hide", "portal_show", "portal_hide",
]  # fmt: skip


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
    # OpenClaw's word for this chat, which models that know its `screen` send.
    named = None if arguments.session_key == "current" else arguments.session_key
    session_key = named or caller.session_key or ""
    command = command_for(arguments, session_key)
    gateway, asker = caller.gateway, caller.screen_target(arguments.user, scope_for(command))
    viewer = gateway.people.actor(asker.id, asker.scopes)
    gateway.access.require_chat(viewer, caller.session_key, Right.USE)
    gateway.access.require_chat(viewer, session_key, Right.SEE)
    if not gateway.sessions.find(session_key):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no chat with the key {brief(session_key)}, so no view was changed.",
            "Leave sessionKey out for this chat. Another's key ends its address, after #/chat/.",
        )
    if command.get("open") and "environmentId" in command:
        gateway.environments.reach(viewer, command["environmentId"], Right.SEE)
    if command.get("open") and "portalId" in command:
        gateway.portals.get(viewer, command["portalId"])
    event = UiCommand.model_validate({"command": command, "sessionKey": session_key})
    assert asker.target
    gateway.connections.publish(event, to=[asker.target])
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
