"""Whatever a parser is given, it returns a result or its own clear error."""

import json
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from hypothesis import example, given
from hypothesis import strategies as st
from support.fuzzing import TEXT, TOO_DEEP, TOO_LONG, damaged, pieces

from deskhand.backend.keys import NAMED_KEYS, parse_shortcut
from deskhand.backend.types import App, Window
from deskhand.config.settings import Rules
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Conversation, DesktopState
from deskhand.desktop.policy.guard import Guard
from deskhand.desktop.target import target
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol
from deskhand.reply import Element, Reply
from deskhand.text import escape
from deskhand.tree.geometry import Rect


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
    backend = SimpleNamespace(windows=lambda: windows)
    desktop = DesktopState(Path("workspace"), openers=None)
    guard = Guard(backend, Rules(), desktop.passwords)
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
