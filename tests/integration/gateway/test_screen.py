"""The `screen` tool's commands and routing rules, over real sockets."""

from support.commands import deskhand

PANEL = {"kind": "panel"}
COMMANDS = [
    ("split_right", {}, {"kind": "split", "direction": "right", "sessionKey": "main"}),
    ("split_down", {"sessionKey": "b"}, {"kind": "split", "direction": "down", "sessionKey": "b"}),
    ("close_pane", {}, {"kind": "close-pane", "sessionKey": "main"}),
    ("focus", {"sessionKey": "b"}, {"kind": "focus", "sessionKey": "b"}),
    ("navigate", {"dock": "right"}, {"kind": "navigate", "sessionKey": "main"}),
    ("sidebar_show", {}, {"kind": "sidebar", "visible": True}),
    ("sidebar_hide", {}, {"kind": "sidebar", "visible": False}),
    ("terminal_show", {"dock": "right"}, {"panel": "terminal", "open": True, "dock": "right"}),
    ("terminal_hide", {"dock": "right"}, {"panel": "terminal", "open": False}),
    ("browser_show", {}, {"panel": "browser", "open": True}),
    ("browser_hide", {}, {"panel": "browser", "open": False}),
    ("desktop_show", {}, {"panel": "desktop", "open": True, "dock": "right"}),
    ("desktop_hide", {}, {"panel": "desktop", "open": False}),
    (
        "portal_show",
        {"environmentId": "main", "dock": "bottom"},
        {"panel": "portal", "open": True, "dock": "bottom", "environmentId": "main"},
    ),
    ("portal_hide", {}, {"panel": "portal", "open": False}),
]


def screen(model, request, action="sidebar_hide", **arguments):
    return model.reply_to(request, "screen", action=action, **arguments)


def counts(*tabs):
    return [len(tab.events("ui.command")) for tab in tabs]


def test_each_action_reaches_the_asking_tab_alone(gateway, model):
    asking, own_other = gateway.connect(ui=True), gateway.connect(ui=True)
    others = gateway.connect("other", ui=True)
    for tab in (own_other, others):
        tab.call("sessions.messages.subscribe", key="main")
    asking.call("sessions.create", key="b")
    asking.send("Arrange")
    request = model.next()
    for action, arguments, command in COMMANDS:
        request = screen(model, request, action, **arguments)
        assert request.latest == '{"ok": true}'
        assert asking.event("ui.command") == {
            "command": PANEL | command,
            "sessionKey": arguments.get("sessionKey", "main"),
        }
    request = screen(model, request, "focus", sessionKey="current")
    here = {"sessionKey": "main"}
    assert asking.event("ui.command") == {"command": {"kind": "focus", **here}, **here}
    for action in ("navigate", "focus", "split_right", "close_pane", "desktop_show"):
        request = screen(model, request, action, sessionKey="nowhere")
        assert request.latest.startswith("INVALID_ARGUMENT: There is no chat")
    assert counts(asking, own_other, others) == [16, 0, 0]

    asking.close()
    reloaded = gateway.connect(ui=True)
    request = screen(model, request)
    assert request.latest.startswith("UNAVAILABLE")
    assert counts(reloaded, own_other, others) == [0, 0, 0]
    reloaded.send("Here I am")
    screen(model, request)
    assert counts(reloaded, own_other, others) == [1, 0, 0]


def test_participants_and_those_who_wait(gateway, model):
    gateway.share()
    first, second, first_again = (gateway.connect(name, "write", ui=True) for name in "aba")
    outsider = gateway.connect("outsider", "admin", ui=True)
    tabs = first, second, first_again, outsider
    run = first.send("one")
    request = model.next()
    assert len({run, first_again.send("two"), outsider.send("three")}) == 3
    request = screen(model, request, user=outsider.person_id)
    assert "is not in this turn" in request.latest
    request = screen(model, request, "terminal_show")
    assert request.latest.startswith("DENIED")
    request = screen(model, request)
    assert counts(*tabs) == [1, 0, 0, 0]

    assert second.send("four") == run
    request = screen(model, request)
    assert all(each in request.latest for each in ("Several", first.person_id, second.person_id))
    request = screen(model, request, user=second.person_id)
    assert counts(*tabs) == [1, 1, 0, 0]

    for scopes in ("read", "write"):
        deskhand("user", "set-scopes", "b", scopes)
    request = screen(model, request, user=second.person_id)
    assert "ask again" in request.latest

    request.say("ok")
    screen(model, model.next()).say("ok")
    assert counts(*tabs) == [1, 1, 1, 0]
    screen(model, model.next())
    assert counts(*tabs) == [1, 1, 1, 1]


def test_a_client_without_the_capability_has_no_screen(gateway, model):
    plain, tab = gateway.connect(), gateway.connect(ui=True)
    plain.send("Hide it")
    request = model.next()
    assert "screen" not in request.tools
    assert "'screen'" not in str(plain.call("tools.effective", sessionKey="main"))
    assert "'screen'" in str(tab.call("tools.effective", sessionKey="main"))
    assert "no such tool" in screen(model, request).latest

    command = {"kind": "sidebar", "visible": False}
    plain.fails("UNAVAILABLE", "ui.command", command=command)
    assert counts(plain, tab) == [0, 0]
    tab.call("ui.command", command=command)
    assert counts(plain, tab) == [0, 1]
