import pytest
from support import calc


@pytest.fixture
def office(shared_home, connect):
    """A module's tests share one start of LibreOffice."""
    desktop = connect()
    if not (desktop.home / calc.PROFILE).exists():
        calc.set_up_profile(desktop)
    return desktop
