"""`scripts/matrix` runs this on every window manager, and prints the table."""

import os

import pytest

from support.matrix import DELIVERED, NO_CONTROL, SUBJECTS, run_row

WINDOW_MANAGERS = os.environ.get("MATRIX_WINDOW_MANAGERS", "openbox").split()


def undelivered(row):
    return "\n".join(f"{a}: {cell}" for a, cell in row.items() if cell not in (DELIVERED, NO_CONTROL))


@pytest.mark.parametrize("app", SUBJECTS)
@pytest.mark.parametrize("window_manager", WINDOW_MANAGERS)
def test_row(log_in, host, site, record_property, window_manager, app):
    row = run_row(app, host, log_in(window_manager), site)
    record_property("matrix", [window_manager, app, row])
    assert not undelivered(row), undelivered(row)


@pytest.mark.parametrize("app", ["GTK 3", "GTK 4", "Qt 5", "Chromium"])
def test_row_on_a_french_keyboard_at_scale_2(log_in, host, site, app):
    person = log_in(scale=2)
    person.run("setxkbmap", "fr")
    row = run_row(app, host, person, site)
    assert not undelivered(row), undelivered(row)
