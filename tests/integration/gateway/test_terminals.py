"""Terminals, on the wire."""

import pytest
from support.schema import check_frames
from support.waiting import eventually


def output_until(client, wanted):
    text = ""
    while wanted not in text:
        text += client.event("terminal.data")["data"]
    return text


@pytest.mark.slow
def test_a_terminal_keeps_text_whole_resizes_and_outlives_the_gateway(gateway, desktop):
    client, other = gateway.connect(), gateway.connect("other")
    gateway.connect("writer", "write").fails("FORBIDDEN", "terminal.open", cols=80, rows=24)
    opened = client.call("terminal.open", cols=80, rows=24)
    terminal = {"sessionId": opened["sessionId"]}
    assert (opened["cwd"], opened["confined"]) == (str(desktop.workspace), True)

    def enter(line):
        client.call("terminal.input", **terminal, data=f"{line}\r")

    enter(r"stty -echo; printf 'half''way\xe4\xb8'; read; printf '\x96\xe7\x95\x8c'")
    output_until(client, "halfway")
    enter("")
    assert output_until(client, "界").startswith("世界")
    client.call("terminal.resize", **terminal, cols=111, rows=33)
    enter("stty size")
    output_until(client, "33 111")
    assert other.events("terminal.data") == []
    other.fails("NOT_FOUND", "terminal.input", **terminal, data="x")
    assert {"TerminalOpenResult", "TerminalDataEvent"} <= check_frames(client)

    gateway.kill()
    gateway.start()
    client = gateway.connect()
    assert "halfway世界" in client.call("terminal.attach", **terminal)["buffer"]
    enter("exit 7")
    assert client.event("terminal.exit")["exitCode"] == 7
    client.fails("NOT_FOUND", "terminal.attach", **terminal)
    check_frames(client)


def test_a_flood_can_be_interrupted_and_closing_ends_what_runs(gateway, desktop):
    client = gateway.connect()
    terminal = {"sessionId": client.call("terminal.open", cols=80, rows=24)["sessionId"]}
    client.call("terminal.input", **terminal, data="yes\r")
    output_until(client, "y\r\n" * 1000)
    client.call("terminal.input", **terminal, data="\x03")
    client.event("terminal.data", lambda event: "$ " in event["data"])
    client.call("terminal.input", **terminal, data="sh -c 'echo a$((1+1)); exec sleep 600'\r")
    client.event("terminal.data", lambda event: "a2" in event["data"])
    other = gateway.connect()

    def listed():
        return [(s["sessionId"], s["title"]) for s in other.call("terminal.list")["sessions"]]

    eventually(lambda: listed() == [(terminal["sessionId"], "sleep")])
    assert "TerminalListResult" in check_frames(other)
    client.call("terminal.close", **terminal)
    client.event("terminal.exit")
    desktop.shell("while grep -qs sleep /proc/[0-9]*/comm; do :; done")
