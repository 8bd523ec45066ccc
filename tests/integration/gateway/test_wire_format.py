"""The published client and schema, and clients that do not keep to the protocol."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.gateway import Refused
from support.schema import WEB, check_frames
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol.frames import RpcError, parse_params, parse_request


def test_the_published_client_chats_and_gets_a_ui_command(gateway, model):
    def answer(request):
        if '"ok": true' in request.latest:
            request.say("Hidden.")
        else:
            request.call("screen", action="sidebar_hide")

    model.answer_all = answer
    token = gateway.person("writer", "write")["token"]
    printed = subprocess.check_output(
        ["node", "--input-type=module"],
        input=(Path(__file__).parents[2] / "fixtures/published_client.mjs").read_bytes(),
        env=os.environ | {"GATEWAY_URL": gateway.ws, "GATEWAY_TOKEN": token},
        cwd=WEB,
    )
    last = {frame["event"]: frame["payload"] for frame in map(json.loads, printed.splitlines())}
    assert last["ui.command"]["command"] == {"kind": "sidebar", "visible": False}
    assert last["chat"]["message"]["content"][0]["text"] == "Hidden."


def test_frames_fit_the_published_schema(unconfined, gateway, model):
    client = gateway.connect(ui=True)
    client.call("sessions.create", key="main", label="One")
    run = client.send("Arrange it")
    request = model.reply_to(model.next(), "screen", action="split_right")
    request = model.reply_to(request, "screen", action="terminal_show", dock="bottom")
    request.say("Done.")
    client.ending(run)
    run = client.send("Fail")
    model.next().fail(401)
    client.ending(run)
    run = client.send("Stop")
    model.next()
    client.call("sessions.list")
    client.call("chat.abort", sessionKey="main")
    client.call("tools.catalog")
    client.call("tools.effective", sessionKey="main")
    client.call("ui.command", command={"kind": "sidebar", "visible": True})
    client.call("tools.invoke", name="list_windows")
    client.call("tools.invoke", name="no_such_tool")
    invoked = client.start("tools.invoke", name="open_app", args={"bundleId": "gtk3-form"})
    approval = client.event("approval.requested")["approval"]
    client.call("approval.get", id=approval["id"])
    client.call("approval.resolve", id=approval["id"], kind="plugin", decision="deny")
    client.result(invoked)
    client.call("sessions.delete", key="main")
    client.fails("NOT_FOUND", "sessions.patch", key="main")
    gateway.process.terminate()
    client.event("shutdown")

    assert check_frames(client) >= {
        *("HelloOk", "ChatEvent", "AgentEvent", "UiCommandParams", "UiCommandResult"),
        *("SessionRow", "SessionsCreateResult", "SessionsDeleteResult", "ShutdownEvent"),
        *("ToolsCatalogResult", "ToolsEffectiveResult", "ToolsInvokeResult"),
        *("ApprovalSnapshot", "ApprovalGetResult", "ApprovalResolveResult"),
    }
    assert set(client.methods.values()) - {"connect"} <= set(client.hello["features"]["methods"])
    assert {f["event"] for f in client.frames if "event" in f} <= set(
        client.hello["features"]["events"]
    )


def refusal(client, frame):
    client.socket.send(frame)
    return client.take(lambda each: each.get("ok") is False)["error"]


def test_bad_clients_get_the_cause_and_disturb_nobody(gateway, model):
    bystander = gateway.connect()
    run = bystander.send("Hello")
    silent = gateway.stranger()

    for first_frame, words in {
        "{": "not JSON",
        b"\x00": "binary",
        '{"type": "req", "id": "1", "method": "health"}': "must be connect",
        '{"type": "req", "id": "1", "method": "connect"}': "minProtocol",
    }.items():
        stranger = gateway.stranger()
        assert words in refusal(stranger, first_frame)["message"]
        assert stranger.close_code() == 1008
    with pytest.raises(Refused, match="protocol 4 only"):
        gateway.stranger().sign_in(gateway.person("owner")["token"], minProtocol=5, maxProtocol=5)
    (stranger := gateway.stranger()).socket.send("x" * 65 * 2**10)
    assert stranger.close_code() == 1009

    client = gateway.connect()
    for frame in ("[]", "[" * 100_000, '{"id": 1}', '{"type": "event", "id": "a"}'):
        assert refusal(client, frame)["code"] == "INVALID_REQUEST"
    assert "unknown method" in client.fails("INVALID_REQUEST", "config.apply").message
    good = {"sessionKey": "other", "message": "a", "idempotencyKey": "a"}
    for name, value in (
        *(("message", each) for each in (" ", 5, "x" * 100_001, "\ud800")),
        *(("sessionKey", ""), ("queueMode", "later"), ("attachments", [{}])),
    ):
        assert name in client.fails("INVALID_REQUEST", "chat.send", **good | {name: value}).message
    assert client.call("health", padding="x" * 20 * 2**20)["ok"]
    header_of_26_mib = b"\x81\xff" + (26 * 2**20).to_bytes(8) + bytes(4)
    client.socket.socket.sendall(header_of_26_mib)
    assert client.close_code() == 1009

    model.next().say("Unharmed.")
    assert bystander.ending(run)["state"] == "final"
    assert [each["key"] for each in bystander.call("sessions.list")["sessions"]] == ["main"]
    assert silent.close_code() == 1008
    assert "No connect request" in silent.socket.close_reason


def test_the_frame_limit_rises_with_connect(gateway):
    header_of_1_mib = b"\x81\xff" + (2**20).to_bytes(8) + bytes(4)
    (stranger := gateway.stranger()).socket.socket.sendall(header_of_1_mib)
    assert stranger.close_code() == 1009
    (stranger := gateway.stranger()).socket.send(["x" * 40 * 2**10] * 2)
    assert stranger.close_code() == 1009
    assert gateway.connect().call("health", padding="x" * 2**20)["ok"]


def test_a_client_that_stops_reading_is_dropped_and_slows_nobody(serve):
    gateway = serve()
    client = gateway.connect()
    for _ in range(10):
        client.ending(client.send("x" * 100_000))

    protocol = ClientProtocol(parse_uri(gateway.ws))
    protocol.send_request(protocol.connect())
    with socket.create_connection(("127.0.0.1", gateway.port)) as deaf:

        def send(method, **params):
            frame = {"type": "req", "id": "1", "method": method, "params": params}
            protocol.send_text(json.dumps(frame).encode())
            deaf.sendall(b"".join(protocol.data_to_send()))

        def flood():
            for _ in range(2000):
                send("chat.history", sessionKey="main")
                assert client.call("health")["ok"]

        deaf.sendall(b"".join(protocol.data_to_send()))
        protocol.receive_data(deaf.recv(4096))
        auth = {"token": gateway.person("owner")["token"]}
        send(
            "connect", minProtocol=4, maxProtocol=4, client={}, scopes=["operator.read"], auth=auth
        )
        with pytest.raises(ConnectionError):
            flood()
    assert len(client.history()) == 20


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


@given(st.data(), st.sampled_from(sorted(METHODS)))
def test_any_frame_is_understood_or_refused(data, name):
    model = METHODS[name].params
    names = [field.alias for field in model.model_fields.values()]
    params = st.fixed_dictionaries({}, optional=dict.fromkeys(names, JSON))
    whole = {"type": st.just("req"), "id": st.just("1"), "method": st.just(name)}
    frame = st.fixed_dictionaries(whole | {"params": params | JSON}) | JSON
    try:
        request = parse_request(data.draw(frame.map(json.dumps) | st.text()))
        outcome = parse_params(model, request.params)
    except RpcError as error:
        outcome = error
    assert isinstance(outcome, model) or outcome.fault == "INVALID_REQUEST"
