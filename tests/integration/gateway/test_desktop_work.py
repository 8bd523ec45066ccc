"""Real apps, worked from a chat, by `tools.invoke` and over `/mcp`."""

import base64
import io

import pytest
from PIL import Image
from support.commands import deskhand
from support.driver import element
from support.mcp_driver import over_mcp
from support.waiting import eventually

from deskhand.config.paths import database_file

PASSWORD = "mirthful-quince-71"


def invoke(client, name, **args):
    result = client.call("tools.invoke", name=name, args=args)
    return result["output"]["content"][0]["text"] if result["ok"] else result["error"]["code"]


def start_task(model, app, goal="Fill in the form"):
    """The task's request after it has opened the app."""
    request = model.reply_to(model.next(), "computer_use_task", goal=goal)
    assert request.is_task
    return model.reply_to(request, "open_app", bundleId=app)


def test_a_task_shows_its_steps_and_is_steered_and_answered(gateway, model, desktop):
    client = gateway.connect()
    run = client.send("Fill in the form")
    request = start_task(model, "gtk3-form")
    name = element(request.latest, "Name")
    step = client.event("agent", lambda event: event["data"]["name"] == "open_app")["data"]
    assert step["message"]["summary"] == 'Opened "gtk3-form"'

    before = client.call("chat.preview", sessionKey="main")
    assert Image.open(io.BytesIO(base64.b64decode(before["image"]))).width > 100
    assert client.send("Use the name Blue") == run
    request = model.reply_to(request, "perform", action="fill", elementID=name, text="Red")
    assert "> Use the name Blue" in request.latest
    after = client.call("chat.preview", sessionKey="main", since=before["version"])
    assert after["image"] != before["image"]

    request.call("ask_person", question="Light or dark?")
    client.event("session.message", lambda event: event["message"]["role"] == "question")
    client.send("Dark")
    request = model.next()
    assert "> Dark" in request.latest
    request = model.reply_to(request, "perform", action="fill", elementID=name, text="Dark Blue")
    request = model.reply_to(request, "finish", achieved=True, summary="It says Dark Blue.")
    assert not request.is_task
    assert all(each in request.latest for each in ("Achieved: It", "> Use the name", "> Dark"))
    request = model.reply_to(request, "get_active_app_context")
    assert 'entry "Name" = "Dark Blue"' in request.latest
    request.say("Done.")
    assert client.ending(run)["usage"]["input"] == 100 * len(model.requests)
    assert desktop.state("gtk3-form") == {"name": "Dark Blue"}
    assert client.call("chat.preview", sessionKey="main") == {"state": "none"}


@pytest.mark.slow
def test_stop_ends_typing_at_once(gateway, model, desktop):
    client = gateway.connect()
    run = client.send("Type")
    start_task(model, "key-counter").call("perform", action="type", text="a" * 100_000)
    eventually(lambda: desktop.journal("key-counter"))
    client.call("chat.abort", sessionKey="main")
    assert client.ending(run)["state"] == "aborted"
    desktop.do("type", text="z")
    downs = [each["down"]["key"] for each in desktop.journal("key-counter") if "down" in each]
    assert downs[-1] == "z"
    assert len(downs) < 100_000
    assert [state for _, state, _ in client.history()] == ["done", "stopped", "done", "stopped"]


def test_a_typed_password_is_taken_out_of_the_session(gateway, model, desktop):
    client = gateway.connect()
    run = client.send(f"Log in with {PASSWORD}")
    request = start_task(model, "gtk3-form", goal=f"Enter the password {PASSWORD}")
    field = element(request.latest, "Password")
    request = model.reply_to(request, "perform", action="fill", elementID=field, text=PASSWORD)
    client.call("health")
    known_from = len(client.frames)
    request = model.reply_to(request, "finish", achieved=True, summary=f"Typed {PASSWORD}")
    request.stream(f"I typed {PASSWORD[:5]}")
    request.say(PASSWORD[5:])
    client.ending(run)

    assert desktop.state("gtk3-form")["password"] == PASSWORD
    assert client.history()[0] == ("user", "done", "Log in with [password]")
    assert client.history()[-1] == ("assistant", "done", "I typed [password]")
    client.call("sessions.list")
    assert PASSWORD[:5] not in str(client.frames[known_from:])
    stored = b"".join(
        path.read_bytes() for path in database_file().parent.rglob("*") if path.is_file()
    )
    assert PASSWORD.encode() not in stored


