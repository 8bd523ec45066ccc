import pytest

from deskhand.desktop.read.screenshot import fitting_size
from deskhand.errors import ToolError


def test_a_step_that_leaves_no_window_to_show_has_still_run(backend, form, desktop):
    form["OK"].on_click = lambda: backend.open_windows.remove(form)
    reply = desktop.send("perform", {"target": "OK", "screenshot": True})
    assert reply.text.startswith('Clicked button "OK"')
    assert "No screenshot: " in reply.text
    assert reply.image is None


def test_an_error_carries_the_picture_only_when_asked(form, desktop):
    for is_wanted in (False, True):
        with pytest.raises(ToolError) as caught:
            desktop.call("perform", x=9000, y=1, screenshot=is_wanted)
        assert bool(caught.value.image) is is_wanted


def test_an_element_out_of_view_has_no_picture(form, desktop, ids):
    far = ids("Person 99", query="Person 99")
    assert "out of view" in desktop.fails(
        "CAPTURE_FAILED", "computer_use_screenshot", elementID=far
    )


@pytest.mark.parametrize(
    ("size", "shown"),
    [
        ((1280, 800), (1280, 800)),
        ((1440, 900), (1440, 900)),
        ((2880, 1800), (1389, 868)),
        ((3840, 2160), (1456, 819)),
        ((1075, 1520), (924, 1307)),
        ((9000, 2), (1568, 1)),
    ],
)
def test_a_large_picture_gets_the_size_that_claude_would_give_it(size, shown):
    assert fitting_size(*size) == shown
