"""The one way from a tool to an app or a window.

It refuses what is blocked or not approved, and masks passwords in all the text that comes back.
That is done here, and not only as a reply leaves, because element IDs, searches and cut texts
would each give a password away. Only what compares or carries text gets it unmasked.
"""

from collections.abc import Hashable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace

from deskhand.backend.protocols import Backend, Controls, Elements, Hands
from deskhand.backend.types import Alert, App, Handle, Picture, ReadScope, Selectable, Window
from deskhand.config.settings import Rules
from deskhand.desktop.policy.blocklist import CONTROL_UI_MARK, approval_id, is_approved, is_blocked
from deskhand.desktop.policy.masking import Password
from deskhand.desktop.policy.passwords import Masker, Passwords
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.text import brief
from deskhand.tree.cells import Block, Cell
from deskhand.tree.node import Node

# So that no password is cut in two at the edge of a piece of text.
_MARGIN = 1000


class Guard:
    def __init__(
        self,
        backend: Backend,
        rules: Rules,
        passwords: Passwords,
        passed: set[Password] | None = None,
    ) -> None:
        """With `passed`, text is left as it is, and the passwords in it are noted there."""
        self.passed = passed
        self._backend = backend
        self._rules = rules
        self._passwords = passwords

    def masking(self) -> "Guard":
        return Guard(self._backend, self._rules, self._passwords)

    def windows(self) -> list[Window]:
        """Front to back."""
        return [self.shown(window) for window in self._backend.windows()]

    def window(self, number: int) -> Window | None:
        found = (self.shown(each) for each in self._backend.windows() if each.number == number)
        return next(found, None)

    def shown(self, window: Window) -> Window:
        """With only as much of its title as this call may know."""
        if self._is_blocked(window):
            return replace(window, title="", blocked=True)
        title = self._passwords.in_window(window, self.passed).text(window.title)
        return window if title == window.title else replace(window, title=title)

    def check(self, window: Window) -> None:
        """Raises BLOCKED_APP."""
        if is_blocked(window.app, self._rules):
            raise _refusal(brief(window.app.name))
        if self._is_blocked(window):
            raise _control_ui_refusal(window)

    def admit(self, window: Window) -> None:
        """For a window that a call picks. Raises BLOCKED_APP or AppNotAllowed."""
        self.check(window)
        # A file dialog that another process draws counts as the app that opened it.
        owner = self.window(window.owner) if window.dialog and window.owner else None
        self._check_approved((owner or window).app)

    def admits(self, window: Window) -> bool:
        with suppress(ToolError):
            self.admit(window)
            return True
        return False

    def apps(self) -> list[App]:
        return [app for app in self._backend.apps() if not is_blocked(app, self._rules)]

    def find_app(self, name: str) -> App:
        try:
            return self._admitted(self._backend.find_app(name))
        except ToolError as error:
            unknown = App(name, name, frozenset({name.casefold()}))
            if error.code is Code.APP_NOT_FOUND and is_blocked(unknown, self._rules):
                raise _refusal(brief(name)) from None
            raise

    def browser(self) -> App:
        return self._admitted(self._backend.browser(self._rules.browser))

    async def launch(self, app: App, urls: list[str], new_window: bool = False) -> Window:
        window = await self._backend.launch(self._admitted(app), urls, new_window)
        self._passwords.note_input(window, None)
        return self.shown(window)

    async def close(self, window: Window) -> bool:
        self.admit(window)
        return await self._backend.close_window(window)

    async def tree(self, window: Window, details: bool = False) -> "GuardedTree":
        """Raises NoTree."""
        self.check(window)
        elements = await self._backend.elements(window)
        elements.with_details = details
        return GuardedTree(window, elements, self._passwords, self.passed)

    def hands(self, window: Window) -> AbstractAsyncContextManager[Hands]:
        self.check(window)
        return self._backend.hands(window)

    async def capture(self, window: Window) -> Picture:
        self.check(window)
        return await self._backend.capture(window)

    def _is_blocked(self, window: Window) -> bool:
        is_control_ui = CONTROL_UI_MARK in window.title
        return window.blocked or is_control_ui or is_blocked(window.app, self._rules)

    def _admitted(self, app: App) -> App:
        if is_blocked(app, self._rules):
            raise _refusal(brief(app.name))
        self._check_approved(app)
        return app

    def _check_approved(self, app: App) -> None:
        if not is_approved(app, self._rules):
            name = f"{app.name} (the agent's own profile)" if app.is_agents_browser else app.name
            raise AppNotAllowed(approval_id(app), name)


