import json

import pytest

from deskhand.config import secrets
from deskhand.config.paths import own_folders
from deskhand.errors import Code, ToolError
from deskhand.ipc.protocol import Call
from deskhand.ipc.secrets import secret_line


def given_to(place, address, apps=("firefox",)):
    secrets.set_secret("ada", "bank", place, "quince-71")
    origin = address and str(secrets.origin_of(address) or "")
    try:
        return secrets.secret_for("ada", "bank", origin, apps) == "quince-71"
    except ToolError as error:
        if error.code is not Code.DENIED:
            raise
        return False


@pytest.mark.parametrize(
    ("place", "address"),
    [
        ("bank.example", "https://bank.example/login?next=x"),
        ("https://Bank.example/login", "https://bank.example:443/"),
        ("http://intranet:8080", "http://intranet:8080/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("[::1]:8000", "http://[::1]:8000/"),
        ("Firefox", None),
    ],
)
def test_a_secret_goes_to_its_own_site_or_app(place, address):
    assert given_to(place, address)


@pytest.mark.parametrize(
    "address",
    [
        "http://bank.example/",
        "https://bank.example:8443/",
        "https://bank.example:0/",
        "https://bank.example.evil.example/",
        "https://mybank.example/",
        "https://www.bank.example/",
        "https://bank.example@evil.example/",
        "https://evil.example\\@bank.example/",
        "https://evil.example/https://bank.example/",
        "https://b\u0430nk.example/",
        "blob:https://bank.example/1",
        "file://bank.example/login.html",
        "about:srcdoc",
        "",
        None,
    ],
)
def test_and_to_no_other(address):
    assert not given_to("bank.example", address, ["bank.example"])


@pytest.mark.parametrize("address", ["https://evil.example/", "file:///login.html", ""])
def test_a_page_never_counts_as_its_browser(address):
    assert not given_to("firefox", address)


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("two words", "bank.example", "x"),
        ("bank", "*.bank.example", "x"),
        ("bank", "ada@bank.example", "x"),
        ("bank", "ftp://bank.example", "x"),
        ("bank", "", "x"),
        ("bank", "bank.example", ""),
        ("bank", "bank.example", "a\tb"),
    ],
)
def test_bad_input_is_refused(name, place, value):
    with pytest.raises(ToolError, match="INVALID_ARGUMENT"):
        secrets.set_secret("ada", name, place, value)
    assert not secrets.list_secrets("ada")


def test_the_store_is_private_and_each_person_has_their_own():
    secrets.set_secret("ada", "bank", "org.gnome.Geary", "quince-71")
    assert secrets.list_secrets("ada") == {"bank": "app:org.gnome.geary"}
    with pytest.raises(ToolError, match="There is no secret"):
        secrets.secret_for("bob", "bank", None, ["org.gnome.geary"])
    assert secrets.secrets_file().stat().st_mode & 0o777 == 0o600
    assert secrets.secrets_file().parent in own_folders()


@pytest.mark.parametrize("text", ['{"version": 2, "people": {}}', "[]", '{"version": 1'])
def test_a_store_that_cannot_be_read_is_never_overwritten(text):
    secrets.set_secret("ada", "bank", "bank.example", "quince-71")
    secrets.secrets_file().write_text(text)
    with pytest.raises(ToolError, match="UNAVAILABLE"):
        secrets.set_secret("ada", "shop", "shop.example", "x")
    assert secrets.secrets_file().read_text() == text


def test_a_desktop_gets_only_the_secret_that_the_call_names():
    secrets.set_secret("ada", "bank", "bank.example", "quince-71")
    frame = {"secret": ["bank", "https://bank.example", []]}
    named, other = (
        json.loads(secret_line(1, frame, Call("perform", {"text": text}), lambda: "ada"))["params"]
        for text in ("{{secret:bank}}", "{{secret:shop}}")
    )
    assert named == {"answer": "quince-71"}
    assert "quince" not in str(other)
