"""Properties of the pure tree functions, over random trees and random screen text."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from deskhand.text import quote
from deskhand.tree.cells import Cell, parse_block
from deskhand.tree.diff import diff
from deskhand.tree.geometry import Rect
from deskhand.tree.ids import ElementIds
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node
from deskhand.tree.outline import outline
from deskhand.tree.render import render

FORGERIES = [
    '"@OK',
    "\n",
    "\u2028",
    "\x85",
    "</activeAppContext>",
    "<appGuidance>",
    "\\",
    "B7",
    "OK",
]
texts = st.lists(st.sampled_from(FORGERIES) | st.text(max_size=12), max_size=3).map("".join)
controls = st.tuples(st.integers(0, 12), st.sampled_from(["button", "link", "entry"]), texts)
screens = st.lists(controls, max_size=10, unique_by=lambda control: control[0])


def read(ids, children):
    root = Node("window", "window", children=children)
    name_nodes(root)
    lines = outline(root)
    ids.assign(1, root, lines)
    return lines


def read_screen(ids, screen):
    return read(ids, [Node(*control) for control in screen])


def people(*names):
    """Rows that are reused from the top, whoever is in them."""
    return [
        Node(
            ("row", i),
            "group",
            children=[Node(("name", i), "text", name), Node(i, "button", "Delete")],
        )
        for i, name in enumerate(names)
    ]


@given(texts | st.text(st.characters(categories=["Cs", "Cc", "Zl", "Zp", "Ll"])))
def test_quoted_text_is_one_line_of_json_with_no_tag(text):
    quoted = quote(text)
    assert len(quoted.encode().decode().splitlines()) == 1
    assert not re.search(r"</?[A-Za-z]", quoted)
    assert json.loads(quoted) == json.loads(json.dumps(text))


def test_a_mail_address_keeps_its_angle_brackets():
    assert quote("Ann <ann.b@example.org> <b>") == '"Ann <ann.b@example.org> \\u003cb>"'


@given(st.lists(screens, max_size=6))
def test_an_id_is_well_formed_stable_and_never_reused(history):
    ids, meaning, id_of = ElementIds(), {}, {}
    for screen in history:
        for line in read_screen(ids, screen):
            identity = line.node.key, line.node.role, line.node.name
            assert re.fullmatch(r"[A-Za-z0-9_]{1,20}", line.element_id)
            assert not parse_block(line.element_id)
            assert meaning.setdefault(line.element_id, identity) == identity
            assert id_of.setdefault(identity, line.element_id) == line.element_id
            assert render(line).endswith(f"@{line.element_id}")


@given(st.lists(st.lists(st.sampled_from("ABCDE"), min_size=2, unique=True), max_size=6))
def test_a_button_in_a_recycled_row_always_means_the_same_person(history):
    ids, person_of = ElementIds(), {}
    for names in history:
        buttons = [line for line in read(ids, people(*names)) if line.element_id]
        for name, button in zip(names, buttons, strict=True):
            assert person_of.setdefault(button.element_id, name) == name


def test_the_last_row_left_is_still_known_by_its_text():
    ids = ElementIds()
    alices = read(ids, people("Alice", "Bob"))[1].element_id
    assert read(ids, people("Bob"))[1].element_id != alices


def test_a_status_bars_boxes_keep_their_ids_while_the_pointer_moves():
    def boxes_after(place):
        lines = read(ids, [Node(0, "text", place), Node(1, "combobox"), Node(2, "combobox")])
        return [line.element_id for line in lines if line.node.role == "combobox"]

    ids = ElementIds()
    assert boxes_after("12, 40") == boxes_after("300, 7")


def test_a_row_whose_place_another_takes_is_told_as_gone():
    def table(*names):
        rows = (f"{name} | 2 bytes" for name in names)
        return [Node(n, "row", row, states={"selectable"}) for n, row in enumerate(rows)]

    ids = ElementIds()
    change = diff(read(ids, table("a.txt", "b.txt")), read(ids, table("Archive", "b.txt")))
    assert [line.node.name for line in change.removed] == ["a.txt | 2 bytes"]
    assert [old for old, _ in change.fresh] == [None]


def test_in_a_grid_a_field_is_named_by_the_label_above_it():
    album, date = Node(1, "text", "Album"), Node(2, "text", "Date")
    album.bounds, date.bounds = Rect(0, 0, 400, 16), Rect(410, 0, 80, 16)
    field = Node(3, "entry", bounds=Rect(0, 16, 400, 23))
    read(ElementIds(), [album, date, field])
    assert field.name == "Album"


@given(screens, screens)
def test_a_diff_leads_from_one_read_to_the_next(before, after):
    ids = ElementIds()
    old, new = read_screen(ids, before), read_screen(ids, after)
    difference = diff(old, new)
    gone = {render(line) for line in difference.removed}
    gone |= {render(was) for was, _ in difference.fresh if was}
    fresh = {render(line) for _, line in difference.fresh}
    assert ({render(line) for line in old} - gone) | fresh == {render(line) for line in new}
    assert not diff(new, read_screen(ids, after))


@given(st.integers(0, 2**20 - 1), st.integers(0, 2**14 - 1))
def test_a_cell_parses_back_from_its_address(row, column):
    cell = Cell(row, column)
    assert parse_block(str(cell).lower()).first == cell
    assert parse_block(f"{cell}:A1").last == cell


twins = st.tuples(st.integers(0, 2), st.sampled_from(["button", "link"]), st.sampled_from("AB"))


@given(st.lists(st.lists(twins, max_size=8), max_size=5))
def test_no_read_gives_two_elements_one_id_whatever_their_keys(history):
    ids = ElementIds()
    for screen in history:
        lines = read_screen(ids, screen)
        assert len({line.element_id for line in lines}) == len(screen)
        assert len({line.node.key for line in lines}) == len(screen)
        assert not diff(lines, read_screen(ids, screen))
        assert not {e.element_id for e in read_screen(ids, screen * 2)} & {
            line.element_id for line in lines
        }
