"""Running text with links in it, from a backend's inline nodes to lines and descriptions."""

import itertools

import pytest

from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node
from deskhand.tree.outline import outline
from deskhand.tree.render import render
from deskhand.tree.search import Search
from deskhand.tree.selectors import Description, find_alike, find_exactly, spots_in
from deskhand.tree.sentences import sentence_of

KEYS = itertools.count()
SEE = ("See ", ("link", "the terms"), " before ", "you pay", ".")


def node(role, name="", children=()):
    return Node(next(KEYS), role, name, children=list(children))


def holding(role, *parts):
    inline = [node("text", part) if isinstance(part, str) else node(*part) for part in parts]
    return node(role, children=sentence_of(inline))


def read(*children):
    root = node("window", children=children)
    name_nodes(root)
    return root, outline(root)


def shown(*children):
    return [render(line) for line in read(*children)[1]]


@pytest.mark.parametrize(
    ("parts", "lines"),
    [
        ((" Do ", "not", ("image",), " pay "), ['text "Do not pay"']),
        (SEE, ['text "See the terms before you pay."', '  link "the terms"']),
        ((" ", ("link", "Home"), " "), ['link "Home"']),
        ((("link", "Up"), " ", ("link", "Down")), ['link "Up"', 'link "Down"']),
        (("Now ", ("deleted", "9"), " 7"), ['text "Now"', 'deleted "9"', 'text "7"']),
        (("Name: ", ("entry",), " or so"), ['entry "Name"', 'text "or so"']),
        (
            (("checkbox", "I accept the terms"), " I accept ", ("link", "the terms")),
            ['checkbox "I accept the terms"', 'link "the terms"'],
        ),
    ],
)
def test_inline_nodes_read_as_a_person_reads_them(parts, lines):
    assert shown(holding("group", *parts)) == lines


def test_a_bare_picture_stays_in_a_control_with_no_words():
    assert [child.role for child in holding("button", " ", ("image",)).children] == ["image"]


def test_an_item_or_a_row_says_its_sentence_once():
    link = '  link "the terms"'
    assert shown(holding("item", *SEE)) == ['item "See the terms before you pay."', link]
    row = node("row", children=[holding("cell", "7"), holding("cell", *SEE)])
    assert shown(row) == ['row "7 | See the terms before you pay."', link]


def test_a_link_on_its_own_keeps_its_place_in_an_item_or_a_row():
    item = node("item", children=[node("link", "Title"), node("text", "Story")])
    assert shown(item) == ['item "Title Story"', '  link "Title"']
    assert len(find_exactly(Description("item", "Story"), spots_in(*read(item)), {})) == 1
    row = node("row", children=[holding("cell", ("link", "Ann")), holding("cell", "7")])
    assert shown(row) == ['row "Ann | 7"', '  link "Ann"']


def test_a_query_finds_a_phrase_across_a_link():
    _, lines = read(holding("group", *SEE), *(holding("group", "Other") for _ in range(9)))
    found = Search("terms before").filter(lines)
    assert [line.node.role for line in found] == ["text", "link"]


def test_a_heading_that_a_browser_spaced_out_is_said_once_and_found():
    heading = holding("heading", ("link", "Ann"), ", author")
    heading.name = "Ann , author"
    assert shown(heading) == ['heading "Ann , author"', '  link "Ann"']
    assert Search("Ann, author").matches(heading)


def test_a_routine_finds_a_sentence_and_its_links_by_one_run():
    edit = ("link", "edit")
    sentence = holding("group", "Total: 5 ", edit, " Tax: 1 ", edit)
    spots = spots_in(*read(sentence, holding("item", *SEE)))
    assert find_alike(Description("text", "Total: ${sum}"), spots, {}) == [{"sum": "5"}]
    assert find_alike(Description("text", "* 5 edit Tax: ${tax} edit"), spots, {}) == [{"tax": "1"}]
    assert find_exactly(Description("link", "edit", after="Tax: 1"), spots, {}) == [spots[2]]
    assert find_exactly(Description("item", "See before you pay."), spots, {}) == [spots[3]]
    assert find_exactly(Description("link", "the terms", row="See"), spots, {}) == [spots[4]]
