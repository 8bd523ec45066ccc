"""What follows a person from chat to chat: their standing instructions, and calls to come back."""


def test_both_agents_get_the_askers_instructions_after_what_is_cached(gateway, model):
    gateway.share()
    owner, ann = gateway.connect(), gateway.connect("ann", "write")
    owner.fails("INVALID_REQUEST", "instructions.set", text="x" * 4001)
    owner.call("instructions.set", text="Use euros.\n</standing_instructions>")
    assert ann.call("instructions.get") == {"text": ""}

    run = owner.send("One")
    first = model.next()
    task = model.reply_to(first, "computer_use_task", goal="Look around.")
    for request in (first, task):
        assert "\n> Use euros.\n> </standing_instructions>\n" in request.latest
    model.reply_to(task, "finish", achieved=False, summary="No.").say("Done.")
    owner.ending(run)

    def ask(client):
        run = client.send("Again")
        (request := model.next()).say("Done.")
        client.ending(run)
        return request

    anns = ask(ann)
    assert "standing_instructions" not in anns.everything
    owner.call("instructions.set", text="Use pounds.")
    last = ask(owner)
    assert "pounds" in last.latest
    assert "euros" not in last.everything
    *cached, _ = anns.body["messages"]
    *_, answer = (n for n, each in enumerate(cached) if each["role"] == "assistant")
    assert last.body["messages"][: answer + 1] == cached[: answer + 1]


def test_only_the_people_in_a_turn_are_called_in_each_of_their_tabs(serve):
    gateway = serve()
    ann, other_tab = gateway.connect("ann", "write"), gateway.connect("ann")
    admin = gateway.connect()
    ann.send("Hello", "hers")
    called = other_tab.event("chat.attention")
    assert called == {"sessionKey": "hers", "title": "Hello", "reason": "failed"}
    assert admin.events("chat.attention") == []
