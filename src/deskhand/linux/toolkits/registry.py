"""The known toolkits, and which of them an app has."""

from deskhand.backend.keys import Chord
from deskhand.linux.toolkits import (
    chromium,
    firefox,
    gtk2,
    gtk3,
    gtk4,
    libreoffice,
    qt,
    swing,
    thunderbird,
)
from deskhand.linux.toolkits.base import AppIdentity, Toolkit

# The first that recognises an app has it. LibreOffice gives the name of the toolkit that it is on.
_TOOLKITS = (
    libreoffice.LibreOffice(),
    gtk4.EarlyNautilus(),
    gtk4.Nautilus(),
    gtk4.EarlyGtk4(),
    gtk4.Gtk4(),
    qt.Qt(),
    chromium.Chromium(),
    thunderbird.Thunderbird(),
    firefox.Firefox(),
    swing.Swing(),
    gtk2.Gtk2(),
)

FALLBACK: Toolkit = gtk3.Gtk3()
"""For every other app, since most toolkits reach the bus through GTK 3's bridge."""


def identify(app: AppIdentity) -> Toolkit:
    return next((toolkit for toolkit in _TOOLKITS if toolkit.recognises(app)), FALLBACK)


def name_box_shortcut(toolkit: Toolkit) -> Chord:
    """A sheet in an app with no known shortcut is taken for Calc's under another name."""
    return toolkit.name_box_shortcut or libreoffice.LibreOffice.name_box_shortcut
