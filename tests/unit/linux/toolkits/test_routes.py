"""Which way input takes on the person's desktop."""

import pytest

from deskhand.linux.toolkits.chromium import Chromium
from deskhand.linux.toolkits.firefox import Firefox
from deskhand.linux.toolkits.gtk3 import Gtk3
from deskhand.linux.toolkits.gtk4 import Gtk4
from deskhand.linux.toolkits.libreoffice import LibreOffice
from deskhand.linux.toolkits.qt import Qt

ALL = (Gtk3, Gtk4, Qt, Chromium, Firefox, LibreOffice)


@pytest.mark.parametrize("kind", ALL)
def test_only_a_window_on_an_x_screen_gets_devices_and_none_gets_the_clipboard(kind):
    covered, hidden = kind().background_routes(True), kind().background_routes(False)
    wayland = kind().wayland_routes(has_own_socket=True)
    assert covered.has_devices
    assert not covered.pressed_by_action
    for routes in (hidden, wayland):
        assert not routes.has_devices
        assert not routes.focus_by_action
    assert all(routes.spares_clipboard for routes in (covered, hidden, wayland))


@pytest.mark.parametrize("kind", ALL)
def test_no_button_is_pressed_by_action_where_a_dialog_would_hang_the_app(kind):
    is_safe = kind not in (Gtk3, LibreOffice)
    assert ("button" in kind().background_routes(False).pressed_by_action) == is_safe
    assert ("button" in kind().wayland_routes(has_own_socket=False).pressed_by_action) == is_safe
    assert "button" in kind().wayland_routes(has_own_socket=True).pressed_by_action


def test_gtk4_switches_are_left_alone_only_under_wayland():
    assert "checkbox" not in Gtk4().wayland_routes(has_own_socket=False).pressed_by_action
    assert "checkbox" in Gtk4().background_routes(False).pressed_by_action


def test_only_qt_gets_sent_keys():
    assert [kind for kind in ALL if kind().background_routes(True).keys == "sent"] == [Qt]
