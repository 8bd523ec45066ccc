"""The workspace, as the chat agent and as people reach it."""

import re
import socket

import httpx2
import pytest
from support.chat_model import Turn
from support.waiting import eventually


@pytest.fixture
def turn(gateway, model):
    gateway.connect(scopes="write").send("Work")
    return Turn(model)


def test_files_are_read_in_pages_and_no_path_leads_out(turn, desktop):
    text = "héllo 世界\r\n" * 2000
    turn.use("workspace_write", path="notes/日本.txt", content=text)
    assert (desktop.workspace / "notes/日本.txt").read_bytes() == text.encode()
    first, offset = re.fullmatch(
        r"(.*)\n\(\d+ more bytes. Go on with offset (\d+).\)",
        turn.use("workspace_read", path="notes/日本.txt"),
        re.DOTALL,
    ).groups()
    assert first + turn.use("workspace_read", path="notes/日本.txt", offset=int(offset)) == text
    assert turn.use("workspace_read") == '"notes" folder'

    turn.bash("echo private >../secret; ln -s .. up; ln -s ../secret link; ln -s ../new dangling")
    for path in ("../secret", "up/secret", "link", "dangling", "/etc/hostname", "~/secret"):
        assert "leads out" in turn.use("workspace_read", path=path)
        assert "leads out" in turn.use("workspace_write", path=path, content="planted")
    assert (desktop.home / "secret").read_text() == "private\n"
    assert not (desktop.home / "new").exists()
    turn.bash("mkfifo pipe; printf 'a\\0b' >binary")
    assert "not a file" in turn.use("workspace_read", path="pipe")
    assert "not UTF-8 text" in turn.use("workspace_read", path="binary")
    assert "null byte" in turn.use("workspace_read", path="a\0b")


def test_commands_have_deadlines_bounds_and_a_background(turn, desktop):
    assert turn.bash("echo $PWD; echo bad >&2; exit 3") == (
        f"Exit status 3.\n{desktop.workspace}\nbad"
    )
    flood = turn.bash("seq 2000000")
    assert len(flood) < 13_000
    assert re.search(r"\n1\n2\n.*bytes left out.*\n2000000$", flood, re.DOTALL)
    assert "Stopped after 0.2 s" in turn.bash("sleep 611 & sleep 612", timeout_seconds=0.2)
    assert turn.bash("cat") == "Exit status 0."

    waiter = "echo up; until [ -e go ]; do sleep 0.02; done; echo later; touch went; sleep 613"
    assert turn.bash(waiter, background=True) == "Running as processId p1.\nup"
    turn.bash("touch go; until [ -e went ]; do sleep 0.02; done")
    assert turn.use("workspace_bash", processId="p1") == "Running as processId p1.\nlater"
    assert "signal 15" in turn.use("workspace_bash", processId="p1", stop=True)
    eventually(lambda: "sleep" not in desktop.shell("cat /proc/[0-9]*/comm; true"))


def test_stop_ends_a_command(gateway, turn, desktop):
    turn.request.call("workspace_bash", command="touch begun; sleep 600")
    eventually((desktop.workspace / "begun").exists)
    gateway.connect().call("chat.abort", sessionKey="main")
    eventually(lambda: "sleep" not in desktop.shell("cat /proc/[0-9]*/comm; true"))


def test_they_are_for_the_chat_agent_alone(gateway, turn):
    client = gateway.connect()
    result = client.call("tools.invoke", name="workspace_bash", args={"command": "true"})
    assert not result["ok"]
    turn.use("computer_use_task", goal="Look")
    assert not any(name.startswith("workspace") for name in turn.request.tools)


def test_unconfined_each_command_is_asked_for(unconfined, gateway, model, turn, desktop):
    assert "DENIED" in turn.bash("touch unasked")
    approver = gateway.connect(ui=True)
    for decision in ("deny", "allow-once"):
        turn.request.call("workspace_bash", command=f"touch {decision}")
        approval = approver.event("approval.requested")["approval"]
        assert approval["presentation"]["commandText"] == f"touch {decision}"
        approver.call("approval.resolve", id=approval["id"], decision=decision)
        turn.request = model.next()
    assert [path.name for path in desktop.workspace.iterdir()] == ["allow-once"]


def test_uploads_and_downloads(gateway, desktop):
    client, name = gateway.connect(scopes="write"), 'in/a "b"\n<é>.html'
    content = bytes(range(256)) * 20_000

    def url(method, path=name, **params):
        ticket = client.call(f"files.{method}", environmentId="main", path=path, **params)
        return gateway.origin + ticket["url"]

    assert httpx2.put(used := url("upload"), content=content, timeout=60).status_code == 204
    assert httpx2.put(used, content=b"again").status_code == 403
    assert httpx2.put(url("upload"), content=b"again").status_code == 409
    assert httpx2.put(url("download"), content=b"again").status_code == 403
    assert httpx2.put(url("upload", "../out"), content=b"x").status_code == 400
    assert httpx2.get(f"{gateway.origin}/files/guess").status_code == 403
    gateway.connect("reader", "read").fails("FORBIDDEN", "files.list", environmentId="main")
    client.fails("INVALID_REQUEST", "files.download", environmentId="main", path="/etc/passwd")

    def begin_upload(size):
        connection = socket.create_connection(("127.0.0.1", gateway.port))
        target = url("upload", replace=True).removeprefix(gateway.origin)
        head = f"PUT {target} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
        connection.sendall(head.encode() + b"a part")
        return connection

    with begin_upload(2**40) as huge:
        assert b" 413 " in huge.recv(100)
    with begin_upload(1000):
        eventually(lambda: len(list(desktop.workspace.glob("in/*"))) == 2)
    eventually(lambda: len(list(desktop.workspace.glob("in/*"))) == 1)

    (entry,) = client.call("files.list", environmentId="main", path="in")["entries"]
    assert (entry["name"], entry["size"]) == (name[3:], len(content))
    download = httpx2.get(url("download"), timeout=60)
    assert download.content == content
    assert download.headers["content-disposition"].endswith("a%20%22b%22%0A%3C%C3%A9%3E.html")
    assert download.headers["content-type"] == "application/octet-stream"
