"""What a platform provides. Every coordinate here is a screen pixel."""

from collections.abc import Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from pathlib import Path
from typing import Literal, Protocol

from deskhand.backend.keys import Chord
from deskhand.backend.looks import Noise
from deskhand.backend.types import (
    Alert,
    App,
    CellsFilled,
    Direction,
    Handle,
    Picture,
    ReadScope,
    Selectable,
    SentRequest,
    Typing,
    Window,
)
from deskhand.tree.cells import Block, Cell
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node

LookUntil = Callable[[Callable[[Node], bool], float], Awaitable[bool]]
"""Reads the window until one of its elements passes the test, for at most so many seconds."""


class Hands(Protocol):
    """Input to one window. No method leaves a key or a button down, even when cancelled."""

    @property
    def has_clipboard(self) -> bool:
        """Of the desktop's own, not the person's. Without one, `paste` and `copy` do nothing."""

    async def click(
        self,
        point: Point,
        button: Literal["left", "right"] = "left",
        count: int = 1,
        modifiers: tuple[str, ...] = (),
    ) -> None: ...

    async def pause_after_click(self, point: Point) -> None:
        """Waits until a click here no longer makes a double click with the last one."""

    async def hover(self, point: Point) -> None: ...

    async def drag(self, start: Point, end: Point, modifiers: tuple[str, ...] = ()) -> None: ...

    async def hold(self, point: Point, meanwhile: Callable[[], Awaitable[object]]) -> None:
        """Keeps the left button down there while `meanwhile` runs."""

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None: ...

    async def clear(self, length: int) -> None:
        """Makes what is typed next replace the focused field's text, which is this long."""

    async def caret_to_end(self, multiline: bool) -> None:
        """Of the focused field, with nothing selected."""

    async def type(self, text: str, typing: Typing | None = None) -> None:
        """With `typing`: from where that has got to, until the end or until it says to pause."""

    async def press(self, chord: Chord) -> None: ...

    async def paste(self, text: str) -> bool:
        """False if the app did not ask for the text."""

    async def copy(self) -> str | None:
        """The selected text. None if the app copied none."""

    def restore_clipboard(self) -> None:
        """To what it held before `paste` or `copy`, as also happens when the hands are put down.

        An app may ask for a text more than once, so call it only when the paste has shown.
        """


class Controls(Protocol):
    """Acts on one window's tree, and gives out none of its text.

    A method that returns False did nothing: use the hands instead.
    """

    actions_only: bool
    """The hands refuse everything, and no popup can be opened."""

    lags_until: float
    """By `time.monotonic`: until then, toolbars may not have followed what the last read found."""

    def why_empty(self) -> str: ...

    async def sheet_size(self, sheet: Handle, within: Block | None = None) -> Block | None:
        """The cells that may hold something."""

    async def rows_at_once(self, sheet: Handle, block: Block) -> int:
        """How many of its first rows one `read_rows` should take."""

    async def cell_in_view(self, sheet: Handle, cell: Cell) -> Node | None:
        """With its bounds, and without its text."""

    async def select_cells(
        self, sheet: Node, block: Block, hands: Hands, look_until: LookUntil
    ) -> None:
        """And gives the sheet the keyboard. Raises NOT_DELIVERED."""

    async def fill_cells(
        self, sheet: Handle, block: Block, rows: list[list[str]]
    ) -> CellsFilled | None:
        """`rows` has the block's shape, or is one text for all its cells. None: use the hands."""

    async def type_in_cells(self, text: str) -> CellsFilled | None:
        """From the active cell on, with nothing completed or corrected. None: use the hands."""

    async def is_loading(self, root: Node) -> bool: ...

    def aims_itself(self, node: Node) -> bool:
        """Whether `press` and `set_text` see to it that it is in view, uncovered and focused."""

    async def focus(self, node: Node) -> bool: ...

    async def check_press(self, node: Node) -> None:
        """Raises NOT_DELIVERED for a command that would use the person's clipboard."""

    async def press(self, node: Node, can_point: bool) -> bool:
        """Clicks it without the pointer, where that is the surer way."""

    async def point_in(self, node: Node) -> Point | None:
        """For one that has no bounds, where finding them takes work. It may move the caret."""

    async def is_at(self, node: Node, point: Point) -> bool:
        """Whether a click at this point would land on the node."""

    async def set_text(self, node: Node, text: str) -> bool: ...

    async def insert_text(self, node: Node, text: str) -> bool:
        """At the caret, in place of what is selected."""

    async def set_number(self, node: Node, number: float) -> bool: ...

    async def choose(self, option: Node) -> bool:
        """Picks an option without opening its popup."""

    async def move_to(self, item: Handle, other: Handle) -> bool:
        """Gives it the other's place in their order, as a drag would."""

    async def upload(self, node: Node, paths: list[Path]) -> bool:
        """Gives the files to a file input, or to the chooser that the node opens, unseen."""

    async def scroll(self, area: Node, direction: Direction, views: float) -> float | None:
        """By just so many views of what it scrolls in. How far it went, or None: use the wheel."""

    async def scroll_into_view(self, handle: Handle, edge: str | None = None) -> bool: ...

    def lineage(self, handle: Handle) -> tuple[list[Hashable], int | None]:
        """Its ancestors' keys, nearest first, and the table row that it is in."""

    def is_behind_menu(self, node: Node) -> bool:
        """Whether an open menu would take a click that is meant for this node."""


