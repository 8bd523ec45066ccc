"""A screenshot holds the window's own, present pixels."""

import io
import re

from PIL import Image, ImageChops
from support.driver import element, window_id
from support.mcp_driver import mcp_driver
from support.waiting import eventually


def picture(desktop, window):
    reply = desktop.send("computer_use_screenshot", {"windowID": window})
    image = Image.open(io.BytesIO(reply.image))
    assert f"windowID: {window}\ndimensions: {image.width}x{image.height}" in reply.text
    return image


def differs(one, other):
    return one.size != other.size or ImageChops.difference(one, other).getbbox() is not None


def count(image, colour):
    return sum(n for n, each in image.getcolors(2**24) if each == colour)


def test_covered_and_half_off_screen(desktop):
    red, green, blue = (255, 0, 0), (0, 255, 0), (0, 0, 255)
    repaint = r"while [ ! -e go ]; do sleep 0.05; done; printf '\033]11;#00ff00\007'; exec cat"
    below = ("xterm", "-T", "Below", "-bg", "#ff0000", "-geometry", "40x10+100+100")
    desktop.start(*below, "-e", "sh", "-c", repaint, title="Below")
    window = window_id(desktop.read())
    desktop.start("xterm", "-T", "Above", "-bg", "#0000ff", "-geometry", "90x40+0+0", title="Above")

    def is_filled_with(colour):
        image = picture(desktop, window)
        assert count(image, blue) == 0
        return count(image, colour) > 0.95 * image.width * image.height

    eventually(lambda: is_filled_with(red))
    (desktop.home / "go").touch()
    eventually(lambda: is_filled_with(green))
    desktop.run("xdotool", "windowmove", "--sync", window.partition("/")[2], "1330", "830")
    eventually(lambda: is_filled_with(green))


def test_an_open_dropdown_is_in_the_picture(desktop):
    form = desktop.open("qt-form")
    window = window_id(form)
    closed = picture(desktop, window)
    assert '"Green"' in desktop.do("click", element(form, "Colour"))
    opened = picture(desktop, window)
    assert opened.height > closed.height or differs(
        *(image.crop((0, 150, closed.width, 220)) for image in (closed, opened))
    )


def test_a_step_brings_its_picture_over_mcp_even_when_it_fails(portal):
    with mcp_driver(portal) as driver:
        opened = driver.send("open_app", {"bundleId": "gtk3-form", "screenshot": True})
        ticked = driver.send("perform", {"target": "Agree", "screenshot": True})
        part = driver.send("computer_use_screenshot", {"elementID": element(opened.text, "Agree")})
        left, top, right, bottom = map(int, re.findall(r"[xy]=(\d+)", part.text))
        steps = [{"x": (left + right) // 2, "y": (top + bottom) // 2}, {"x": 9000, "y": 1}]
        arguments = {"steps": steps, "screenshot": True}
        failed = portal.call(driver.mcp.call_tool, "perform_sequence", arguments)
        assert driver.state("gtk3-form")["agree"] is False

    before, after, box = (Image.open(io.BytesIO(each.image)) for each in (opened, ticked, part))
    assert differs(*(each.crop((left, top, right, bottom)) for each in (before, after)))
    assert box.size == (right - left, bottom - top)
    assert failed.is_error
    assert [each.type for each in failed.content] == ["text", "image"]


def test_a_huge_window_is_scaled_down_and_clicks_are_mapped_back(desktop):
    window = window_id(desktop.open("key-counter"))
    number = window.partition("/")[2]
    desktop.run(
        "xdotool", "windowsize", "--sync", number, "3136", "800", "windowmove", number, "0", "0"
    )

    def pressed_at(x, y):
        desktop.do("click", x=x, y=y)
        return desktop.state("key-counter")["button-press"][1:]

    assert pressed_at(300, 200) == [300, 200]
    assert picture(desktop, window).size == (1568, 400)
    assert pressed_at(300, 200) == [600, 400]
    assert "1568x400" in desktop.fails("INVALID_ARGUMENT", "perform", x=1600, y=1)
