import pytest

from deskhand.desktop.saves.names import is_in_title


@pytest.mark.parametrize(
    ("title", "names_it"),
    [("*poster.xcf-1.0 (RGB) – GIMP", True), ("poster.xcf-old", False), ("poster.xcf.bak", False)],
)
def test_a_title_names_a_file_only_as_a_whole(title, names_it):
    assert is_in_title("poster.xcf", title) == names_it