def test_calls_by_hand_and_over_mcp_pass_scopes_and_the_block_list(gateway, desktop, portal):
    client, reader = gateway.connect(scopes="write", ui=True), gateway.connect("reader", "read")
    name = element(invoke(client, "open_app", bundleId="gtk3-form"), "Name")
    invoke(client, "perform", action="fill", elementID=name, text="by hand")
    assert desktop.state("gtk3-form") == {"name": "by hand"}
    shot = client.call("tools.invoke", name="computer_use_screenshot")["output"]["content"][1]
    assert base64.b64decode(shot["data"]).startswith(b"\x89PNG")
    assert invoke(client, "open_app", bundleId="keepassxc") == "BLOCKED_APP"
    assert invoke(client, "screen", action="sidebar_hide") == "UNAVAILABLE"
    reader.fails("FORBIDDEN", "tools.invoke", name="list_windows")

    _, _, blocked, screen = over_mcp(
        *(portal, gateway, gateway.person("owner")["token"]),
        ("open_app", {"bundleId": "gtk3-form"}),
        ("perform", {"action": "fill", "elementID": name, "text": "over MCP"}),
        ("open_app", {"bundleId": "keepassxc"}),
        ("screen", {"action": "sidebar_hide"}),
    )
    assert desktop.state("gtk3-form") == {"name": "over MCP"}
    assert (blocked[:11], screen[:11]) == ("BLOCKED_APP", "UNAVAILABLE")
    (denied,) = over_mcp(portal, gateway, gateway.person("reader")["token"], ("list_windows", {}))
    assert denied.startswith("DENIED")
    assert client.events("ui.command") == []

    gateway.connect().call("settings.set", blockedApps=["gtk3-form"])
    assert invoke(client, "read_screen_ax") == "BLOCKED_APP"


def test_with_nobody_to_answer_every_way_in_is_denied(unconfined, gateway, model, desktop, portal):
    desktop.open("gtk3-form")
    writer, program = gateway.connect(scopes="write"), gateway.connect()
    assert invoke(program, "perform", action="type", text="x") == "DENIED"
    program.close()
    typing = ("perform", {"action": "type", "text": "x"})
    token = gateway.person("owner")["token"]
    assert over_mcp(portal, gateway, token, typing)[0].startswith("DENIED")

    writer.send("Type")
    assert "Not achieved: DENIED" in start_task(model, "gtk3-form").latest

    model.answer_all = lambda request: request.call(typing[0], **typing[1])
    assert "--allow" in deskhand("run", "Type", *model.flags, status=1)
    assert desktop.journal("gtk3-form") == []
    deskhand("run", "Type", *model.flags, "--allow", "GTK3-form", "--max-steps", "1", status=1)
    assert desktop.state("gtk3-form") == {"name": "x"}


def test_once_always_deny_and_revoking(unconfined, gateway, model, desktop):
    gateway.share()
    writer, approver = gateway.connect("writer", "write"), gateway.connect(ui=True)

    def ask():
        writer.send("Open it", queueMode="interrupt")
        model.reply_to(model.next(), "computer_use_task", goal="Open it").call(
            "open_app", bundleId="gtk3-form"
        )

    def answer(decision):
        approval = approver.event("approval.requested")["approval"]
        assert "gtk3-form" in approval["presentation"]["title"]
        writer.fails("FORBIDDEN", "approval.resolve", id=approval["id"], decision=decision)
        assert approver.call("approval.resolve", id=approval["id"], decision=decision)["applied"]
        assert not approver.call("approval.resolve", id=approval["id"], decision="deny")["applied"]
        return model.next()

    ask()
    assert "did not allow" in answer("deny").latest
    assert "gtk3-form" not in desktop.call("list_windows")
    ask()
    assert 'button "OK"' in model.reply_to(answer("allow-once"), "read_screen_ax").latest
    ask()
    answer("allow-always")
    ask()
    request = model.next()
    assert 'button "OK"' in request.latest
    assert approver.call("settings.get")["allowedApps"] == ["gtk3-form"]

    approver.call("settings.set", allowedApps=[])
    request.call("read_screen_ax")
    pending = approver.event("approval.requested")["approval"]
    assert approver.call("approval.list")["approvals"] == [pending]
    writer.call("chat.abort", sessionKey="main")
    approver.event("approval.resolved", lambda event: event["approval"]["status"] == "cancelled")
    assert writer.events("approval.requested") == []
