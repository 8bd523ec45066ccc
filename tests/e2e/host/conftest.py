import os

import pytest
from support.compositors import install_extension
from support.matrix import table


@pytest.fixture(params=os.environ.get("WINDOW_MANAGERS", "openbox").split())
def window_manager(request):
    return request.param


@pytest.fixture
def person(log_in, window_manager):
    options = {"prepare": install_extension} if window_manager == "gnome-shell" else {}
    return log_in(window_manager, **options)


@pytest.fixture
def host(connect):
    """Ask for `person` first."""
    return connect("host")


def pytest_terminal_summary(terminalreporter):
    rows = {}
    for report in (*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed")):
        if cells := dict(report.user_properties).get("matrix"):
            window_manager, app, row = cells
            rows.setdefault(window_manager, {})[app] = row
    for window_manager, its_rows in rows.items():
        terminalreporter.section(f"In the background, on {window_manager}")
        terminalreporter.line(table(its_rows))
