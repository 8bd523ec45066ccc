"""The commands that arrange a Control UI."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from deskhand.gateway.protocol.frames import Key, Omittable, Params

Dock = Literal["bottom", "right"]


class _Command(Params):
    model_config = ConfigDict(extra="forbid")


class SplitCommand(_Command):
    kind: Literal["split"]
    direction: Literal["right", "down"]
    session_key: Key


class PaneCommand(_Command):
    kind: Literal["close-pane", "focus", "navigate"]
    session_key: Key


class SidebarCommand(_Command):
    kind: Literal["sidebar"]
    visible: bool


class PanelCommand(_Command):
    kind: Literal["panel"]
    panel: Literal["terminal", "browser", "desktop", "portal"]
    open: bool
    dock: Omittable[Dock] = None
    environment_id: Omittable[Key] = None
    portal_id: Omittable[Key] = None
    terminal_session_id: Omittable[Key] = None


Command = Annotated[
    SplitCommand | PaneCommand | SidebarCommand | PanelCommand, Field(discriminator="kind")
]
