"""Which toolkit an app has."""

import pytest

from deskhand.linux.toolkits import registry
from deskhand.linux.toolkits.base import AppIdentity
from deskhand.linux.toolkits.chromium import Chromium
from deskhand.linux.toolkits.firefox import Firefox
from deskhand.linux.toolkits.gtk2 import Gtk2
from deskhand.linux.toolkits.gtk3 import Gtk3
from deskhand.linux.toolkits.gtk4 import EarlyGtk4, EarlyNautilus, Gtk4, Nautilus
from deskhand.linux.toolkits.libreoffice import LibreOffice
from deskhand.linux.toolkits.qt import Qt
from deskhand.linux.toolkits.swing import Swing
from deskhand.linux.toolkits.thunderbird import Thunderbird


@pytest.mark.parametrize(
    ("says", "expected"),
    [
        (("gtk", "3.24.38", "mousepad"), Gtk3),
        (("GAIL", "2.24.33", "gimp-2.10"), Gtk2),
        (("GTK", "4.8.3", "gnome-calculator"), EarlyGtk4),
        (("GTK", "4.18.6", "gnome-calculator"), Gtk4),
        (("GTK", "", "papers"), Gtk4),
        (("GTK", "4.8.3", "org.gnome.Nautilus"), EarlyNautilus),
        (("GTK", "4.18.6", "org.gnome.Nautilus"), Nautilus),
        (("Qt", "6.4.2", "featherpad"), Qt),
        (("Chromium", "1.0", "Code"), Chromium),
        (("Gecko", "128.0", "Firefox"), Firefox),
        (("Gecko", "128.0", "Thunderbird"), Thunderbird),
        (("gtk", "3.24.38", "soffice"), LibreOffice),
        (("GTK", "4.8.3", "soffice"), LibreOffice),
        (("Qt", "6.4.2", "soffice"), LibreOffice),
        (("J2SE-access-bridge", "1.0", "jedit"), Swing),
        (("", "", ""), Gtk3),
    ],
)
def test_an_app_is_known_by_what_its_root_says(says, expected):
    assert type(registry.identify(AppIdentity(*says))) is expected


def test_a_sheet_in_an_unrecognised_app_gets_calcs_name_box():
    assert registry.name_box_shortcut(registry.FALLBACK) == LibreOffice.name_box_shortcut
