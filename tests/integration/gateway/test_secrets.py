"""Secrets by name and typed passwords, from a chat to a real site."""

from support.chat_model import Turn
from support.commands import deskhand
from support.driver import element

from deskhand.config.secrets import secrets_file

VALUE = "Mäde*zwieblum!44"
BANK = "{{secret:bank}}"


def fill_in(turn, url, text=BANK):
    turn.use("computer_use_task", goal=f"Sign in with {text}")
    page = turn.use("open_urls", urls=[url])
    turn.request.call("perform", action="fill", elementID=element(page, "Password"), text=text)
    return page


def test_a_task_signs_in_by_a_secret_that_nobody_sees(gateway, model, site, deskhand_home):
    ada, bob = gateway.connect("ada", "write"), gateway.connect("bob", "write")
    ada.call("secrets.set", name="bank", siteOrApp=site.url(""), value=VALUE)
    assert [each["name"] for each in ada.call("secrets.list")["secrets"]] == ["bank"]
    assert bob.call("secrets.list") == {"secrets": []}
    bob.fails("NOT_FOUND", "secrets.remove", name="bank")

    run = ada.send("Sign in", "adas")
    page = fill_in(Turn(model), site.url("sign-in.html"))
    request = model.next()
    assert "Heard [password]" in request.latest
    request = model.reply_to(request, "perform", elementID=element(page, "Sign in", "button"))
    model.reply_to(request, "finish", achieved=True, summary="Signed in").say("Done")
    ada.ending(run)
    assert site.forms == [{"password": VALUE}]
    assert all(BANK in str(each.body) for each in model.requests[:2])
    (draft,) = (m["draft"]["text"] for m in ada.whole_history("adas") if m.get("draft"))
    assert f'with: "{BANK}"' in draft

    run = ada.send("Again", "adas")
    fill_in(Turn(model), site.url("sign-in.html").replace("127.0.0.1", "localhost"))
    request = model.next()
    assert "DENIED: The secret bank is only for" in request.latest
    request.say("Refused")
    ada.ending(run)

    seen = [[each.body for each in model.requests], ada.frames, bob.frames, gateway.log()]
    assert "zwieblum" not in str(seen).lower()
    files = (path for path in deskhand_home.rglob("*") if path.is_file() and path != secrets_file())
    assert not [path for path in files if b"zwieblum" in path.read_bytes().lower()]


def test_one_persons_task_never_uses_anothers(gateway, model):
    deskhand("secret", "set", "bank", "--for", "gtk3-form", input=VALUE)
    gateway.connect("bob", "write").send("Sign in", "bobs")
    turn = Turn(model)
    assert "gtk3-form" not in str(turn.request.body)
    assert "No such file" in turn.bash(f"cat {secrets_file()}")
    turn.use("computer_use_task", goal="Sign in")
    field = element(turn.use("open_app", bundleId="gtk3-form"), "Password")
    assert "There is no secret" in turn.use("perform", action="fill", elementID=field, text=BANK)


def test_a_pin_leaves_its_own_chat_for_good_and_no_other(gateway, model):
    client = gateway.connect()

    def task(session, message, text=None):
        run, turn = client.send(message, session), Turn(model)
        turn.use("computer_use_task", goal=message)
        field = element(turn.use("open_app", bundleId="gtk3-form"), "Password")
        if text:
            turn.use("perform", action="fill", elementID=field, text=text)
        turn.use("finish", achieved=True, summary="Done")
        turn.request.say("Done")
        client.ending(run)

    def repeat():
        run, request = client.send("The PIN is 2024, for the 2024 report", "own"), model.next()
        assert "PIN is 2024" not in str(request.body)
        request.say("Noted")
        client.ending(run)
        assert client.history("own")[-2][2] == "The PIN is [password], for the 2024 report"

    task("own", "Here you are: 2024", "2024")
    task("other", "Find the invoice with 2024")
    assert client.history("own")[0][2] == "Here you are: [password]"
    assert client.history("other")[0][2] == "Find the invoice with 2024"
    repeat()
    assert "PIN is 2024" not in str(client.frames)
    gateway.kill()
    gateway.start()
    client = gateway.connect()
    repeat()
    assert "PIN is 2024" not in str(client.frames)
