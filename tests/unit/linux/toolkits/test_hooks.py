"""What each toolkit makes of its apps' names, places and states."""

import asyncio

import pytest

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import AS_REPORTED, Transform
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.chromium import Chromium
from deskhand.linux.toolkits.firefox import Firefox
from deskhand.linux.toolkits.gtk3 import Gtk3
from deskhand.linux.toolkits.gtk4 import Gtk4
from deskhand.linux.toolkits.libreoffice import LibreOffice
from deskhand.linux.toolkits.qt import Qt
from deskhand.tree.node import Node


class FakeAccessible:
    def __init__(self, answers, others=None):
        self._answers, self._others = answers, others

    async def ask(self, call):
        return self._answers[call]

    def at(self, path):
        return self._others[path]


@pytest.mark.parametrize(
    ("kind", "role", "raw", "clean"),
    [
        (Gtk4, Role.BUTTON, "GtkButton", ""),
        (Gtk4, Role.FILLER, "MathDisplay", ""),
        (Gtk4, Role.BUTTON, "YouTube", "YouTube"),
        (Gtk4, Role.TAB, "Tab", ""),
        (Gtk4, Role.BUTTON, "_Save Save", "Save"),
        (Gtk4, Role.LABEL, "Bora Bora", "Bora Bora"),
        (Gtk3, Role.BUTTON, "GtkButton", "GtkButton"),
        (Qt, Role.MENU_ITEM, "Undo\tCtrl+Z", "Undo"),
        (Qt, Role.LABEL, "a\tb", "a\tb"),
        (Chromium, Role.TAB, "News - High memory usage - 1.2 GB", "News"),
        (Chromium, Role.LINK, "News - Memory usage - 30 MB", "News - Memory usage - 30 MB"),
        (Firefox, Role.LINK, "Home\ufffc", "Home"),
    ],
)
def test_names_are_cleaned(kind, role, raw, clean):
    assert kind().clean_name(role, raw) == clean


def test_only_firefox_loses_its_padding():
    assert Firefox().clean_text("😀\ufeff!") == "😀!"
    assert Chromium().clean_text("😀\ufeff!") == "😀\ufeff!"


def test_inserted_text_is_counted_in_the_toolkits_units():
    assert (Qt().text_length("é😀"), Gtk3().text_length("é😀")) == (3, 6)


def test_gtk4_popovers_are_known_by_role_or_class():
    assert Gtk4().is_popover(Role.MENU, "")
    assert Gtk4().is_popover(Role.FILLER, "GtkPopoverMenu")
    assert not Gtk4().is_popover(Role.FILLER, "GtkBox")


def test_options_are_chosen_by_action_only_where_that_works():
    assert Chromium().chooses_by_action(Role.MENU_ITEM, in_page=True)
    assert Gtk3().chooses_by_action(Role.MENU_ITEM, in_page=False)
    assert not Firefox().chooses_by_action(Role.MENU_ITEM, in_page=True)
    assert not LibreOffice().chooses_by_action(Role.MENU_ITEM, in_page=False)


@pytest.mark.parametrize(("between", "role"), [(":", "date"), ("to", "group")])
def test_firefox_time_fields_are_known_by_their_parts(between, role):
    parts = [Node(1, "spinbox"), Node(2, "text", between), Node(3, "spinbox")]
    group = Node(0, "group", children=parts)
    Firefox().finish_page_node(group)
    assert group.role == role


def test_chromium_pages_are_not_scaled_like_its_controls():
    doubled = Transform(scale=2)

    def transform_of(role):
        node = FakeAccessible({calls.ROLE: role})
        return asyncio.run(Chromium().transform_for(node, None, doubled, (0, 0, 9, 9), ()))

    assert Chromium().may_change_transform(doubled)
    assert not Chromium().may_change_transform(AS_REPORTED)
    assert transform_of(Role.WEB_DOCUMENT) == AS_REPORTED
    assert transform_of(Role.BUTTON) == doubled


