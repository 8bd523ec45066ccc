"""Files that go into a chat and come out of it, and the pictures of its steps."""

import base64
import io
from itertools import groupby

import httpx2
import pytest
from PIL import Image
from support.chat_model import Turn
from support.driver import element

from deskhand.config.paths import DesktopPaths
from deskhand.gateway.chat.queue import MOST_WAITING

PASSWORD = "mirthful-quince-71"


@pytest.fixture
def workspace(deskhand_home):
    return DesktopPaths("main").workspace


def attachment(name, content):
    return {"fileName": name, "mimeType": "x/y", "content": base64.b64encode(content).decode()}


def listed(message, session="main"):
    """By path, what asks for each of its files."""
    return {
        each["path"]: {"sessionKey": session, "messageId": message["id"], "index": index}
        for index, each in enumerate(message.get("files", ()))
    }


def fetch(gateway, ticket):
    return httpx2.get(gateway.origin + ticket["url"], trust_env=False, timeout=90)


def test_files_go_in_and_come_out_for_those_who_may_see_the_chat(gateway, model, workspace):
    owner, reader = gateway.connect(), gateway.connect("reader", "read")
    Image.new("RGB", (8, 6), "red").save(png := io.BytesIO(), "PNG")
    sent = [attachment(name, name.encode()) for name in ("a.txt", "../a.txt", "C:\\x\\a.txt")]
    sent.append(attachment("dot.dat", png.getvalue()))
    run = owner.send("Look", attachments=sent, idempotencyKey="once")
    assert owner.send("Look", attachments=sent, idempotencyKey="once") == run
    turn = Turn(model)
    names = ["a.txt", "a (2).txt", "a (3).txt", "dot.dat"]
    assert sorted(path.name for path in workspace.iterdir()) == sorted(names)
    assert (workspace / "a.txt").read_text() == "a.txt"
    assert turn.request.everything.count("data:image/png;base64,") == 1
    told = turn.request.everything.partition('"attachments": ["')[2].partition('"')[0]
    assert turn.bash(f"cat '{told}'").endswith("\na.txt")

    turn.bash("echo more >> a.txt; mkdir out; echo '<b>' > out/page.html; echo s > out/$(echo c)")
    turn.bash("echo x > .hidden; echo x > gone; rm gone; ln -s /etc/passwd link; touch $'caf\\xe9'")
    assert owner.send("", attachments=[attachment("a.txt", b"later")]) == run
    turn.bash("true")
    assert "a (4).txt" in turn.request.latest
    turn.request.say("See [it](<a (2).txt>), [no](link), [no](../.bashrc), [no](https://a.test/c).")
    files = listed(owner.ending(run)["message"])
    assert set(files) == {"a (2).txt", "a.txt", "out/page.html", "out/c", "caf\udce9"}

    page = fetch(gateway, owner.call("chat.file.download", **files["out/page.html"]))
    assert (page.text, page.headers["content-type"]) == ("<b>\n", "application/octet-stream")
    assert owner.call("chat.file.preview", **files["out/c"])["text"] == "s\n"
    owner.fails("NOT_FOUND", "chat.file.download", **files["out/c"] | {"index": 99})
    for method in ("chat.file.preview", "chat.file.download"):
        reader.fails("FORBIDDEN", method, **files["a.txt"])
        reader.fails("NOT_FOUND", method, **files["a.txt"] | {"sessionKey": "mine"})

    # A reader gets what the chat showed, and nothing else of its workspace.
    gateway.share(visibility="read-only")
    assert fetch(gateway, reader.call("chat.file.download", **files["a.txt"])).text == "a.txtmore\n"
    (answer,) = [each for each in reader.whole_history("main") if each["role"] == "assistant"]
    assert listed(answer) == {path: files[path] for path in ("a (2).txt", "a.txt", "out/page.html")}
    assert "other work" in reader.fails("FORBIDDEN", "chat.file.preview", **files["out/c"]).message
    ticket = reader.call("chat.file.download", **files["a.txt"])
    (workspace / "a.txt").write_text("private")
    assert fetch(gateway, ticket).status_code == 400
    assert "changed" in reader.fails("FORBIDDEN", "chat.file.preview", **files["a.txt"]).message
    assert owner.call("chat.file.preview", **files["a.txt"])["hasChanged"]
    reader.call("sessions.messages.subscribe", key="main")
    run, turn = owner.send("Again"), Turn(model)
    turn.bash("echo x > named.txt")
    (workspace / "from a terminal.txt").touch()
    turn.request.say("Done.")
    assert set(listed(owner.ending(run)["message"])) == {"named.txt", "from a terminal.txt"}
    assert set(listed(reader.ending(run)["message"])) == {"named.txt"}
    assert "from a terminal" not in str(reader.events("session.message"))
    ticket = reader.call("chat.file.download", **files["out/page.html"])
    gateway.share(visibility="draft")
    assert fetch(gateway, ticket).status_code == 403

    # Neither of two chats at work in one workspace lists the other's files.
    stopped, first = owner.send("One"), Turn(model)
    first.use("workspace_write", path="one.txt", content="1")
    run, second = owner.send("Two", "other"), Turn(model)
    second.bash("echo 2 > two.txt")
    first.bash("echo 1 > one.txt")
    second.request.say("Done.")
    assert set(listed(owner.ending(run)["message"])) == {"two.txt"}
    owner.call("chat.abort", sessionKey="main")
    owner.ending(stopped)
    assert set(listed(owner.whole_history("main")[-2])) == {"one.txt"}

    # A message that is refused leaves no file behind.
    owner.send("Wait")
    Turn(model)
    for _ in range(MOST_WAITING):
        owner.send("More")
    refused = {"message": "", "idempotencyKey": "full", "attachments": [attachment("left", b"")]}
    owner.fails("UNAVAILABLE", "chat.send", sessionKey="main", **refused)
    assert not (workspace / "left").exists()


