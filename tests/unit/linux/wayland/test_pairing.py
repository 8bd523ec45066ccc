import itertools

import pytest

from deskhand.linux.top_levels import TopLevel
from deskhand.linux.wayland.pairing import Pairing
from deskhand.tree.geometry import Rect

PROXY = 99


def window(number, title, pid=7):
    return TopLevel(number, pid, title, (), Rect(0, 0, 9, 9))


def titles(windows):
    return {each.number: each.title for each in windows}


@pytest.fixture
def pairing():
    return Pairing(itertools.count(10), PROXY.__eq__)


def test_a_window_keeps_its_number_as_the_compositor_comes_and_goes(pairing):
    on_bus, stacked = [window(1, "a"), window(2, "b")], [window(1, "b"), window(2, "a")]
    for stack in (None, stacked, None, stacked):
        assert titles(pairing.windows(on_bus, stack)) == {1: "a", 2: "b"}
    assert pairing.in_stack(1) == 2


def test_a_window_keeps_its_number_when_its_app_describes_it_late(pairing):
    assert titles(pairing.windows([], [window(1, "a")])) == {10: "a"}
    for stack in ([window(1, "a")], None):
        assert titles(pairing.windows([window(11, "a")], stack)) == {10: "a"}
    assert pairing.on_bus(10) == 11


def test_titles_that_differ_are_paired_only_if_there_is_no_choice(pairing):
    assert len(pairing.windows([window(1, "a")], [window(5, "x"), window(6, "y")])) == 3
    assert titles(pairing.windows([window(1, "a")], [window(5, "x")])) == {1: "a"}


def test_a_window_that_does_not_show_yet_is_left_out_but_a_sandboxed_one_is_not(pairing):
    assert titles(pairing.windows([window(1, "a"), window(2, "b", PROXY)], [])) == {2: "b"}
