"""Which recognised texts the tree has told already."""

import pytest

from deskhand.desktop.read.ocr import is_told
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node

ROW = Node("row", "row", "1", cells={"A": "Oil filter", "B": "1,250.00", "C": "A long remark"})
SHEET = Node("sheet", "sheet", "Prices", children=[ROW], bounds=Rect(50, 100, 400, 300))
IN_SHEET, ABOVE, BESIDE = Rect(60, 110, 50, 14), Rect(60, 84, 50, 14), Rect(20, 110, 14, 14)


@pytest.mark.parametrize(
    ("text", "box", "told"),
    [
        ("Oil filter", IN_SHEET, True),
        ("0i1 filter 1.250.00", IN_SHEET, True),
        ("A lo...mark", IN_SHEET, True),
        ("1,260.00", IN_SHEET, False),
        ("Sales by month", IN_SHEET, False),
        ("Oil filter", Rect(600, 110, 50, 14), False),
        ("B", ABOVE, True),
        ("Warning", ABOVE, False),
        ("17", BESIDE, True),
        ("17", IN_SHEET, False),
    ],
)
def test_a_sheets_cells_and_headings_are_not_repeated(text, box, told):
    assert is_told(text, box, [SHEET, ROW]) == told
