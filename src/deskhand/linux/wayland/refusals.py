"""What a Wayland session does not let us do, and the words for it."""

from collections.abc import Awaitable, Callable
from typing import Literal

from deskhand.backend.keys import Chord
from deskhand.backend.types import App, Direction, Typing, Window
from deskhand.errors import Code, ToolError
from deskhand.linux.new_windows import HOW_TO_ALLOW, PRIVATE_DESKTOP
from deskhand.text import brief, quote
from deskhand.tree.geometry import Point

NEW_WINDOW_CAUTION = "Under Wayland a new window may lie over the person's."
UNLISTED = (
    "Left out: Wayland apps that were started without accessibility. If one is missing, ask the "
    "person to run `deskhand doctor --desktop host`."
)
WITHOUT_TREE = (
    "Use computer_use_screenshot, then perform with x and y. A native Wayland window refuses "
    "that, and its refusal says how to restart its app."
)


def way_out(restart_command: str | None) -> str:
    if not restart_command:
        return f"For this, {PRIVATE_DESKTOP}."
    return (
        f"Ask the person to save, quit the app fully and run {quote(restart_command)}, after which "
        f"it takes all input. Or {PRIVATE_DESKTOP}."
    )


def no_launch(app: App, urls: list[str]) -> ToolError:
    what, ask = ("The page", "it") if urls else (brief(app.name), "it, with accessibility on")
    what = "The file" if urls and urls[0].startswith("file:") else what
    return ToolError(
        Code.NOT_DELIVERED,
        f"{what} was not opened: under Wayland a new window takes the person's keyboard focus.",
        f"Ask the person to open {ask}, or {PRIVATE_DESKTOP}. {HOW_TO_ALLOW}",
    )


def no_capture(window: Window, advice: str) -> ToolError:
    return ToolError(
        Code.CAPTURE_FAILED,
        f"Wayland gives no other program the pixels of window {window.stable_id}.",
        f"Use read_screen_ax. {advice}",
    )


class NoHands:
    """Wayland gives keys and the pointer only to the native window that the person is in."""

    has_clipboard = False

    def __init__(self, window: Window, advice: Callable[[], str]) -> None:
        self._window = window
        self._advice = advice

    async def click(
        self,
        point: Point,
        button: Literal["left", "right"] = "left",
        count: int = 1,
        modifiers: tuple[str, ...] = (),
    ) -> None:
        is_plain = (button, count, modifiers) == ("left", 1, ())
        raise self._refusal("pointer", "no action stands in for this click" if is_plain else "")

    async def pause_after_click(self, point: Point) -> None:
        """There has been none."""

    async def hover(self, point: Point) -> None:
        raise self._refusal("pointer or wheel", 'query and scope "all" read what is out of view')

    async def drag(self, start: Point, end: Point, modifiers: tuple[str, ...] = ()) -> None:
        raise self._refusal("pointer")

    async def hold(self, point: Point, meanwhile: Callable[[], Awaitable[object]]) -> None:
        raise self._refusal("pointer")

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.hover(point)

    async def clear(self, length: int) -> None:
        raise self._refusal("keys", "this field takes text in no other way")

    async def caret_to_end(self, multiline: bool) -> None:
        raise self._refusal("keys")

    async def type(self, text: str, typing: Typing | None = None) -> None:
        raise self._refusal("keys")

    async def press(self, chord: Chord) -> None:
        raise self._refusal("keys", "a button or a menu path may do the same")

    async def paste(self, text: str) -> bool:
        return False

    async def copy(self) -> str | None:
        return None

    def restore_clipboard(self) -> None:
        """The person's is never borrowed."""

    def _refusal(self, device: str, remark: str = "") -> ToolError:
        return ToolError(
            Code.NOT_DELIVERED,
            f"Window {self._window.stable_id} is a native Wayland one and gets no {device}, so "
            f"nothing was sent{remark and f' ({remark})'}.",
            self._advice(),
        )
