"""The fake backend hands over a password field's text, as some toolkits do."""

from urllib.parse import quote_plus

import pytest
from support.fake.apps import LONG_TEXT
from support.fake.toolkit import FakeWindow, Widget

from deskhand.config.settings import desktop_rules
from deskhand.daemon.handlers.table import Sender
from deskhand.desktop.policy.masking import MASK, Password
from deskhand.ipc.messages import ListPasswords, Redact
from deskhand.ipc.protocol import Call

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
    assert Password(password).resembles(text) == is_hidden


@pytest.mark.parametrize("pieces", [["Made*", "up!44"], ["Ma", "de", "*u", "p!", "44"]])
def test_a_password_typed_in_pieces_is_masked_whole(form, desktop, connect, ids, pieces):
    for piece in pieces:
        desktop.do("type", ids("Password"), text=piece)
    form.add(Widget("text", f"Got {form['Password'].value.upper()}"))
    assert f'"Got {MASK}"' in connect().read()


def test_so_is_one_pressed_key_by_key_and_corrected(form, desktop, connect, ids):
    desktop.do("click", ids("Password"))
    for key in [*"zq7x", "backspace", *"k9w2"]:
        desktop.do("shortcut", shortcut=key)
    form.add(Widget("text", "Got zq7k9w2"))
    assert f'"Got {MASK}"' in connect().read()


@pytest.mark.parametrize("action", ["fill", "type"])
@pytest.mark.parametrize("word", ["2024", "admin"])
def test_an_ordinary_one_is_masked_only_as_an_echo(
    backend, form, desktop, connect, ids, word, action
):
    elsewhere = backend.start("editor")
    form.add(Widget("text", f"About {word}"), at=0)
    desktop.do(action, ids("Password", windowID=f"{form.pid}/Form"), text=word)
    kept = [f"Total: 1{word}.50", f"{word}istrator"]
    for text in (*kept, f"Hello {word.upper()}", f"/in?u=ada&p={word}"):
        form.add(Widget("text", text), at=0)
    form.add(Widget("button", f"Open {word}"), at=0)
    elsewhere.add(Widget("text", f"Hello {word}"))
    for reader in (desktop, connect()):
        read = reader.read(windowID=f"{form.pid}/Form")
        assert all(each in read for each in (*kept, f"About {word}", f"@Open{word.title()}"))
        assert f"Hello {MASK}" in read
        assert f"&p={MASK}" in read
        assert f"Hello {word}" in reader.read(windowID=f"{elsewhere.pid}/Untitled")


def test_the_same_word_in_a_plain_field_is_data(form, desktop, ids):
    desktop.do("fill", ids("Name"), text="admin")
    desktop.do("fill", ids("Password"), text="admin")
    form.add(Widget("text", "Welcome, admin"))
    form.add(Widget("text", "/in?user=admin&pw=admin"))
    read = desktop.read()
    assert "Welcome, admin" in read
    assert f"user=admin&pw={MASK}" in read
    desktop.do("fill", ids("Password"), text="2024")
    assert MASK not in desktop.do("fill", ids("Name"), text="2024")


def test_what_comes_up_after_the_sign_in_is_over_is_no_echo(form, desktop, ids):
    desktop.do("fill", ids("Password"), text="2024")
    form.remove(form["Password"])
    form.add(Widget("text", "Hello 2024"))
    form["OK"].on_click = lambda: form.add(Widget("text", "Report 2024"))
    desktop.do("click", ids("OK"))
    read = desktop.read()
    assert "Report 2024" in read
    assert "Hello 2024" not in read


def test_the_word_password_spoils_no_role_id_or_sentence(form, desktop, ids):
    for _ in range(2):
        assert MASK not in desktop.do("fill", ids("Password"), text="password")
    form.add(Widget("text", "Forgot your password?"))
    assert MASK not in desktop.read()
    assert desktop.request(Redact("Signed in with password")) == f"Signed in with {MASK}"


def test_a_conversation_is_told_only_of_its_own(form, desktop, connect, ids):
    desktop.do("fill", ids("Password"), text="2024")
    other = connect()
    assert (desktop.request(ListPasswords()), other.request(ListPasswords())) == (["2024"], [])
    assert other.request(Redact("The code is 2024")) == "The code is 2024"


def test_fill_reads_back_the_real_text(form, desktop, ids):
    desktop.do("fill", ids("Password"), text=PASSWORD)
    assert "reformatted" not in desktop.do("fill", ids("Name"), text=PASSWORD)
    form["Name"].accepts = str.upper
    assert "reformatted" in desktop.do("fill", ids("Name"), text=f"1 {PASSWORD}")


def test_the_mask_is_never_entered_as_a_password(form, desktop, ids):
    desktop.fails(
        "INVALID_ARGUMENT", "perform", action="fill", elementID=ids("Password"), text=MASK
    )
    assert form["Password"].value == ""


def test_no_secret_is_even_asked_for_where_it_would_show(form, desktop, ids):
    desktop.read()
    form["Password"].role = "entry"
    for name in ("Name", "Password", "Volume"):
        step = {"action": "fill", "elementID": ids(name), "text": "{{secret:bank}}"}
        assert "only into a password field" in desktop.fails("INVALID_ARGUMENT", "perform", **step)
    assert form["Name"].value == form["Password"].value == ""


def enter_secret(desktop, field, value):
    async def give(request):
        return value

    call = Call("perform", {"action": "fill", "elementID": field, "text": "{{secret:bank}}"})
    client = desktop.client
    sender = Sender(ask_secret=give)
    return desktop.wait_for(client._methods.answer(call, client._state, desktop_rules(), sender))


def test_an_ordinary_secret_is_not_given_away_by_masking_its_chat(form, desktop, ids):
    enter_secret(desktop, ids("Password"), "2024")
    form.add(Widget("text", "Hello 2024"))
    assert f"Hello {MASK}" in desktop.read()
    assert desktop.request(ListPasswords()) == []
    assert desktop.request(Redact("Use the 2024 rates, or use 2024")).count("2024") == 2


@pytest.mark.parametrize("by_name", [True, False])
def test_one_more_key_in_the_field_unmasks_no_echo(form, desktop, connect, ids, by_name):
    if by_name:
        enter_secret(desktop, ids("Password"), PASSWORD)
    else:
        desktop.do("fill", ids("Password"), text=PASSWORD)
    form.add(Widget("text", f"Heard {PASSWORD}"))
    desktop.do("type", ids("Password"), text="x")
    assert form["Password"].value == f"{PASSWORD}x"
    assert f"Heard {MASK}" in connect().read()


def test_a_number_that_a_link_shows_is_not_masked_in_the_text_beside_it(form, desktop, ids):
    desktop.do("fill", ids("Password"), text="20481234")
    form.add(Widget("text", "Invoice 20481234 is due"))
    form.add(Widget("link", "Invoice 20481234"))
    read = desktop.read(query="Invoice")
    assert read.count("Invoice 20481234") == 2
    assert MASK not in read


def test_a_search_beside_a_mask_claims_no_more_than_it_saw_and_tells_no_guess(form, desktop, ids):
    assert "No match." in desktop.read(query="default one")
    desktop.do("fill", ids("Password"), text=PASSWORD)
    form.add(Widget("text", f"You use the {PASSWORD} one"))
    right, wrong = (desktop.read(query=f"the {each} one") for each in (PASSWORD, "sad pear"))
    assert "No match in what could be searched." in right
    assert right == wrong
