import pytest

from deskhand.desktop.actions.office.cells import rows_for
from deskhand.errors import ToolError
from deskhand.tree.cells import parse_block


def test_a_text_is_cut_to_the_shape_of_its_range():
    assert rows_for(parse_block("A1:B2"), "a\tb\nc\n") == [["a", "b"], ["c", ""]]
    assert rows_for(parse_block("A1:A3"), "a\nb\n") == [["a"], ["b"], [""]]
    assert rows_for(parse_block("A1:B9"), "=C1") == [["=C1"]]
    assert rows_for(parse_block("A1"), "two\nlines") == [["two\nlines"]]


@pytest.mark.parametrize(
    ("cells", "text", "fitting"),
    [
        ("B2", "a\tb", "B2:C2"),
        ("Prices.A1:B3", "a\tb\nc\td", "Prices.A1:B2"),
        ("A1:B2", "a,b\nc,d", "A1:A2"),
    ],
)
def test_a_text_of_another_shape_fills_nothing(cells, text, fitting):
    with pytest.raises(ToolError) as caught:
        rows_for(parse_block(cells), text)
    assert caught.value.advice.startswith(f"Fill {fitting},")
