"""Whatever a parser is given, it returns a result or its own clear error."""

import asyncio
import json
import struct
from contextlib import suppress
from types import SimpleNamespace

from hypothesis import example, given
from hypothesis import strategies as st

from deskhand.backend.keys import NAMED_KEYS, parse_shortcut
from deskhand.backend.types import App, Window
from deskhand.config.settings import Rules
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Conversation, DesktopState
from deskhand.desktop.policy.guard import Guard
from deskhand.desktop.target import target
from deskhand.errors import Code, ToolError
from deskhand.gateway.http import rfb
from deskhand.gateway.methods import METHODS
from deskhand.gateway.portals import rewriting
from deskhand.gateway.portals.heads import Head
from deskhand.gateway.portals.portal import TOKEN_PARAMETER, Portal
from deskhand.gateway.protocol import frames
from deskhand.ipc import protocol
from deskhand.reply import Element, Reply
from deskhand.text import escape
from deskhand.tree.geometry import Rect

TEXT = st.text(st.characters() | st.sampled_from('\ud800\0\n"/'), max_size=8)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | TEXT
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(TEXT, SCALARS, max_size=2)
TOO_DEEP, TOO_LONG = b"[" * 100_000, b"9" * 5000


def pieces(*words):
    """Noise alone would seldom get past a parser's first check."""
    return st.lists(st.sampled_from(words) | TEXT, max_size=8).map("".join)


@st.composite
def damaged(draw, *samples):
    """One of these frames as bytes: whole, with other values or fewer, or with bytes replaced."""
    frame = dict(draw(st.sampled_from(samples)))
    frame |= draw(st.dictionaries(st.sampled_from(list(frame)), VALUES, max_size=2))
    frame.pop(draw(st.sampled_from([None, None, None, *frame])), None)
    line = json.dumps(frame).encode()
    if draw(st.integers(0, 3)) == 3:
        cut = draw(st.integers(0, len(line)))
        return line[:cut] + draw(st.binary(max_size=3)) + line[cut + 1 :]
    return line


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


@given(damaged({"id": 1, "method": "Call", "params": {"tool": "wait"}}, {"method": "cancel"}))
@example(TOO_DEEP)
@example(TOO_LONG)
def test_requests_to_a_desktop(line):
    with suppress(ToolError):
        request = protocol.request_from(line)
        assert all(map(isinstance, request, (int, str, dict, str, dict)))


BUTTON = Element("button", "OK", "", ("focused",), "OK", "")


@given(
    damaged(
        {"protocol": protocol.PROTOCOL},
        json.loads(protocol.encode({"answer": Reply("Done.", b"PNG", "Done", (BUTTON,))})),
        {"code": "DENIED", "cause": "No.", "advice": "", "kind": "ToolError"},
        {
            "code": "DENIED",
            "cause": "No.",
            "advice": "",
            "kind": "AppNotAllowed",
            "app": ["a", "A"],
        },
    )
)
def test_answers_from_a_desktop(line):
    with suppress(ToolError):
        assert protocol.greeting_from(line, "main")["protocol"] == protocol.PROTOCOL
    try:
        told = protocol.reply_from(protocol.answer_in(protocol.decode(line))).text
    except ToolError as error:
        told = error.message
    assert isinstance(told, str)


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


@given(
    pieces("GET ", "//", f"?{TOKEN_PARAMETER}=", "&", " HTTP/1.1", "HTTP/1.1 101", "\r", "\n"),
    st.lists(pieces("Cookie:", "Set-Cookie:", "Location:", "Origin:", "; domain=", ":", "\n")),
)
def test_portal_heads(first_line, lines):
    data = "\r\n".join((first_line, *lines, "", "")).encode(errors="replace")
    try:
        head = reading(data, Head.read)
    except ValueError:
        return
    portal = Portal(None, 8000, "App", "/", None)
    assert not portal.holder_of(rewriting.split_token(head.first_line)[1] or "")
    for rewrite in (rewriting.for_app, rewriting.for_browser):
        rewrite(head, portal, "http://localhost:1")
        assert head.encode().count(b"\n") == len(head.fields) + 2
        assert len(reading(head.encode(), Head.read).fields) == len(head.fields)


@given(st.text(st.characters(min_codepoint=0x21, max_codepoint=0x7FF), min_size=1))
@example("voilà")
def test_a_portal_keeps_every_byte_of_a_value(value):
    data = f"GET / HTTP/1.1\r\nX-Name: {value}\r\n\r\n".encode()
    assert reading(data, Head.read).encode() == data


@given(pieces("ctrl", "Shift", "⌘", "+", "-", " ", "a", "İ", "plus", "Page Up", "space", "F5"))
def test_shortcuts(text):
    try:
        chord = parse_shortcut(text)
    except ValueError as error:
        chord, problem = None, str(error)
    if chord:
        assert chord.key in (*NAMED_KEYS, "ctrl", "alt", "shift", "super") or len(chord.key) == 1
        assert parse_shortcut(str(chord)) == chord
    else:
        assert problem.startswith("shortcut must be one key")


@given(pieces("7", "8", "/", "7/", "1", "2", "²", " ", "Notes"), st.lists(TEXT, max_size=2))
def test_window_ids(window_id, titles):
    app, bounds = App("notes", "Notes", frozenset()), Rect(0, 0, 9, 9)
    windows = [Window(n, 7, title, app, bounds) for n, title in enumerate(["Notes", *titles], 1)]
    backend, desktop = SimpleNamespace(windows=lambda: windows), DesktopState()
    guard = Guard(backend, Rules(), desktop.secrets)
    context = Context(desktop, Conversation(windows), guard, backend)
    by_title = (f"7/{escape(each.title)}" for each in windows)
    for asked in filter(None, (window_id, *by_title)):
        try:
            found = target(context, asked)
        except ToolError as error:
            outcome = error.code, error.message.encode().count(b"\n")
            assert outcome in ((Code.WINDOW_NOT_FOUND, 0), (Code.AMBIGUOUS_WINDOW, 0))
        else:
            titled = (f"7/{found.title}", f"7/{escape(found.title)}")
            assert asked.lstrip() in titled or "".join(asked.split()) == found.stable_id
    assert all(target(context, each.stable_id) == each for each in windows)
