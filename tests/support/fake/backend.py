"""A desktop in memory. Its apps react at once, so it has no patience.

tests/contract holds it to the same behaviour as the real backends.
"""

import asyncio
import io
import itertools
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace

from PIL import Image

from deskhand.backend.keys import Chord
from deskhand.backend.types import (
    App,
    Direction,
    NoTree,
    Picture,
    ReadScope,
    Selectable,
    Typing,
    Window,
)
from deskhand.errors import Code, ToolError
from deskhand.tree.cells import Block, Cell, column_name
from deskhand.tree.node import PRESSABLE, Extent, Node
from support.fake import apps
from support.fake.toolkit import ROWS_A_NOTCH

_SHORT_TEXT = 2000
_SHEET_IN_VIEW = Block(range(20), range(8))
_KEYS = {"\n": "enter", "\t": "tab"}


class _Hung(Exception):
    """As on a real platform, only `failures_explained` makes a ToolError of it."""


class _Gone(Exception):
    """Likewise."""


class FakeBackend:
    is_persons = False
    caution_on_new_window = ""
    left_out_of_listing = ""
    advice_without_tree = "Use computer_use_screenshot, then perform with x and y."

    def __init__(self, actions_only=False):
        self.actions_only = actions_only
        self.has_clipboard = True
        self.losses = 0
        self.installed = dict(apps.APPS)
        self.open_windows = []
        """Front to back."""

        self.hidden_windows = []
        self.hung = set()
        """The IDs of the processes that answer nothing."""

        self.later = []
        """What apps do by themselves. The next one happens whenever Deskhand waits for them."""

        self.single_windowed = set()
        self._pids = itertools.count(100)
        self._last_state, self._changes = None, 0
        self._icons = {}

    def start(self, name):
        """As the person would, behind Deskhand's back."""
        return self.show(self.installed[name](), self.find_app(name), next(self._pids))

    def show(self, window, app, pid):
        window.backend, window.app, window.pid = self, app, pid
        self.open_windows.insert(0, window)
        return window

    def reach(self, window):
        """The FakeWindow, if it is there and answers."""
        found = next((each for each in self.open_windows if each.number == window.number), None)
        if not found:
            raise _Gone
        if found.pid in self.hung:
            raise _Hung
        return found

    def windows(self):
        return [
            Window(
                each.number,
                each.pid,
                each.title,
                each.app,
                each.bounds,
                owner=each.owner,
                active=each is self.open_windows[0],
                minimised=each.minimised,
                dialog=each.modal,
                modal=each.modal,
            )
            for each in self.open_windows
        ]

    def focus_losses(self):
        return self.losses

    def follows_input(self, window):
        return window.active

    def apps(self):
        return [self.find_app(name) for name in self.installed]

    def find_app(self, name):
        if (key := name.casefold()) not in self.installed:
            raise ToolError(Code.APP_NOT_FOUND, f'No app is called "{name}".')
        return App(key, key.capitalize(), frozenset({key}), is_agents_browser=key == "browser")

    def browser(self, preference):
        return self.find_app(preference or "browser")

    async def launch(self, app, urls, new_window=False):
        if self.actions_only:
            raise ToolError(Code.NOT_DELIVERED, f"{app.name} was not opened.", "Ask the person.")
        is_reused = (urls and not new_window) or app.bundle_id in self.single_windowed
        running = next((each for each in self.open_windows if is_reused and each.app == app), None)
        window = running or self.start(app.bundle_id)
        for url in urls:
            apps.visit(window, url)
        return next(each for each in self.windows() if each.number == window.number)

    async def close_window(self, window):
        found = self.reach(window)
        (found.on_close or found.close)()
        return True

    async def elements(self, window):
        if not self.reach(window).has_tree:
            raise NoTree("its toolkit has no accessibility support")
        return FakeElements(self, window)

    @asynccontextmanager
    async def hands(self, window):
        if not self.actions_only:
            raised = self.reach(window)
            raised.minimised = False
            self.open_windows.sort(key=lambda each: each is not raised)
        yield FakeHands(self, window)

    async def capture(self, window):
        size, png = self.reach(window).bounds[2:], io.BytesIO()
        Image.new("L", size, self.fingerprint(window) % 256).save(png, "PNG")
        return Picture(png.getvalue(), *size)

    @contextmanager
    def failures_explained(self):
        try:
            yield
        except _Hung:
            raise ToolError(Code.NOT_RESPONDING, "The app does not answer.", "Wait.") from None
        except _Gone:
            raise ToolError(Code.WINDOW_NOT_FOUND, "The window closed during the call.") from None

    async def refresh_windows(self):
        """They are never out of date."""

    async def check_responding(self, window):
        if window.pid in self.hung:
            raise _Hung

    def activity(self, window):
        """It counts the different states in which it has seen the desktop."""
        state = [(each.number, each.title, _looks(each)) for each in self.open_windows]
        if state != self._last_state:
            self._last_state, self._changes = state, self._changes + 1
        return self._changes

    async def wait_for_activity(self, window, since, seconds):
        if self.later:
            self.later.pop(0)()
        if self.activity(window) == since:
            await asyncio.sleep(seconds)
        return self.activity(window) != since

    async def settle(self, window):
        await self.check_responding(window)
        return True

    def settles_surely(self, window):
        return False

    def patience(self, window):
        return 0

    def debounce_left(self, window):
        return 0

    def requests_since(self, window, moment):
        return []

    def typing_lag(self, window):
        return 0

    def is_hidden(self, window):
        return any(each.number == window.number for each in self.hidden_windows)

    def keep_looks(self, window):
        self._icons = {each.number: each.icon for each in self.open_windows}

    async def looks_different(self, window, noise):
        return self.reach(window).icon != self._icons[window.number]

    def fingerprint(self, window):
        found = (each for each in self.open_windows if each.number == window.number)
        return next((hash(_looks(each)) for each in found), None)


