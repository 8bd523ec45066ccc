"""The texts of an office document, among IDs, routines and passwords."""

from support.fake.toolkit import Widget

from deskhand.tree.ids import ElementIds
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node
from deskhand.tree.outline import outline
from deskhand.tree.selectors import Description, find_alike, spots_in


def read(ids, text, hint=""):
    paragraph = Node("p", "paragraph", text, states={"editable", "prose"}, hint=hint)
    name_nodes(root := Node("w", "window", children=[paragraph]))
    ids.assign(1, root, lines := outline(root))
    return root, lines


def test_a_paragraph_keeps_its_id_only_through_the_readers_own_edit():
    ids = ElementIds()
    first = read(ids, "Dear Sam")[1][0].element_id
    ids.being_edited = {"p"}
    assert read(ids, "Dear Kim")[1][0].element_id == first
    ids.being_edited = set()
    assert read(ids, "Someone else wrote this")[1][0].element_id != first


def test_a_routine_finds_a_paragraph_as_the_text_that_it_is_without_the_link():
    spots = spots_in(*read(ElementIds(), "Total: 12", hint="1. Total: 12"))
    assert find_alike(Description("text", "Total: ${sum}"), spots, {}) == [{"sum": "12"}]
    assert find_alike(Description("text", "1. Total: 12"), spots, {}) == [{}]


def test_formatting_gives_no_piece_of_a_password_away(form, desktop, ids):
    desktop.do("fill", ids("Password"), text="hunter2-xyzzy")
    states = {"editable", "prose"}
    form.add(Widget("paragraph", "It is hunter2-xyzzy", states=states, details='"xyzzy" bold'))
    form.add(
        Widget("entry", "Letter", "hunter2-xyzzy", states={"editable"}, details='"xyzzy" bold')
    )
    assert "xyzzy" not in desktop.read(details=True)
