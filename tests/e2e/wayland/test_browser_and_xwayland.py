import io

from PIL import Image
from support.driver import element
from support.waiting import eventually

from deskhand.linux.apps.browsers import QUIET_CHROMIUM

PRIVATE = "use a private desktop"
THE_EDITORS_COLOUR = (255, 0, 255)


def colours(reply):
    picture = Image.open(io.BytesIO(reply.image)).convert("RGB")
    return {colour for _, colour in picture.getcolors(2**24)}


def test_a_page_is_read_and_clicked_but_takes_no_text(person, host, window_of, site):
    flags = ("--ozone-platform=wayland", "--force-renderer-accessibility", "--no-sandbox")
    browser = person.open(
        "chromium", *flags, *QUIET_CHROMIUM, site.url("form.html"), ACCESSIBILITY_ENABLED="1"
    )
    host.call("wait", windowID=window_of(browser), until="Delete account", milliseconds=30_000)
    page = host.read()

    host.do("select", element(page, "Country"), text="Denmark")
    assert "checked]" in host.do("click", element(page, "Agree"))
    for action, field in [("fill", "First name"), ("type", "First name"), ("fill", "Age")]:
        arguments = {"action": action, "elementID": element(page, field), "text": "7"}
        assert PRIVATE in host.fails("NOT_DELIVERED", "perform", **arguments).lower()
    assert PRIVATE in host.fails("NOT_DELIVERED", "perform", elementID=element(page, "Country"))
    host.do("click", element(page, "Submit"))
    host.call("wait", until="Thank you", milliseconds=30_000)
    assert 'heading "Thank you"' in host.read()

    (form,) = eventually(lambda: site.forms)
    assert form == {"country": "Denmark", "volume": "50", "locked": "fixed", "agree": "on"}
    assert person.is_undisturbed()


def test_xwayland_windows_are_captured_and_get_keys_and_clicks(log_in, host, window_of):
    person = log_in(xwayland=True)
    form = window_of(person.open("gtk3_form.py", GDK_BACKEND="x11"))
    terminal = window_of(person.open("xterm", "-bg", "#00ff00", "-e", "sh", "-c", "cat >typed"))
    assert "(3 total)" in host.call("list_windows")

    host.read(windowID=form)
    before = host.send("computer_use_screenshot", {})
    host.do("fill", "Name", text="Alex")
    host.do("click", "Agree")
    after = host.send("computer_use_screenshot", {})
    assert person.state("gtk3-form") == {"name": "Alex", "agree": True}
    assert after.image != before.image
    assert THE_EDITORS_COLOUR not in colours(after)

    read = host.read(windowID=terminal)
    assert "No accessibility tree" in read
    assert "x and y" in read
    assert (0, 255, 0) in colours(host.send("computer_use_screenshot", {}))
    host.do("type", text="hello\n")
    eventually(lambda: (person.home / "typed").read_text() == "hello\n")
    assert person.is_undisturbed()