def _looks(window):
    widgets = tuple(
        (each.name, each.value, frozenset(each.states), frozenset(each.cells.items()))
        for each in window.layout()
    )
    return widgets, window.focused, 0 if window.has_tree else len(window.events)


class FakeHands:
    def __init__(self, backend, window):
        self.has_clipboard = backend.has_clipboard and not backend.actions_only
        self._backend = backend
        self._target = window

    def _window(self):
        if self._backend.actions_only:
            raise ToolError(Code.NOT_DELIVERED, "This window gets no keys and no pointer.")
        return self._backend.reach(self._target)

    def _point_at(self, gesture, point):
        window = self._window()
        inside = point.x - window.bounds.x, point.y - window.bounds.y
        window.events.append((gesture, window.at(point).name or inside))
        return window

    async def click(self, point, button="left", count=1, modifiers=()):
        gesture = "right-click" if button == "right" else "double-click" if count == 2 else "click"
        window = self._point_at("+".join((*modifiers, gesture)), point)
        for _ in range(count if button == "left" else 0):
            window.click(window.at(point))

    async def pause_after_click(self, point):
        """Two clicks never run together here."""

    async def hover(self, point):
        self._point_at("hover", point)

    async def drag(self, start, end, modifiers=()):
        self._point_at("+".join((*modifiers, "drag")), start)
        self._point_at("drop", end)

    async def hold(self, point, meanwhile):
        self._point_at("hold", point)
        await meanwhile()

    async def wheel(self, point, direction, notches):
        window = self._point_at("wheel", point)
        sign = {Direction.DOWN: 1, Direction.UP: -1}.get(direction, 0)
        window.scroll(window.at(point), sign * notches * ROWS_A_NOTCH)

    async def clear(self, length):
        self._window().is_all_selected = True

    async def caret_to_end(self, multiline):
        self._window().is_all_selected = False

    async def type(self, text, typing=None):
        typing = typing or Typing()
        for character in text[typing.sent :]:
            self._window().press(Chord(_KEYS.get(character, character)))
            typing.sent += 1
            if typing.should_pause():
                return

    async def press(self, chord):
        self._window().press(chord)

    async def paste(self, text):
        return self.has_clipboard and self._window().paste(text)

    async def copy(self):
        return self._window().selected_text() if self.has_clipboard else None

    def restore_clipboard(self):
        """It holds nothing here."""


