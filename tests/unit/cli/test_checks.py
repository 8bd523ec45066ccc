"""The doctor's checks that need no desktop."""

import pytest

from deskhand.backend.doctor import CheckFailed
from deskhand.cli.checks.installation import variables


@pytest.mark.parametrize(
    "name", ["DESKHAND_PASSWORD_BANK", "DESKHAND_ENGINE", "DESKHAND_CONTAINER"]
)
def test_a_documented_variable_that_is_no_setting_passes(monkeypatch, name):
    monkeypatch.setenv(name, "made-up")
    assert name in variables()
    monkeypatch.setenv("DESKHAND_PASWORD_BANK", "made-up")
    with pytest.raises(CheckFailed, match=r"does not read DESKHAND_PASWORD_BANK\."):
        variables()
