"""What is remembered about windows must go when they change, however late their manager is."""

import asyncio
import struct

import pytest
from xcffib import xproto

from deskhand.linux.x11 import windows
from deskhand.linux.x11.display import Display
from deskhand.linux.x11.events import Events


class AppAndManager(Display):
    """Both in one, so that a test decides the order of what they do."""

    def show(self, window, title):
        self.core.CreateWindow(0, window, self.root, 0, 0, 99, 99, 0, 0, 0, 0, [])
        self.retitle(window, title)
        self.core.MapWindow(window)
        self._set(self.root, "_NET_CLIENT_LIST", xproto.Atom.WINDOW, 32, struct.pack("I", window))

    def retitle(self, window, title):
        self._set(window, "WM_NAME", xproto.Atom.STRING, 8, title.encode())

    def _set(self, window, name, kind, bits, data):
        count = len(data) * 8 // bits
        self.core.ChangePropertyChecked(0, window, self.atom(name), kind, bits, count, data).check()


@pytest.fixture
def app(open_display):
    return AppAndManager(open_display)


def titles(events):
    return [window.title for window in events.current(windows.app_windows)]


def test_a_window_that_gets_the_number_of_one_still_listed(app):
    async def follow():
        events, window = Events(app.another(), lambda: None), app.connection.generate_id()
        app.show(window, "first")
        assert titles(events) == ["first"]
        app.core.DestroyWindowChecked(window).check()
        assert titles(events) == []
        app.show(window, "second")
        assert titles(events) == ["second"]
        app.retitle(window, "third")
        assert titles(events) == ["third"]

    asyncio.run(follow())


def test_a_window_that_comes_while_the_list_is_read(app):
    class Overtaken(Display):
        def numbers(self, owner, name):
            found = super().numbers(owner, name)
            if name == "_NET_CLIENT_LIST" and not found:
                app.show(window, "first")
            return found

    async def follow():
        events = Events(Overtaken(app.name), lambda: None)
        assert titles(events) == ["first"]
        app.retitle(window, "second")
        assert titles(events) == ["second"]

    window = app.connection.generate_id()
    asyncio.run(follow())
