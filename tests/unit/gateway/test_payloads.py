"""Results and events as they are sent, and as the Control UI knows them."""

import json
from pathlib import Path

from support.protocol_types import protocol_types

from deskhand.gateway.protocol.events import ChatDelta, TerminalExited
from deskhand.gateway.protocol.frames import encode

TYPES = Path(__file__).parents[3] / "web/src/gateway/protocol.ts"


def test_the_control_uis_types_are_current():
    assert TYPES.read_text() == protocol_types(), "Run scripts/protocol-types."


def test_only_an_omittable_field_is_left_out():
    exited = TerminalExited(session_id="a", exit_code=None)
    assert json.loads(encode(exited)) == {"sessionId": "a", "exitCode": None}
    delta = ChatDelta(run_id="r", session_key="s", seq=0, delta_text="")
    assert json.loads(encode(delta)).keys() == {"runId", "sessionKey", "seq", "state", "deltaText"}


def test_text_that_is_not_unicode_is_sent():
    delta = ChatDelta(run_id="r", session_key="s", seq=0, delta_text="caf\udce9")
    assert json.loads(encode(delta).encode())["deltaText"] == "caf\udce9"
