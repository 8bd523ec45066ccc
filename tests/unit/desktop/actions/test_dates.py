import pytest

from deskhand.desktop.actions.dates import parse, text_for, units_of, written_like
from deskhand.tree.node import Node

YEAR = 275760


def field(*layout):
    """A number is a part's upper limit, a tuple its value where it tells none, a text a mark."""

    def child(each):
        if isinstance(each, int):
            return Node(each, "spinbox", note=f"{int(each not in (11, 23, 59))} to {each}")
        if isinstance(each, tuple):
            return Node(each, "entry" if each == ("午前",) else "spinbox", value=each[0])
        return Node(each, "text", each)

    return Node("field", "date", children=list(map(child, layout)))


@pytest.mark.parametrize(
    ("layout", "text", "expected"),
    [
        ([12, "/", 31, "/", YEAR], "2026-01-31", "01 31 2026"),
        ([31, ".", 5, ".", 2027], "2026-01-31", "31 01 2026"),
        ([("24",), ".", ("MM",), ".", ("JJJJ",)], "2026-01-31", "31 01 2026"),
        ([YEAR, "/", 12, "/", 31, 23, ":", 59], "2026-01-31T00:05", "2026 01 31 00 05"),
        ([12, "/", 31, "/", YEAR, 12, ":", 59, 2], "2026-01-31 14:05", "01 31 2026 02 05 PM"),
        ([23, ":", 59, 31, "/", 12, "/", YEAR], "2026-01-31 14:05", "14 05 31 01 2026"),
        ([("午前",), ("--",), ":", ("--",)], "00:05", "AM 12 05"),
        ([2, 11, ":", 59], "12:05", "PM 00 05"),
        ([23, ".", 59, ".", 59], "1:05 pm", "13 05 00"),
        ([12, ":", 59, 2], "12:30", "12 30 PM"),
        ([23, ":", 59], "8:04\u202fpm", "20 04"),
        ([23, ":", 59, ":", 59], "12:00 AM", "00 00 00"),
        ([53, ",", YEAR], "2026-W07", "07 2026"),
        ([12, "/", 31, "/", YEAR], "10:30", None),
        ([12, ":", 59, 2], "2026-01-31", None),
        ([23, ":", 59], "10:30:15", None),
    ],
)
def test_a_moment_is_split_over_parts_that_have_no_names(layout, text, expected):
    node, moment = field(*layout), parse(text)
    parts = [each for each in node.children if each.role != "text"]
    units = units_of(node, moment)
    texts = units and " ".join(
        text_for(part, unit, moment, "half" in units)
        for part, unit in zip(parts, units, strict=True)
    )
    assert texts == expected


@pytest.mark.parametrize("text", ["24:00", "13:00 PM", "2026-02-30", "31.01.2026", "2025-W53"])
def test_what_is_no_iso_day_or_time_is_refused(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    ("shown", "text", "written"),
    [
        ("00H:00m:36s", "1:02:03", "01H:02m:03s"),
        ("12/25/20 3:04 am", "2027-03-04 00:30", "03/04/27 12:30 am"),
        ("25.12.2020", "2027-03-04", "04.03.2027"),
        ("2020年1月2日", "2027-03-04", "2027年3月4日"),
        ("January 2, 2020", "2027-03-04", "March 4, 2027"),
        ("2 Mär 2020", "2027-03-04", None),
        ("午後 3:04", "03:04", "午前 3:04"),
        ("3:04 μμ", "03:04", None),
        ("03:04", "01:02:03", None),
        ("25.12.2020", "12:30", None),
        ("25.12.2020 03:04", "2027-03-04", None),
        ("25.12.2020 03:04", "12:30", None),
        ("午前3:04", "15:30", "午後3:30"),
    ],
)
def test_a_moment_is_written_in_the_form_of_an_editors_text(shown, text, written):
    for day_first in (True, False):
        assert written_like(shown, parse(text), day_first) == written
