"""A screenshot holds the window's own, present pixels."""

import io

from PIL import Image, ImageChops
from support.driver import element, window_id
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
