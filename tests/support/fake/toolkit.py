"""What the fake backend's apps are made of: widgets, one to a line, that take clicks and keys."""

import itertools
import time
from dataclasses import dataclass, field

from deskhand.backend.keys import Chord
from deskhand.backend.types import Alert
from deskhand.tree.cells import Cell
from deskhand.tree.geometry import Rect

LINE = 20
ROWS_A_NOTCH = 3
_POPUP_HOLDERS = ("menu", "combobox")
_numbers = itertools.count(1000)


@dataclass(eq=False)
class Widget:
    role: str
    name: str = ""
    value: str | None = None
    states: set = field(default_factory=set)
    children: list = field(default_factory=list)
    hint: str = ""
    on_click: object = None
    accepts: object = None
    """Turns a new text into what the field keeps of it."""

    rows_in_view: int | None = None
    """With this, its children scroll."""

    first_row: int = 0
    cells: dict = field(default_factory=dict)
    address: str | None = None
    unread: str = ""
    details: str | None = None
    selected_span: tuple[int, int] | None = None
    key: int = field(default_factory=lambda: next(_numbers))

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def set_text(self, text):
        self.value = self.accepts(text) if self.accepts else text


class FakeWindow:
    """`window["Name"]` is a widget. `events` is all that the window has taken, in order."""

    def __init__(self, title, *widgets, has_tree=True, takes_whole_texts=True):
        self.title = title
        self.root = Widget("window", children=list(widgets))
        self.has_tree = has_tree
        self.takes_whole_texts = takes_whole_texts
        self.takes_pastes = True
        self.number = next(_numbers)
        self.bounds = Rect(100, 50, 600, 800)
        self.backend = self.app = self.pid = self.owner = self.on_close = None
        self.modal = self.minimised = self.is_loading = False
        self.icon = ""
        """What it draws that its tree does not tell."""

        self.focused = None
        self.popups = []
        """The open menus or the open combo box, outermost first."""

        self.is_all_selected = False
        self.cursor, self.cell_edit = Cell(0, 0), None
        self.shortcuts = {}
        self.events = []
        self.alerts = []

    def __getitem__(self, name):
        (found,) = (each for each in self.root.walk() if each.name == name)
        return found

    def had(self, kind):
        return [what for its_kind, what in self.events if its_kind == kind]

    def add(self, widget, at=None):
        self.root.children.insert(len(self.root.children) if at is None else at, widget)
        return widget

    def flash(self, widget):
        """Announces an alert, which need not stay in the window."""
        self.alerts.append(Alert(widget.key, widget.name, time.monotonic(), self.title))
        return widget

    def remove(self, widget):
        self.ancestors(widget)[0].children.remove(widget)

    def open(self, window, modal=False):
        """Another window of the same process. A modal one is this one's dialog."""
        window.owner, window.modal = (self.number if modal else None), modal
        return self.backend.show(window, self.app, self.pid)

    def close(self):
        self.backend.open_windows.remove(self)

    def ancestors(self, widget, holder=None):
        """Nearest first. None if the widget has gone."""
        holder = holder or self.root
        if widget is holder:
            return []
        for child in holder.children:
            if (chain := self.ancestors(widget, child)) is not None:
                return [*chain, holder]
        return None

    def is_closed_popup(self, widget):
        return widget.role in _POPUP_HOLDERS and widget not in self.popups

    def shown_children(self, widget):
        if self.is_closed_popup(widget):
            return []
        return widget.children[widget.first_row :][: widget.rows_in_view]

    def layout(self):
        """Where each widget in view is. A holder has a line of its own, above its children."""
        places = {}

        def place(widget, top):
            bottom = top + LINE
            for child in self.shown_children(widget):
                bottom = place(child, bottom)
            height = bottom - top if widget.rows_in_view else LINE
            places[widget] = Rect(self.bounds.x, top, self.bounds.width, height)
            return bottom

        place(self.root, self.bounds.y)
        return places | {self.root: self.bounds}

    def at(self, point):
        return next((each for each, box in self.layout().items() if box.holds(point)), self.root)

    def is_behind_menu(self, widget):
        is_inside = {widget, *(self.ancestors(widget) or ())} & set(self.popups)
        return bool(self.popups) and not is_inside and widget.role not in _POPUP_HOLDERS

    def focus(self, widget):
        if widget is not self.focused:
            self.focused, self.is_all_selected = widget, "multiline" not in widget.states

    def click(self, widget):
        if self.is_behind_menu(widget):
            self.popups = []  # As in real toolkits, such a click only closes the menu.
        elif widget.role in _POPUP_HOLDERS:
            holders = [each for each in self.popups if each in self.ancestors(widget)]
            self.popups = holders if widget in self.popups else [*holders, widget]
        elif "editable" in widget.states or widget.role == "sheet":
            self.focused, self.is_all_selected = widget, False
        elif widget is not self.root:
            self.activate(widget)

    def activate(self, widget):
        if "disabled" in widget.states:
            return
        holder, self.popups = self.ancestors(widget)[0], []
        self.events.append(("pressed", widget.name))
        if widget.role == "checkbox":
            widget.states ^= {"checked"}
        elif holder.role == "combobox":
            holder.set_text(widget.name)
        elif "selectable" in widget.states:
            for sibling in holder.children:
                sibling.states.discard("selected")
            widget.states.add("selected")
        if widget.on_click:
            widget.on_click()

    def scroll(self, widget, rows):
        areas = (each for each in (widget, *self.ancestors(widget)) if each.rows_in_view)
        if area := next(areas, None):
            last = max(len(area.children) - area.rows_in_view, 0)
            area.first_row = min(max(area.first_row + rows, 0), last)

    def press(self, chord):
        self.events.append(("key", str(chord)))
        widget = self.focused
        if command := self.shortcuts.get(str(chord)):
            command()
        elif chord == Chord("escape"):
            self.popups = self.popups[:-1]
        elif widget and widget.role == "sheet":
            self._press_in_sheet(widget, chord)
        elif chord == Chord("tab"):
            fields = [each for each in self.layout() if "editable" in each.states]
            if fields:
                self.focus(fields[(fields.index(widget) + 1) % len(fields) if widget else 0])
        elif widget and "editable" in widget.states:
            self._press_in_field(widget, chord)

    def paste(self, text):
        widget = self.focused
        if can := bool(self.takes_pastes and widget and "editable" in widget.states):
            self.events.append(("pasted", text))
            widget.set_text(("" if self.is_all_selected else widget.value) + text)
            self.is_all_selected = False
        return can

    def selected_text(self):
        return self.focused.value if self.focused and self.is_all_selected else None

    def _press_in_field(self, widget, chord):
        kept = "" if self.is_all_selected else widget.value
        if chord.key == "backspace":
            widget.set_text(kept[:-1])
        elif chord.key == "enter" and "multiline" in widget.states:
            widget.set_text(kept + "\n")
        elif chord == Chord("home", ("shift",)):
            self.is_all_selected = True
            return
        elif len(chord.key) == 1 and not chord.modifiers:
            widget.set_text(kept + chord.key)
        else:
            return
        self.is_all_selected = False

    def _press_in_sheet(self, sheet, chord):
        if len(chord.key) == 1:
            self.cell_edit = (self.cell_edit or "") + chord.key
        elif "readonly" in sheet.states:
            self.cell_edit = None
        elif chord.key == "delete":
            sheet.cells.pop(self.cursor, None)
        elif chord.key in ("enter", "tab"):
            if self.cell_edit:
                sheet.cells[self.cursor] = self.cell_edit
            row, column = self.cursor
            self.cursor = Cell(row + 1, column) if chord.key == "enter" else Cell(row, column + 1)
            self.cell_edit = None


def entry(name, value="", *states, role="entry", **options):
    return Widget(role, name, value, {"editable", *states}, **options)


def button(name, on_click=None, *states, role="button", **options):
    return Widget(role, name, states=set(states), on_click=on_click, **options)


def combo_box(name, *options, **more):
    choices = [Widget("option", each) for each in options]
    return Widget("combobox", name, options[0], children=choices, **more)


def menu(name, *items):
    items = [Widget("menuitem", each) if isinstance(each, str) else each for each in items]
    return Widget("menu", name, children=items)


def table(name, texts, rows_in_view=10):
    rows = [Widget("row", text, states={"selectable"}) for text in texts]
    return Widget("table", name, children=rows, rows_in_view=rows_in_view)
