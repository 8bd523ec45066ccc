"""Whose a new window is under Wayland, and when the person has lost their focus to it."""

import asyncio
import time
from dataclasses import replace

import pytest

from deskhand.backend.types import App, Window
from deskhand.linux.host.causes import Causes
from deskhand.linux.host.lineage import Forebear
from deskhand.linux.wayland import link
from deskhand.linux.wayland.compositor.protocol import WindowStack
from deskhand.linux.wayland.intrusions import Intrusions
from deskhand.tree.geometry import Rect

THEIRS, WORKED, IDLE, FROM_BUS, FROM_THEIRS = range(5_000_001, 5_000_006)


def window(number, pid, **facts):
    return Window(number, pid, "", App("app", "App", frozenset()), Rect(0, 0, 9, 9), **facts)


def lineage(pid):
    parents = [Forebear(THEIRS, THEIRS, 0)] if pid == FROM_THEIRS else []
    return [Forebear(pid, pid, time.monotonic()), *parents]


def after_input(is_kept):
    windows = [window(1, THEIRS, active=True), window(2, WORKED), window(3, IDLE)]
    intrusions = Intrusions(lambda: windows, Causes(lineage_of=lineage))
    with intrusions.watching(WORKED, is_kept):
        windows[0] = replace(windows[0], active=False)
    return intrusions, windows


@pytest.mark.parametrize(
    ("number", "pid", "dialog", "is_agents"),
    [
        (4, WORKED, True, True),
        (4, FROM_BUS, False, True),
        (4, IDLE, False, True),
        (4, IDLE, True, False),
        (4, THEIRS, False, False),
        (4, FROM_THEIRS, False, False),
        (2, WORKED, False, False),
    ],
)
def test_only_a_new_window_of_the_agents_is_a_loss(number, pid, dialog, is_agents):
    intrusions, windows = after_input(is_kept=False)
    windows.append(window(number, pid, dialog=dialog, active=True))
    assert intrusions.follows_input(windows[-1]) == is_agents
    assert intrusions.count() == intrusions.count() == is_agents


def test_what_the_compositor_lets_forward_is_theirs():
    intrusions, windows = after_input(is_kept=True)
    assert intrusions.follows_input(window(4, FROM_BUS))
    windows.append(window(4, FROM_BUS, active=True))
    assert not intrusions.follows_input(windows[-1])
    assert intrusions.count() == 0


def test_the_compositors_count_is_followed_through_silences_and_reloads(monkeypatch):
    counts = [3, 4, None, 4, 0, 2, 1]

    class Compositor:
        async def stack(self):
            losses = counts.pop(0)
            return None if losses is None else WindowStack([], frozenset(), 0, losses)

    async def find(environment):
        return Compositor()

    monkeypatch.setattr(link, "find_compositor", find)
    linked = link.CompositorLink({})
    for expected in (0, 1, 1, 1, 1, 3, 4):
        asyncio.run(linked.refresh())
        assert linked.focus_losses == expected
