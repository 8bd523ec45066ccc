"""Windows and popups as a window system describes them, under X11 and Wayland alike."""

from dataclasses import dataclass

from deskhand.tree.geometry import Rect


@dataclass(frozen=True)
class TopLevel:
    """A window whose app has yet to be identified."""

    number: int
    pid: int
    title: str
    app_names: tuple[str, ...]
    """What its app calls itself, best first: window classes, or its name on the bus."""

    bounds: Rect
    owner: int | None = None
    dialog: bool = False
    modal: bool = False
    chooses_files: bool = False
    minimised: bool = False
    elsewhere: bool = False
    """On another workspace."""


@dataclass(frozen=True)
class Popup:
    number: int
    bounds: Rect
    tooltip: bool
    menu: bool