class GuardedTree:
    """The reading half of `Elements`, with passwords masked."""

    def __init__(
        self, window: Window, elements: Elements, passwords: Passwords, passed: set[Password] | None
    ) -> None:
        self.controls: Controls = elements
        self._window = window
        self._elements = elements
        self._passwords = passwords
        self._passed = passed

    def unmasked(self) -> "GuardedTree":
        """For comparing, never for showing. Password fields stay empty."""
        return GuardedTree(self._window, self._elements, self._passwords, set())

    def masked(self, text: str, place: Hashable) -> str:
        return self._masker.text(text, place)

    @property
    def _masker(self) -> Masker:
        return self._passwords.in_window(self._window, self._passed)

    def _mask(self, root: Node) -> None:
        self._passwords.hide_fields(root)
        self._masker.tree(root)

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        if not (node := await self._elements.read(scope, root)):
            return None
        # A browser's title follows its page late, and not at all for a frame.
        if any(each.role == "document" and CONTROL_UI_MARK in each.name for each in node.walk()):
            raise _control_ui_refusal(self._window)
        self._mask(node)
        return node

    async def read_text(self, handle: Handle, length: int) -> str:
        """From its start."""
        return self._masker.text(await self._elements.read_text(handle, 0, length), "text")

    async def read_piece(self, handle: Handle, piece: range, total: int) -> str:
        """With some of what follows it. Every character keeps its offset."""
        start, end = max(piece.start - _MARGIN, 0), min(piece.stop + _MARGIN, total)
        text = await self._elements.read_text(handle, start, end)
        return self._masker.blank(text, "text")[piece.start - start :]

    async def selectable(self, node: Node, phrase: str) -> Selectable | None:
        found = await self._elements.selectable(node, phrase)
        return found and found._replace(text=self._masker.blank(found.text, "text"))

    async def read_rows(self, table: Node, rows: range, columns: range | None) -> list[Node]:
        found = await self._elements.read_rows(table.handle, rows, columns)
        self._mask(Node(table.key, "group", children=found))
        return found

    async def find_sheet(self, shown: Node, block: Block) -> Node:
        self._mask(sheet := await self._elements.find_sheet(shown, block))
        return sheet

    async def read_cell(self, sheet: Handle, cell: Cell) -> Node | None:
        if node := await self._elements.read_cell(sheet, cell):
            self._mask(node)
        return node

    async def page_address(self, root: Node) -> str | None:
        address = await self._elements.page_address(root)
        return address and self._masker.text(address, "address")

    async def frame_address(self, node: Node) -> str | None:
        """Unmasked, for judging its origin."""
        return await self._elements.frame_address(node.handle)

    async def link_addresses(self, links: list[Node]) -> list[str]:
        """Unmasked, for comparing."""
        return await self._elements.link_addresses(links)

    async def alerts(self) -> list[Alert]:
        return [
            each._replace(text=self._masker.text(each.text, each.key), page_title="")
            for each in await self._elements.alerts()
            if CONTROL_UI_MARK not in each.page_title
        ]

    async def tooltip(self, node: Node) -> str:
        return self._masker.text(await self._elements.tooltip(node), node.key, is_label=True)


def _control_ui_refusal(window: Window) -> ToolError:
    return _refusal(f"Window {window.stable_id} shows Deskhand's own Control UI, which")


def _refusal(subject: str) -> ToolError:
    return ToolError(
        Code.BLOCKED_APP,
        f"{subject} is blocked: it cannot be opened, read or controlled.",
        "Do not look for a way around. Stop, and report this to the person.",
    )