class FakeElements:
    """A node's handle is its widget."""

    def __init__(self, backend, window):
        self.actions_only = backend.actions_only
        self.lags_until = 0
        self._backend = backend
        self._target = window

    @property
    def _window(self):
        return self._backend.reach(self._target)

    async def read(self, scope, root=None):
        window = self._window
        if root and window.ancestors(root) is None:
            return None
        return self._node(root or window.root, scope, window.layout())

    def _node(self, widget, scope, places, unopened=False):
        window, box = self._window, places.get(widget)
        node = Node(widget.key, widget.role, widget.name, widget.value, set(widget.states))
        node.hint, node.handle, node.bounds, node.top_left = (
            widget.hint,
            widget,
            box,
            box and box[:2],
        )
        node.unread, node.details = widget.unread, widget.details
        node.states |= {"focused"} if widget is window.focused else set()
        node.states |= {"expanded"} if widget in window.popups else set()
        node.states |= {"unopened"} if unopened else set()
        if widget.role in ("entry", "password"):
            _load_text(node, scope)
        is_closed = window.is_closed_popup(widget)
        if scope is ReadScope.VIEW:
            children = window.shown_children(widget)
        elif widget.role == "table" or (is_closed and scope is ReadScope.ALL):
            children = []
        else:
            children = widget.children
        node.children = [self._node(e, scope, places, unopened or is_closed) for e in children]
        if widget.rows_in_view and len(children) < len(widget.children):
            start, total = widget.first_row if children else 0, len(widget.children)
            end = start + len(children)
            node.hidden = {"above"} if start else set()
            node.hidden |= {"below"} if end < total else set()
            node.extent = Extent("rows", start, end, total) if widget.role == "table" else None
        if widget.role == "sheet" and scope is ReadScope.VIEW:
            node.children, node.note = (
                _rows(widget, *_SHEET_IN_VIEW[:2]),
                f"{_SHEET_IN_VIEW} in view",
            )
        return node

    async def read_text(self, handle, start, end):
        self._backend.reach(self._target)
        return handle.value[start:end]

    async def read_rows(self, table, rows, columns):
        if columns is not None:
            return _rows(table, rows, columns)
        return [self._node(table.children[row], ReadScope.ALL, {}) for row in rows]

    async def read_cell(self, sheet, cell):
        return Node((sheet.key, cell), "cell", str(cell), sheet.cells.get(cell, ""), handle=sheet)

    async def cell_in_view(self, sheet, cell):
        bounds = self._window.layout()[sheet]
        return Node((sheet.key, cell), "cell", str(cell), bounds=bounds, handle=sheet)

    async def find_sheet(self, shown, block):
        return replace(shown, children=[], note="")

    async def rows_at_once(self, sheet, block):
        return max(1500 // len(block.columns), 1)

    async def fill_cells(self, sheet, block, rows):
        return None

    async def type_in_cells(self, text):
        return None

    async def page_address(self, root):
        return next((each.handle.address for each in root.walk() if each.role == "document"), None)

    async def frame_address(self, handle):
        holders = self._window.ancestors(handle)
        return next((each.address for each in holders if each.role == "document"), None)

    async def tooltip(self, node):
        return node.handle.hint

    async def link_addresses(self, links):
        return [each.handle.address or "" for each in links]

    async def alerts(self):
        return list(self._window.alerts)

    def why_empty(self):
        return "its app draws everything itself"

    async def sheet_size(self, sheet, within=None):
        last = Cell(*map(max, zip(Cell(0, 0), *sheet.cells, strict=True)))
        return within or Block(range(last.row + 1), range(last.column + 1))

    async def select_cells(self, sheet, block, hands, look_until):
        await hands.press(Chord("f5"))
        window = self._window
        window.focus(next(each for each in window.root.walk() if each.role == "sheet"))
        window.cursor, window.cell_edit = block.first, None
        window.events.append(("selected", str(block)))
        await look_until(lambda node: node.role == "sheet" and "focused" in node.states, 0)

    async def is_loading(self, root):
        return self._window.is_loading

    async def focus(self, node):
        if can := not self.actions_only and "editable" in node.states:
            self._window.focus(node.handle)
        return can

    async def press(self, node, can_point):
        if can := self.actions_only and node.role in PRESSABLE:
            self._window.activate(node.handle)
        return can

    async def move_to(self, item, other):
        return False

    async def point_in(self, node):
        return None

    async def selectable(self, node, phrase):
        if not isinstance(node.handle.value, str):
            return None

        async def select(start, end):
            node.handle.selected_span = start, end
            return True

        return Selectable(node.handle.value, select)

    async def is_at(self, node, point):
        window = self._window
        hit = window.at(point)
        return node.handle in (hit, *window.ancestors(hit)) and "covered" not in node.states

    async def set_text(self, node, text):
        if can := self._window.takes_whole_texts:
            node.handle.set_text(text)
            self._window.is_all_selected = False
        return can

    async def insert_text(self, node, text):
        is_field = self.actions_only and "editable" in node.states
        return is_field and await self.set_text(node, node.handle.value + text)

    async def set_number(self, node, number):
        node.handle.set_text(f"{number:g}")
        return True

    async def choose(self, option):
        if self.actions_only:
            self._window.activate(option.handle)
        return self.actions_only

    async def check_press(self, node):
        pass

    def aims_itself(self, node):
        return False

    async def scroll(self, area, direction, views):
        return None

    async def upload(self, node, paths):
        if can := "takes files" in node.states:
            self._window.events.append(("uploaded", paths))
            node.handle.value = ", ".join(path.name for path in paths)
        return can

    async def scroll_into_view(self, handle, edge=None):
        return False

    def lineage(self, handle):
        chain = [handle, *self._window.ancestors(handle)]
        pairs = itertools.pairwise(chain)
        rows = (holder.children.index(each) for each, holder in pairs if holder.role == "table")
        return [each.key for each in chain[1:]], next(rows, None)

    def is_behind_menu(self, node):
        return self._window.is_behind_menu(node.handle)


def _load_text(node, scope):
    node.length = len(node.value)
    if node.role == "password":
        node.states.update(["filled"] if node.length else [])
    elif node.length > _SHORT_TEXT:
        node.value = node.value[:200] if scope is ReadScope.VIEW else ""
        node.extent = Extent("characters", 0, len(node.value), node.length)


def _rows(sheet, rows, columns):
    filled = {}
    for cell, text in sorted(sheet.cells.items()):
        if cell.row in rows and cell.column in columns:
            filled.setdefault(cell.row, {})[column_name(cell.column)] = text
    return [Node((sheet.key, row), "row", str(row + 1), cells=c) for row, c in filled.items()]
