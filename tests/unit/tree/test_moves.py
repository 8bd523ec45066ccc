"""What a diff says of order and of lists."""

from deskhand.tree.diff import diff
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node
from deskhand.tree.outline import outline
from deskhand.tree.render import render


def lines(*children):
    root = Node("window", "window", children=list(children))
    name_nodes(root)
    return outline(root)


def told(before, after):
    return [e if isinstance(e, str) else render(e) for e in diff(before, after).account()]


def texts(names, version=0):
    return [
        Node((version, i, name) if version else name, "text", name) for i, name in enumerate(names)
    ]


def listbox(name, options):
    return Node(name, "listbox", name, children=[Node(each, "option", each) for each in options])


def test_a_move_is_a_change_and_says_where_to():
    before, after = lines(*texts("abcd")), lines(*texts("acdb"))
    assert told(before, after) == ['~ text "b" (moved to after text "d")']
    assert not diff(before, after).is_only_focus
    assert told(before, lines(*texts("dabc"))) == ['~ text "d" (moved to the start)']


def test_it_is_the_card_that_moved_and_not_the_heading():
    def board(is_done):
        card = Node(("card", is_done), "text", "Card")
        heading = Node("done", "heading", "Done")
        return lines(*([heading, card] if is_done else [card, heading]))

    assert told(board(False), board(True)) == ['~ text "Card" (moved to after heading "Done")']


def test_a_move_to_the_next_list_is_told_though_the_order_stays():
    def lists(left, right):
        items = ([Node(e, "item", e) for e in names] for names in (left, right))
        return lines(*(Node(i, "list", "LR"[i], children=e) for i, e in enumerate(items)))

    assert '~ item "b" (moved to the start of list "R")' in told(lists("ab", ""), lists("a", "b"))


def test_lines_that_were_drawn_anew_did_not_move():
    assert not diff(lines(*texts("axbx", 1)), lines(*texts("axbx", 2)))
    assert not diff(lines(*texts("axbx", 1)), lines(*texts("bx", 2))).moved


def test_a_sorted_list_is_read_anew():
    assert diff(lines(*texts("aebfcgdhiz")), lines(*texts("abcdefghiz"))).moved
    assert diff(lines(*texts("abcdefghij")), lines(*texts("badcfehgji"))).is_most_of_the_window


def test_added_options_name_their_list_once():
    before = lines(listbox("Free", "a"), listbox("Chosen", "x"))
    after = lines(listbox("Free", "a"), listbox("Chosen", "xyz"))
    assert told(before, after) == ['+ option "y" (in listbox "Chosen")', '+ option "z"']


def test_a_line_that_moved_and_changed_is_told_once():
    after = texts("acdb")
    after[-1].note = "hidden"
    assert told(lines(*texts("abcd")), lines(*after)) == [
        '~ text "b" (hidden; moved to after text "d")'
    ]


def test_a_text_that_only_got_an_id_has_not_changed():
    before, after = (lines(Node("title", "heading", "Reopened")) for _ in range(2))
    after[0].element_id = "Reopened"
    assert told(before, after) == told(after, before) == []
