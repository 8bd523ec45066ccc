"""The fake backend hands over a password field's text, as some toolkits do."""

from urllib.parse import quote_plus

import pytest
from support.fake.apps import LONG_TEXT
from support.fake.toolkit import FakeWindow, Widget

from deskhand.desktop.policy.secrets import MASK, Secrets

PASSWORD = "mirthful quince&71"


def test_a_password_that_someone_else_typed_stays_hidden_when_revealed(form, desktop):
    form["Password"].value = PASSWORD
    assert 'password "Password" [filled]' in desktop.read()
    form["Password"].role = "entry"
    assert "quince" not in desktop.read() + desktop.read(scope="all")
    assert "No match." in desktop.read(query="quince")


@pytest.mark.parametrize(
    ("action", "field", "text"),
    [
        ("fill", "Password", PASSWORD),
        ("type", "Password", PASSWORD),
        ("type", "Name", f"A\t{PASSWORD}"),
    ],
)
def test_a_password_that_the_app_repeats_is_in_no_part_of_a_reply(
    form, desktop, connect, ids, action, field, text
):
    replies = [desktop.send("perform", {"action": action, "elementID": ids(field), "text": text})]
    assert form["Password"].value == PASSWORD
    form.title = f"Signed in with {PASSWORD}"
    form.add(Widget("text", f"/login?key={quote_plus(PASSWORD)}"))
    form["OK"].hint = form["Name"].value = form["Person 400"].name = f"Key: {PASSWORD}"
    form["OK"].on_click = lambda: form.open(FakeWindow(PASSWORD, Widget("text", PASSWORD)))
    replies += [
        connect().send("read_screen_ax", {}),
        desktop.send("read_screen_ax", {"query": "key"}),
        desktop.send("perform", {"action": "hover", "elementID": ids("OK")}),
        desktop.send("perform", {"elementID": ids("OK")}),
        desktop.send("list_windows", {}),
    ]
    assert all(MASK in reply.text for reply in replies[1:])
    assert "quince" not in repr(replies)


def test_nor_is_it_in_an_error(form, desktop, ids):
    desktop.do("fill", ids("Password"), text=PASSWORD)
    form["Blue"].name = PASSWORD
    select = {"action": "select", "elementID": ids("Colour"), "text": "Pink"}
    message = desktop.fails("NOT_ACTIONABLE", "perform", **select)
    assert MASK in message
    assert "quince" not in message


def test_nor_in_a_long_text_where_a_line_ends_within_it(form, desktop, ids):
    desktop.do("fill", ids("Password"), text=PASSWORD)
    form["Notes"].value = LONG_TEXT[:1791] + PASSWORD + LONG_TEXT[:1000]
    reply = desktop.read(elementID=ids("Notes"))
    assert "•••" in reply
    assert "mirthful" not in reply
    assert "quince" not in reply


def test_a_very_short_one_is_not_taken_out_of_ordinary_words(form, desktop, ids):
    desktop.do("fill", ids("Password"), text="ree")
    reply = desktop.read()
    assert 'checkbox "Agree"' in reply
    assert '"ree"' not in reply


@pytest.mark.parametrize(
    ("password", "text", "is_hidden"),
    [
        ("Tr0ub4dor&3", "Key: TrOub4dor &3", True),
        ("Tr0ub4dor&3", "Your key is Tr0ub", True),
        ("Tr0ub4dor&3", "r&3", True),
        ("k7#qz", "PIN k7&qz saved", True),
        ("Tr0ub4dor&3", "Open the door", False),
        ("k7#qz", "Quit", False),
    ],
)
def test_a_password_is_known_when_misread_or_cut(password, text, is_hidden):
    secrets = Secrets()
    secrets.remember(password)
    assert secrets.scrub_recognised(text) == (MASK if is_hidden else text)