def test_steps_keep_pictures_with_no_password_for_those_who_may_see_the_chat(
    gateway, model, desktop
):
    owner, reader = gateway.connect(), gateway.connect("reader", "read")
    run, turn = owner.send("Log in"), Turn(model)
    turn.use("computer_use_task", goal="Log in")
    form = turn.use("open_app", bundleId="gtk3-form")
    for name in ("Name", "Password"):  # It is not yet known as a password in the first.
        turn.use("perform", action="fill", elementID=element(form, name), text=PASSWORD)
    turn.use("perform", action="click", elementID=element(form, "Reveal"))
    turn.use("finish", achieved=True, summary="Done.")
    turn.request.say("Done.")
    owner.ending(run)
    steps = [each["id"] for each in owner.whole_history("main") if "window" in each]

    def grey_fields(client, step):
        if not (
            image := client.call("chat.stepPicture", sessionKey="main", messageId=step)["image"]
        ):
            return None
        grey = Image.open(io.BytesIO(base64.b64decode(image))).convert("L")
        middle = (grey.getpixel((grey.width * 2 // 3, y)) for y in range(grey.height))
        runs = groupby(abs(level - 128) < 12 for level in middle)
        return sum(len([*pixels]) // 25 for is_grey, pixels in runs if is_grey)

    assert [grey_fields(owner, step) for step in steps] == [0, None, 1, 2]
    reader.fails("FORBIDDEN", "chat.stepPicture", sessionKey="main", messageId=steps[0])
    assert reader.call("chat.stepPicture", sessionKey="mine", messageId=steps[0])["image"] is None
    gateway.share(visibility="read-only")
    assert grey_fields(reader, steps[3]) == 2


@pytest.mark.slow
def test_a_routine_hands_over_the_file_that_it_saved(serve, desktop, workspace):
    gateway = serve()
    owner, reader = gateway.connect(), gateway.connect("reader", "read")
    gateway.share(visibility="read-only")
    desktop.call("list_windows")
    (workspace / "note.txt").touch()
    steps = ("open-file: note.txt\n    with: mousepad", "type: Hello", "press: ctrl+s")
    text = "version: 2\nsteps:\n" + "".join(f"  - {step}\n" for step in steps)
    owner.call("routines.save", name="note", text=text)
    run = owner.call("routines.run", name="note", sessionKey="main", idempotencyKey="a")["runId"]
    assert owner.ending(run)["state"] == "final"
    *_, opened, typed, saved, answer = owner.whole_history("main")
    assert all("note.txt" in step["window"] for step in (opened, typed, saved))
    ticket = reader.call("chat.file.download", **listed(answer)["note.txt"])
    assert fetch(gateway, ticket).text == "Hello"