class Elements(Controls, Protocol):
    """One window's tree. Its text is as the app gives it, passwords included."""

    with_details: bool
    """Reads must give `Node.details`. Without it they give them only where that is cheap."""

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        """The window with its popups, or one subtree. None if that has gone."""

    async def read_text(self, handle: Handle, start: int, end: int) -> str: ...

    async def selectable(self, node: Node, phrase: str) -> Selectable | None:
        """None if it has no text. What cannot hold the phrase may be left out."""

    async def read_rows(self, table: Handle, rows: range, columns: range | None) -> list[Node]:
        """`columns` is for spreadsheets, which leave their empty rows out."""

    async def find_sheet(self, shown: Node, block: Block) -> Node:
        """The block's, with a note that bears on it and no rows. It has bounds if it shows."""

    async def read_cell(self, sheet: Handle, cell: Cell) -> Node | None:
        """Its formula is the hint, cut short if something is unread. Its notes are children."""

    async def page_address(self, root: Node) -> str | None:
        """None if the window shows no web page."""

    async def frame_address(self, handle: Handle) -> str | None:
        """Of the innermost page or frame that holds it, as it is now. None outside pages."""

    async def tooltip(self, node: Node) -> str: ...

    async def link_addresses(self, links: list[Node]) -> list[str]:
        """Where each of these links leads, as a whole address. Empty where that is not known."""

    async def alerts(self) -> list[Alert]:
        """Those that its pages showed lately, oldest first, even if they have gone again.

        It is asked after every call, so it must be quick. Watching may start at the first time.
        """


class Activity(Protocol):
    """When apps are busy. It shows nothing of a window and sends no input, so it needs no guard."""

    is_persons: bool
    """Whether this is the person's own desktop, where the active window is the one they are in."""

    caution_on_new_window: str
    """For the reply, where a window that an action opens can disturb the person."""

    left_out_of_listing: str
    """Which windows cannot be known, if any."""

    advice_without_tree: str
    """What works in a window that has no tree."""

    def focus_losses(self) -> int:
        """How often a window of the agent's has kept the person's focus, or got keys of theirs."""

    def follows_input(self, window: Window) -> bool:
        """Whether a new window of another app is one that the agent's input brought up."""

    def failures_explained(self) -> AbstractContextManager[None]:
        """Within it, an app that hangs or ends raises ToolError."""

    async def refresh_windows(self) -> None:
        """Brings `windows` up to date, as settling and waiting for activity also do."""

    async def check_responding(self, window: Window) -> None:
        """Raises NOT_RESPONDING."""

    def activity(self, window: Window) -> int:
        """A count that rises whenever the window's app may have changed something."""

    async def wait_for_activity(self, window: Window, since: int, seconds: float) -> bool: ...

    async def settle(self, window: Window) -> bool:
        """Waits until the app has taken all input and gone quiet. False if it stays busy."""

    def settles_surely(self, window: Window) -> bool:
        """Whether the app itself tells when it has, so that one read after `settle` will do."""

    def patience(self, window: Window) -> float:
        """Seconds after which this app's silence means that nothing is going to change."""

    def typing_lag(self, window: Window) -> float:
        """Seconds after new text for which a click here may still act on the old."""

    def debounce_left(self, window: Window) -> float:
        """Seconds until its page's timers have passed on new text, as of the last read."""

    def requests_since(self, window: Window, moment: float) -> list[SentRequest]:
        """Those of its page, where they can be seen. No beacons, and no polling."""

    def is_hidden(self, window: Window) -> bool:
        """For one that is no longer listed: whether its app has only put it away for now."""

    def fingerprint(self, window: Window) -> int | None:
        """Differs when the window's pixels do."""

    def keep_looks(self, window: Window) -> None:
        """Sets its pixels aside, in place of those kept before. This takes next to no time."""

    async def looks_different(self, window: Window, noise: Noise) -> bool:
        """From when they were kept. False if that cannot be told."""


class Backend(Activity, Protocol):
    """One desktop's apps and windows. Tools reach these methods only through the guard."""

    def windows(self) -> list[Window]:
        """Front to back."""

    def apps(self) -> list[App]:
        """Those that a person would find in the menu, and that open a window."""

    def find_app(self, name: str) -> App:
        """Raises APP_NOT_FOUND."""

    def browser(self, preference: str) -> App: ...

    async def launch(self, app: App, urls: list[str], new_window: bool = False) -> Window:
        """Returns once the app's real window is there, or a running browser has taken the URLs.

        That opens them in the window that last had the keyboard, unless `new_window` is set.
        Another app that is running is then asked for a window, which may come later or never.
        """

    async def close_window(self, window: Window) -> bool:
        """Asks as its close button would, and the app may refuse. False if it was not asked."""

    async def elements(self, window: Window) -> Elements:
        """Raises NoTree."""

    def hands(self, window: Window) -> AbstractAsyncContextManager[Hands]: ...

    async def capture(self, window: Window) -> Picture: ...
