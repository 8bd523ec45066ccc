"""The time that an app needs to answer a read's D-Bus calls, when all are sent at once."""

import asyncio
import os
from contextlib import closing
from unittest import mock

from benchmarks.contenders import Window
from benchmarks.stage import Stage
from benchmarks.timing import Samples
from deskhand.backend.types import ReadScope
from deskhand.linux.atspi.bus import AccessibilityBus
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.atspi.frames import frames_of
from deskhand.linux.x11.display import Display
from deskhand.linux.x11.windows import bounds_of


def measure(stage: Stage, window: Window, runs: int) -> tuple[Samples, int]:
    """Also the number of calls."""
    with mock.patch.dict(os.environ, XAUTHORITY=stage.environment["XAUTHORITY"]):
        return asyncio.run(_measure(stage, window, runs))


async def _measure(stage: Stage, window: Window, runs: int) -> tuple[Samples, int]:
    display = Display(stage.environment["DISPLAY"])
    placed = mock.Mock(bounds=bounds_of(display, window.number))
    display.connection.disconnect()
    session_bus = stage.environment["DBUS_SESSION_BUS_ADDRESS"]
    with closing(await AccessibilityBus.open(session_bus, lambda: None)) as bus:
        frames = [each for peer in await bus.peers_of(window.pid) for each in await frames_of(peer)]
        frame = max(frames, key=lambda each: each.rect.area).ref
        elements = WindowElements(placed, frame, Surroundings(list, *[mock.Mock()] * 3))
        line, samples = frame.peer.connection, Samples()
        for _ in range(runs):
            with mock.patch.object(frame.peer, "ask_each", wraps=frame.peer.ask_each) as asked:
                await elements.read(ReadScope.VIEW)
            calls = [each for batch in asked.call_args_list for each in batch.args[0]]
            with samples.timing():
                await line.ask_all(frame.peer.destination, calls)
    return samples, len(calls)
