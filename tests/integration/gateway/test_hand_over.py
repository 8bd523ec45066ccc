"""What passes between the chat agent and its tasks, and the pictures that it looks at."""

import base64
import io
import re

from PIL import Image
from support.chat_model import Turn
from support.driver import element, window_id


def pictures(request):
    found = re.findall(r"data:image/png;base64,([\w+/=]+)", str(request.body))
    return [Image.open(io.BytesIO(base64.b64decode(each))) for each in found]


def answer(client, request, question, text):
    request.call("ask_person", question=question)
    client.event("session.message", lambda event: event["message"]["role"] == "question")
    client.send(text)


def test_a_task_hands_back_its_work_and_the_next_goes_on_from_it(gateway, model, desktop):
    client, note = gateway.connect(), desktop.workspace / "note.txt"
    desktop.call("list_windows")
    run = client.send("Write a note")
    turn = Turn(model)
    assert "No window is open." in turn.use("computer_use_task", goal="Write a note")
    editor = turn.use("open_app", bundleId="mousepad")
    answer(client, turn.request, "What should it say?", "Tea")
    turn = Turn(model)
    save = [
        {"action": "fill", "elementID": re.search(r"entry.*@(\w+)", editor)[1], "text": "Tea"},
        {"shortcut": "ctrl+s"},
        {"action": "fill", "target": 'entry "Name"', "text": str(note)},
        {"shortcut": "enter", "expect": "closed"},
    ]
    turn.use("perform_sequence", steps=save)
    result = turn.use("finish", achieved=True, summary="Noted.")
    assert note.read_text() == "Tea"
    assert re.search(r'\nIt asked: "What should it say\?" The answer: ".*> Tea"\n', result)
    assert f'\nFiles written: "{note}"\nWindows left open:\n' in result
    target = rf'Mousepad ".*note.txt - Mousepad" windowID {window_id(editor)} \(the target\)'
    assert re.search(target, result)
    turn.request.say("Done.")
    client.ending(run)

    desktop.open("gtk3-form")  # Somebody else's, and in front.
    client.send("Add milk")
    turn = Turn(model)
    assert re.search(
        rf"(?s)^<desktop>\nNow: .*{target}.*</desktop>.*> Add milk", turn.request.latest
    )
    first, last = model.requests[0], turn.request
    assert first.body["messages"][0] == last.body["messages"][0]
    assert last.everything.count("<desktop>\n") == 1
    opening = turn.use("computer_use_task", goal="Add milk")
    assert re.search(target, opening)
    assert f'ended: "Achieved: Noted."\nIt wrote: "{note}"\n</desktop>\nAdd milk' in opening
    steps = [{"action": "type", "text": " and milk"}, {"shortcut": "ctrl+s"}]
    assert "<activeAppContext>" in turn.use("perform_sequence", steps=steps)
    result = turn.use("finish", achieved=True, summary="Added.")
    assert note.read_text() == "Tea and milk"
    assert f'Files written: "{note}"' in result
    assert "gtk3-form" not in result

    turn.use("computer_use_screenshot")
    Image.new("RGB", (40, 30), "red").save(desktop.workspace / "chart.jpg")
    assert "A picture of 40x30 pixels." in turn.use("workspace_read", path="chart.jpg")
    window, chart = pictures(turn.request)
    assert window.width > 100
    assert chart.getpixel((5, 5))[0] > 250
    assert turn.use("workspace_read", path=str(note)) == "Tea and milk"


def test_a_text_only_model_is_refused_pictures_and_no_answer_leaks(serve, model, desktop):
    client = serve(*model.flags, "--text-only").connect()
    desktop.call("list_windows")
    Image.new("RGB", (40, 30)).save(desktop.workspace / "chart.png")
    client.send("Look, then sign in")
    turn = Turn(model)
    assert "computer_use_screenshot" not in turn.request.tools
    refusal = "UNAVAILABLE: This model takes only text, so it cannot look at a picture."
    assert turn.use("workspace_read", path="chart.png").startswith(refusal)
    assert turn.use("computer_use_screenshot").startswith(refusal)
    assert pictures(turn.request) == []

    turn.use("computer_use_task", goal="Sign in")
    field = element(turn.use("open_app", bundleId="gtk3-form"), "Password")
    answer(client, turn.request, "What do I type?", "try sunshine please")
    turn = Turn(model)
    turn.use("perform", action="fill", elementID=field, text="sunshine")
    assert 'try [password] please"' in turn.use("finish", achieved=True, summary="Signed in.")
    assert "sunshine" not in str(client.history())