def test_libreoffice_shifts_its_own_widgets_and_not_gtks():
    holder, extents = FakeAccessible({calls.EXTENTS: (0, 25, 800, 600)}), (0, 0, 800, 600)

    def transform_of(role, inherited, in_window):
        node = FakeAccessible({calls.ROLE: role})
        return asyncio.run(
            LibreOffice().transform_for(node, holder, inherited, extents, [in_window])
        )

    shifted = Transform(0, 25, origin=(0, 0))
    assert transform_of(Role.ROOT_PANE, AS_REPORTED, extents) == shifted
    assert transform_of(Role.BUTTON, shifted, extents) == shifted
    assert transform_of(Role.BUTTON, shifted, (5, 5, 800, 600)) == AS_REPORTED

    # Version 25, in a window that starts at (0, 19).
    window, own, gtks = Transform(origin=(0, 19)), (0, 25, 800, 600), (0, -19, 800, 600)
    shifted = transform_of(Role.ROOT_PANE, window, own)
    assert shifted[:2] == (0, 25)
    assert transform_of(Role.BUTTON, shifted, own) == shifted
    assert transform_of(Role.BUTTON, shifted, gtks) == AS_REPORTED
    assert transform_of(Role.ROOT_PANE, window, gtks)[:2] == (0, 0)


def test_libreoffice_combo_boxes_are_found_beside_their_toggles():
    others = {
        "/toggle": FakeAccessible({calls.ROLE: Role.TOGGLE}),
        "/combo": FakeAccessible({calls.ROLE: Role.COMBO_BOX, calls.NAME: "Letter"}),
    }
    parent = FakeAccessible({calls.CHILDREN: [("", path) for path in others]}, others)
    node = Node(1, "toggle", states={"checked"})
    assert asyncio.run(LibreOffice().read_nameless_toggle(node, parent))
    assert (node.role, node.value, node.states) == ("combobox", "Letter", set())


def test_libreoffice_25_has_three_combo_boxes_for_one():
    office = LibreOffice()
    assert office.corrected(Role.COMBO_BOX, State.HORIZONTAL, iter(()))[0] == Role.FILLER
    assert office.corrected(Role.COMBO_BOX, State.FOCUSABLE, iter(()))[0] == Role.COMBO_BOX
    box = FakeAccessible({calls.ROLE: Role.COMBO_BOX, calls.NAME: "Format"})
    others = {"/entry": FakeAccessible({calls.ROLE: Role.TEXT}), "/hidden": box, "/drawn": box}
    parent = FakeAccessible({calls.CHILDREN: [("", path) for path in others]}, others)
    node = Node(1, "combobox", "Format")
    assert asyncio.run(office.read_drawn_combo_box(node, parent))
    assert (node.value, node.note) == ("", "value unseen until opened")
    alone = FakeAccessible({calls.CHILDREN: [("", "/drawn")]}, others)
    assert not asyncio.run(office.read_drawn_combo_box(node, alone))


def is_loading(toolkit, page_state, button, **attributes):
    page = None if page_state is None else FakeAccessible({calls.STATE: [page_state, 0]})
    buttons = [(button, FakeAccessible({calls.ATTRIBUTES: attributes}))]
    return asyncio.run(toolkit.is_loading(page, iter(buttons)))


@pytest.mark.parametrize(
    ("kind", "page_state", "button", "expected"),
    [
        (Firefox, State.BUSY, "reload-button", True),
        (Firefox, 0, "stop-button", True),
        (Firefox, 0, "reload-button", False),
        (Firefox, None, "reload-button", True),
        (Firefox, None, "close-button", False),
        (Gtk3, State.BUSY, "stop-button", False),
    ],
)
def test_a_browser_loads_while_its_page_or_toolbar_says_so(kind, page_state, button, expected):
    assert is_loading(kind(), page_state, "Stopp", id=button) == expected


@pytest.mark.parametrize(
    ("name", "tooltips", "expected"),
    [
        ("Reload", ["Stop loading this page", "Reload this page"], [True, False]),
        ("Neu laden", ["Diese Seite neu laden", "Laden dieser Seite anhalten"], [False, True]),
        ("Volver a cargar", ["Cargar página de nuevo"], [False]),
    ],
)
def test_chromium_loads_while_its_reload_button_offers_something_else(name, tooltips, expected):
    chromium, markup = Chromium(), {"class": "ReloadButton"}
    assert [is_loading(chromium, 0, name, description=e, **markup) for e in tooltips] == expected
