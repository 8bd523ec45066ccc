"""The `portal` tool. Its replies hold no token, because everyone who reads the chat sees them."""

from typing import Literal

from pydantic import Field

from deskhand.errors import Code, ToolError
from deskhand.gateway.portals.portal import Portal
from deskhand.gateway.tools.caller import Caller
from deskhand.reply import Reply
from deskhand.text import quote
from deskhand.tools.declaration import Arguments, Tool


class PortalArguments(Arguments):
    action: Literal["open", "list", "close"]
    port: int | None = Field(default=None, ge=1, le=65535, description="For open.")
    title: str | None = Field(default=None, max_length=512)
    path: str | None = Field(default=None, pattern="^/", max_length=2048)
    environment_id: str | None = Field(
        default=None, alias="environmentId", description="Default: the attached one."
    )
    portal_id: str | None = Field(default=None, alias="portalId", description="For close.")


async def _portal(caller: Caller, arguments: PortalArguments) -> Reply:
    caller.require()
    portals = caller.gateway.portals
    match arguments.action:
        case "list":
            environment = caller.reach(arguments.environment_id)
            lines = "\n".join(
                _line(p) for p in portals.by_id.values() if p.environment is environment
            )
            return Reply(lines or "No portal is open.", summary="Listed the portals")
        case "open" if arguments.port:
            environment = caller.reach(arguments.environment_id)
            portal = await portals.open(
                environment, arguments.port, arguments.title, arguments.path
            )
            return Reply(_line(portal), summary=f"Opened a portal to port {portal.port}")
        case "close" if arguments.portal_id:
            for actor in caller.actors:
                portal = portals.get(actor, arguments.portal_id)
                caller.reach(portal.environment.id)
            portals.close(arguments.portal_id)
            return Reply("Closed. Its app keeps running.", summary="Closed a portal")
    needed = "port" if arguments.action == "open" else "portalId"
    raise ToolError(Code.INVALID_ARGUMENT, f"{arguments.action} needs {needed}.")


def _line(portal: Portal) -> str:
    place = f"port {portal.port} of {portal.environment.id}"
    return f"portalId {portal.id}: {quote(portal.title)}, {place}"


PORTAL = Tool(
    "portal",
    "Let people use a web server that listens on localhost in an environment. Start it with "
    "workspace_bash in the background, open its port, then show the portalId with screen. It can "
    "be opened before the server listens.",
    PortalArguments,
    _portal,
)
