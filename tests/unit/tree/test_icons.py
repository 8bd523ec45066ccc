import pytest

from deskhand.tree import icons
from deskhand.tree.node import Node


@pytest.mark.parametrize("classes", ["fa-solid fa-check fa-lg", "text-success fas fa-fw fa-check"])
def test_a_cells_icon_is_told_by_its_shape_and_not_its_style(classes):
    assert icons.in_words({"class": classes}) == "(icon fa-check)"


def test_a_button_is_not_named_after_a_fonts_weight():
    icons.name(button := Node(1, "button"), [{"class": "fa-regular fa-trash"}])
    assert button.name == "fa-trash"
