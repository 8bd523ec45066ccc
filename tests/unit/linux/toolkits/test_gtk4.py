"""GTK 4.18, from what it answered on Debian 13. CI has only 4.8 to run."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

from deskhand.backend.types import ReadScope
from deskhand.linux.atspi.bounds import Place
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.prefetch import Prefetch
from deskhand.linux.atspi.reader import Reader
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.gtk4 import Gtk4
from deskhand.tree.geometry import Rect
from deskhand.tree.naming import name_nodes

WINDOW = Rect(0, 0, 800, 600)
SHOWN = State.VISIBLE | State.SHOWING | State.SENSITIVE | State.FOCUSABLE


class App:
    name, toolkit, bulk_cache_size, last_read = ":1.1", Gtk4(), 0, (None, {})

    def __init__(self):
        self.objects = {calls.CACHE_PATH: {}}

    def add(self, role, name, extents, *children, more=()):
        path = f"/{len(self.objects)}"
        self.objects[path] = {
            calls.ROLE: role,
            calls.NAME: name,
            calls.STATE: [SHOWN, 0],
            calls.EXTENTS: (0, 0, *extents[2:]),
            calls.WINDOW_EXTENTS: extents,
            calls.CHILD_COUNT: len(children),
            calls.CHILDREN: children,
            **dict(more),
        }
        return self.name, path

    async def ask_each(self, requests):
        return [self.objects[path].get(call) for path, call in requests]

    async def resolve(self, answer):
        return answer and Ref(self, answer[1])

    def read(self, *children, popups=()):
        frame = Ref(self, self.add(Role.WINDOW, "", WINDOW, *children)[1])
        with closing(Prefetch(frame, None)) as prefetch:
            reader = Reader(ReadScope.VIEW, popups, prefetch)
            root = asyncio.run(reader.read(frame, Place(None, WINDOW)))
        name_nodes(root)
        return SimpleNamespace(**{node.name: node for node in root.walk() if node.name})


def test_controls_are_placed_in_their_window_with_the_padding_around_them():
    app = App()
    tick = app.add(Role.CHECK_BOX, "tick", (300, 200, 26, 26))
    inner = app.add(Role.PANEL, "", (300, 200, 44, 44), tick)
    rows = [app.add(Role.LIST_ITEM, f"row{n}", (0, 300 + 52 * n, 652, 44)) for n in range(2)]
    plain = app.add(Role.BUTTON, "plain", (500, 10, 34, 34))

    found = app.read(
        app.add(Role.PANEL, "", (300, 200, 62, 62), inner),
        app.add(Role.LIST, "", (0, 300, 700, 300), *rows),
        plain,
    )

    assert found.tick.bounds == Rect(318, 218, 26, 26)
    assert found.row1.bounds == Rect(24, 369, 652, 44)
    assert found.plain.bounds == Rect(500, 10, 34, 34)


def test_menu_items_and_drop_downs_say_what_they_show():
    app = App()
    label = app.add(0, "", (0, 0, 1, 1), more={calls.text(0, -1): "Open"})
    relations = {calls.RELATIONS: [(calls.LABELLED_BY, [label])]}
    item = app.add(Role.MENU_ITEM, "", (400, 110, 260, 32), more=relations)
    choice = app.add(Role.LABEL, "Red", (44, 182, 26, 24))
    button = app.add(Role.TOGGLE, "Colour", (44, 182, 68, 34), choice)

    found = app.read(
        app.add(Role.COMBO_BOX, "Colour", (44, 182, 68, 34), button),
        app.add(Role.MENU, "", (400, 110, 260, 32), item),
        popups=[Rect(400, 110, 260, 32)],
    )

    assert found.Open.role == "menuitem"
    assert found.Colour.value == "Red"


def test_a_plain_popover_is_known_by_its_size():
    app = App()
    rename = app.add(Role.BUTTON, "Rename", (210, 160, 80, 34))
    found = app.read(
        app.add(Role.PANEL, "", (200, 100, 300, 120), rename), popups=[Rect(200, 100, 300, 124)]
    )
    assert found.Rename.handle.in_popup
