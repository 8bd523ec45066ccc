"""`scripts/matrix` runs this on every window manager, and prints the table."""

import os

import pytest
from support.matrix import DELIVERED, NO_CONTROL, SUBJECTS, TOLD, run_row

SCALED_APPS = ["GTK 3"]
if os.environ.get("WHOLE_MATRIX"):
    SCALED_APPS += ["GTK 4", "Qt 5", "Chromium", "Firefox", "Calc"]


def check(row):
    missed = [f"{a}: {cell}" for a, cell in row.items() if cell not in (DELIVERED, NO_CONTROL)]
    if missed:
        pytest.fail("\n".join(missed), pytrace=False)


@pytest.mark.parametrize("app", SUBJECTS)
def test_row(person, host, site, record_property, window_manager, app):
    row = run_row(app, host, person, site)
    record_property("matrix", [window_manager, app, row])
    # With no help from the compositor, only a label's ellipsis foretells a dialog.
    if not person.keeps_focus and (row["dialog"] == TOLD or "opens a window" in row["dialog"]):
        row = row | {"dialog": NO_CONTROL}
    check(row)


@pytest.mark.parametrize("app", SCALED_APPS)
@pytest.mark.slow
def test_row_on_a_french_keyboard_at_scale_2(log_in, host, site, app):
    person = log_in(scale=2)
    person.run("setxkbmap", "fr")
    row = run_row(app, host, person, site)
    check(row)
