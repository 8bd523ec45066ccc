from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node
from deskhand.tree.outline import outline
from deskhand.tree.selectors import Description, find_exactly, spots_in


def test_only_an_apps_own_date_editor_is_found_as_a_spin_box():
    editor, field = Node(1, "date", "Due"), Node(2, "date", "Due")
    root = Node(0, "window", children=[editor, Node(3, "document", "Page", children=[field])])
    name_nodes(root)
    found = find_exactly(Description("spinbox", "Due"), spots_in(root, outline(root)), {})
    assert [spot.node for spot in found] == [editor]
