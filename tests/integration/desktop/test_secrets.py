"""A password is in no reply, log or stored file."""

import pytest
from support.driver import element

SECRET = "zwieblum-7 x"


@pytest.fixture
def replies(desktop, deskhand_home):
    """Collects all replies, and ends by looking for the secret in them and in every file."""
    texts = []
    send = desktop.send

    def recording(tool, arguments):
        reply = send(tool, arguments)
        texts.extend((reply.text, reply.summary))
        return reply

    desktop.send = recording
    yield texts
    assert not [text for text in texts if "zwieblum" in text.lower()]
    files = (
        path for path in deskhand_home.rglob("*") if path.is_file() and path.suffix != ".jsonl"
    )
    assert not [path for path in files if b"zwieblum" in read_if_there(path)]


def read_if_there(path):
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def read_every_way(desktop, field):
    for arguments in ({}, {"scope": "all"}, {"query": "blum"}, {"elementID": field}):
        desktop.read(**arguments)


@pytest.mark.parametrize(
    ("app", "name"),
    [
        ("gtk3-form", "Password"),
        ("gtk4-form", "Password"),
        ("gtk4-form", "PIN"),
        ("qt-form", "Password"),
    ],
)
@pytest.mark.parametrize("action", ["fill", "type"])
def test_native_fields(desktop, replies, app, name, action):
    reply = desktop.do(action, element(desktop.open(app), name), text=SECRET)
    assert desktop.state(app)[name.lower()] == SECRET
    assert "filled" in reply
    read_every_way(desktop, element(desktop.read(), name, "password"))


def test_a_password_typed_by_someone_else_stays_hidden_when_revealed(desktop, replies):
    field = element(desktop.open("gtk3-form"), "Password")
    desktop.do("click", field)
    desktop.run("xdotool", "type", SECRET)
    desktop.do("click", "Reveal")
    assert desktop.state("gtk3-form")["password"] == SECRET
    read_every_way(desktop, field)


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_browser_fields(desktop, replies, site, monkeypatch, browser):
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    page = desktop.call("open_urls", urls=[site.url("form.html")])
    desktop.do("type", element(page, "Email"), text=f"a@example.org\t{SECRET}")
    read_every_way(desktop, element(page, "Password"))
    desktop.do("click", element(page, "Show password"))
    assert "a@example.org" in desktop.read()
    desktop.do("click", element(page, "Submit"))
    assert site.forms[0]["password"] == SECRET


def test_a_form_that_is_sent_by_get_shows_none_in_the_address(desktop, site):
    for password, telling in (("Mäde*up!44", "up"), ("20240", "20240")):
        page = desktop.call("open_urls", urls=[site.url("sign-in.html?get")])
        reply = desktop.do("fill", element(page, "Password"), text=password)
        assert telling not in reply
        desktop.do("click", element(page, "Sign in", "button"))
        desktop.call("wait", until="Sign up", milliseconds=20_000)
        assert '?user=&password=[password]"' in desktop.read()
