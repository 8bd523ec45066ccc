import pytest

from deskhand.tree.cells import parse_block


@pytest.mark.parametrize(
    ("address", "sheet", "cells"),
    [
        ("Prices.A1:C9", "Prices", "A1:C9"),
        ("$Prices.$C$9:$Prices.$A$1", "Prices", "A1:C9"),
        ("Prices!b2", "Prices", "B2"),
        ("'Bob''s Q1.x'.A1", "Bob's Q1.x", "A1"),
        ("Q1 2024.v2.A1:B2", "Q1 2024.v2", "A1:B2"),
        ("A1.B:C", "A1", "B1:C1048576"),
        ("3:3", "", "A3:XFD3"),
    ],
)
def test_an_address_may_name_its_sheet(address, sheet, cells):
    block = parse_block(address)
    assert (block.sheet, str(block._replace(sheet=""))) == (sheet, cells)
    assert parse_block(str(block)) == block


def test_a_range_lies_in_one_sheet():
    assert not any(map(parse_block, ("Prices.A1:Other.B2", "Prices.", ".A1", "Prices", "B", "3")))
