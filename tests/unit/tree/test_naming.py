import pytest

from deskhand.tree.geometry import Rect
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node


@pytest.mark.parametrize("holder", ["group", "checkbox"])
def test_a_label_beside_a_field_goes_before_its_groups_title(holder):
    def row(number, label, field):
        field.bounds = Rect(100, 30 * number, 100, 20)
        return Node(label, "text", label, bounds=Rect(0, 30 * number, 90, 20)), field

    tied = Node(1, "combobox", label_key="box")
    named = Node(2, "entry", "Effects")
    own = Node(3, "entry", "Preset")
    alone = Node(4, "combobox", label_key="box", bounds=Rect(210, 60, 50, 20))
    rows = *row(0, "Gain:", tied), *row(1, "Ratio", named), *row(2, "Other", own), alone
    name_nodes(Node(0, "window", children=[Node("box", holder, "Effects", children=list(rows))]))
    assert [e.name for e in (tied, named, own, alone)] == ["Gain", "Ratio", "Preset", "Effects"]
