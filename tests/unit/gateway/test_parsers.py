"""Whatever a client or an app sends, the Gateway understands it or refuses it."""

import asyncio
import json
import struct
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.fuzzing import TOO_DEEP, TOO_LONG, VALUES, damaged, pieces

from deskhand.gateway.http import rfb
from deskhand.gateway.methods import METHODS
from deskhand.gateway.portals import rewriting
from deskhand.gateway.portals.heads import UNREADABLE, read_request, read_response
from deskhand.gateway.portals.portal import TOKEN_PARAMETER, Portal
from deskhand.gateway.protocol import frames


def reading(data, parse):
    async def run():
        reader = asyncio.StreamReader()
        reader.feed_data(data)
        reader.feed_eof()
        return await parse(reader)

    return asyncio.run(run())


@given(damaged({"type": "req", "id": "1", "method": "health", "params": {}}))
@example(TOO_DEEP)
@example(TOO_LONG)
def test_gateway_frames(line):
    try:
        request = frames.parse_request(line.decode(errors="surrogateescape"))
    except frames.BadFrame as error:
        answer = json.loads(frames.response(error.request_id, error).encode())
        assert answer["error"]["code"] == "INVALID_REQUEST"
    else:
        assert [request.id, request.method] == [json.loads(line)[key] for key in ("id", "method")]


@given(st.lists(VALUES, min_size=1, max_size=4))
def test_every_methods_parameters(values):
    for method in METHODS.values():
        names = [field.alias for field in method.params.model_fields.values()]
        for params in (values[0], dict(zip(names, values, strict=False))):
            try:
                outcome = frames.parse_params(method.params, params)
            except frames.RpcError as error:
                outcome = json.loads(frames.response("1", error).encode())["error"]["code"]
            assert isinstance(outcome, method.params) or outcome == "INVALID_REQUEST"


KEY, POINTER, REDRAW = b"\4" + bytes(7), b"\5" + bytes(5), b"\3" + bytes(9)
ENCODINGS = struct.pack(">BxHii", 2, 2, 7, -316)
CUT_TEXT = struct.pack(">B3xi", 6, len(KEY)) + KEY
FENCE = struct.pack(">B7xB", 248, len(POINTER)) + POINTER


def relayed(data, has_control):
    async def collect(reader):
        messages = []
        with suppress(ValueError, EOFError):
            async for message in rfb.allowed_messages(reader, has_control):
                messages.append(message)
        return messages

    return reading(data, collect)


@given(
    st.lists(
        st.sampled_from([KEY, POINTER, REDRAW, ENCODINGS, CUT_TEXT, FENCE]) | st.binary(max_size=12)
    ).map(b"".join)
)
def test_rfb_passes_on_whole_messages_and_no_input_from_a_watcher(data):
    messages = relayed(data, has_control=True)
    assert relayed(b"".join(messages), has_control=True) == messages
    assert relayed(data, has_control=False) == [m for m in messages if m[0] not in (4, 5, 255)]


FIELDS = st.lists(
    st.tuples(
        st.sampled_from(["Cookie", "Set-Cookie", "Location", "Origin", "Referer", " "]),
        pieces("a=b", "; domain=", "http://localhost:8000", ":", " ", "\r", "\n"),
    ).map(":".join),
    max_size=3,
)


@given(pieces("/", "//", f"?{TOKEN_PARAMETER}=", "&"), st.sampled_from([101, 200]), FIELDS)
def test_portal_heads(target, status, lines):
    portal = Portal(None, 8000, "App", "/", None)
    assert not portal.holder_of(
        rewriting.split_token(target.encode(errors="replace").decode())[1] or ""
    )
    for start, read, rewrite in (
        (f"GET /{target} HTTP/1.1\r\nHost: a", read_request, rewriting.for_app),
        (f"HTTP/1.1 {status} Fine", read_response, rewriting.for_browser),
    ):
        try:
            head = reading("\r\n".join((start, *lines, "", "")).encode(errors="replace"), read)
        except UNREADABLE:
            continue
        rewrite(head, portal, "http://localhost:1")
        assert head.encode().count(b"\n") == len(head.fields) + 2
        assert len(reading(head.encode(), read).fields) == len(head.fields)


@given(st.text(st.characters(min_codepoint=0x21, max_codepoint=0x7FF), min_size=1))
@example("voilà")
def test_a_portal_keeps_every_byte_of_a_value(value):
    for start, read in (("GET / HTTP/1.0", read_request), ("HTTP/1.0 200 Ça va", read_response)):
        data = f"{start}\r\nX-Name: {value}\r\n\r\n".encode()
        assert reading(data, read).encode() == data


def test_a_portal_takes_a_target_with_any_letters():
    data = "GET /a%20b?q=é HTTP/1.1\r\nHost: a\r\n\r\n".encode()
    assert reading(data, read_request).target == "/a%20b?q=%C3%A9"


def test_a_second_request_cannot_hide_in_a_head():
    with pytest.raises(UNREADABLE):
        reading(b"GET / HTTP/1.1\nHost: a\n\nGET /b HTTP/1.1\r\nHost: a\r\n\r\n", read_request)
