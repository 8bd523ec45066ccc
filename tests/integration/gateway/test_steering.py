"""What reaches a task that waits for an answer, and what waits for a later turn."""

from support.chat_model import Turn


def test_only_a_message_that_joins_answers_and_a_cut_link_is_replaced(gateway, model):
    gateway.share()
    tab, other_tab = gateway.connect(ui=True), gateway.connect(ui=True)
    guest = gateway.connect("guest", "write", ui=True)
    run = tab.send("Begin")
    turn = Turn(model)
    turn.use("computer_use_task", goal="Choose a colour")
    turn.request.call("ask_person", question="Which colour?")
    tab.event("session.message", lambda event: event["message"]["role"] == "question")

    def replace_tab(name):
        token, cut = gateway.person(name)["token"], tab.hello["server"]["connId"]
        return gateway.stranger().sign_in(token, ui=True, replaces=cut)

    replace_tab("guest")  # It is not theirs to close.
    assert run not in (guest.send("Red"), other_tab.send("Blue"))
    tab.send("Later", queueMode="followup")
    page = tab.call("chat.history", sessionKey="main")
    assert [(each["state"], each.get("obstacle")) for each in page["messages"][-4:]] == [
        ("running", None),
        ("queued", "other-access"),
        ("queued", "other-tab"),
        ("queued", None),
    ]
    assert page["session"]["inputTokens"] == 200

    successor = replace_tab("owner")
    assert successor.send("Green") == run
    heard = model.next().latest
    assert "> Green" in heard
    assert not any(word in heard for word in ("Red", "Blue", "Later"))

    successor.call("chat.abort", sessionKey="main")
    successor.ending(run)
    assert successor.call("sessions.list")["sessions"][0]["inputTokens"] == 200


def test_one_collected_message_is_cancelled_alone(gateway, model):
    client = gateway.connect()
    client.send("Begin")
    request = model.next()
    params = {"sessionKey": "main", "queueMode": "collect"}
    ids = [
        client.call("chat.send", message=text, idempotencyKey=text, **params)["messageId"]
        for text in ("Apples", "Pears", "Plums")
    ]
    assert client.call("chat.abort", sessionKey="main", messageId=ids[1])["aborted"]
    request.say("Begun.")
    heard = model.next().everything
    assert [word in heard for word in ("Apples", "Pears", "Plums")] == [True, False, True]
    assert ("user", "dropped", "Pears") in client.history()
    assert not client.call("chat.abort", sessionKey="main", messageId=ids[0])["aborted"]
