import os

import pytest

from deskhand.linux.host.causes import Causes, Deed
from deskhand.linux.host.lineage import Forebear, lineage

WORKED, PERSONS, PANEL, OTHER, NEW, WRAPPER = range(-6, 0)
RUNNING = {WORKED, PERSONS, PANEL, OTHER}
INPUT, LAUNCH = Deed.AGENTS_INPUT, Deed.AGENTS_LAUNCH


def is_agents(deeds, pid, shown, born=0, parents=(), session=0):
    """The agent works its app from second 0. Deeds are by their times."""
    now = 0
    family = [Forebear(NEW, session, born)]
    family += [Forebear(each, session, born if each == WRAPPER else -99) for each in parents]
    causes = Causes(lambda: now, lambda _: family)
    causes.claim(WORKED)
    for now, deed in deeds.items():  # noqa: B007 (the clock reads it)
        causes.note(deed)
    now = shown
    return causes.judge(pid, PERSONS, RUNNING)


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        ([WORKED], True),
        ([WRAPPER, WORKED, PANEL], True),
        ([os.getpid(), PERSONS], True),
        ([WRAPPER, PERSONS, WORKED], False),
        ([PANEL], False),
    ],
)
@pytest.mark.parametrize("deed", Deed)
def test_a_new_process_goes_by_its_nearest_parent(parents, expected, deed):
    assert is_agents({1: deed}, NEW, shown=60, born=1.1, parents=parents) is expected


def test_an_orphan_goes_by_its_session():
    assert is_agents({}, NEW, shown=50, born=40, session=WORKED)


@pytest.mark.parametrize(
    ("deeds", "born", "expected"),
    [
        ({1: INPUT}, 1.1, True),
        ({1: INPUT, 5: Deed.LAUNCH}, 1.1, True),
        ({1: INPUT, 1.5: Deed.CONFIRM}, 2, True),
        ({1: LAUNCH, 2: Deed.SWITCH}, 3, True),
        ({1: INPUT, 5: Deed.CONFIRM}, 5.1, False),
        ({1: INPUT, 1.5: Deed.SWITCH}, 2, False),
        ({1: LAUNCH, 2: Deed.LAUNCH}, 2.1, False),
        ({1: INPUT}, 20, False),
        ({5: INPUT}, 1, False),
    ],
)
def test_one_that_the_bus_started_goes_by_what_came_before_its_start(deeds, born, expected):
    assert is_agents(deeds, NEW, shown=100, born=born) is expected


@pytest.mark.parametrize(
    ("deeds", "in_another_app", "in_their_own"),
    [
        ({9: INPUT}, True, True),
        ({9: INPUT, 9.5: Deed.SHORTCUT}, True, False),
        ({2: LAUNCH, 9.5: Deed.CONFIRM}, True, True),
        ({9: INPUT, 9.5: Deed.LAUNCH}, False, False),
        ({}, False, False),
    ],
)
def test_a_running_apps_window_goes_by_what_came_before_it(deeds, in_another_app, in_their_own):
    assert is_agents(deeds, OTHER, shown=10) is in_another_app
    assert is_agents(deeds, PERSONS, shown=10) is in_their_own


def test_a_lineage_starts_with_the_process_and_goes_back_in_time():
    family = lineage(os.getpid())
    assert family[0][:2] == (os.getpid(), os.getsid(0))
    assert [each.born for each in family] == sorted((each.born for each in family), reverse=True)
    assert lineage(2**30) == []
