"""Arguments and limits, which need no desktop."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.backend.keys import NAMED_KEYS, Chord, parse_shortcut, split_count
from deskhand.errors import ToolError
from deskhand.tools import TOOLS

CLICK = {"elementID": "OK"}


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("perform_sequence", {"steps": [CLICK] * 101}, "at most 100"),
        ("perform_sequence", {"steps": [{"action": "type", "text": "x" * 60_000}] * 2}, "100000"),
        ("perform", {"action": "type", "text": "x" * 100_001}, "at most 100000"),
        ("open_urls", {"urls": ["http://localhost/"] * 21}, "at most 20"),
        ("wait", {"milliseconds": 60_001}, "60000"),
        ("scroll", {"milliseconds": 60_001}, "60000"),
        ("scroll", {"pages": 61}, "60"),
        ("open_urls", {"urls": ["file:///etc/passwd"]}, "http"),
        ("open_urls", {"urls": ["--remote-debugging-port=1"]}, "http"),
        ("open_urls", {"urls": ["http://localhost/\n--flag"]}, "http"),
        ("perform", {}, "needs elementID"),
        ("perform", {"x": 1}, "go together"),
        ("perform", {**CLICK, "text": "hi"}, "takes no text"),
        ("perform", {**CLICK, "x": 5, "y": 5}, "not both"),
        ("perform", {"action": "fill", "text": "hi"}, "needs elementID"),
        ("perform", {"action": "drag", **CLICK}, "toElementID"),
        ("perform", {"action": "type", "text": "a\0"}, "U+0000"),
        ("perform", {"shortcut": "ctrl+nope"}, "one key"),
        ("perform", {"shortcut": "down*201"}, "1 to 200 times"),
        ("perform", {"element": "OK"}, "element: Extra"),
        ("open_app", {}, "bundleId: Field required"),
    ],
)
def test_bad_arguments_name_their_cause(tool, arguments, cause):
    with pytest.raises(ToolError, match=r"^INVALID_ARGUMENT: ") as caught:
        TOOLS[tool].parse(arguments)
    assert cause in caught.value.message


def test_an_error_never_repeats_the_text():
    with pytest.raises(ToolError) as caught:
        TOOLS["perform"].parse({"action": "fil", "elementID": "Password", "text": "hunter22"})
    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize(
    ("spellings", "chord"),
    [
        (["cmd+k", "Ctrl+K", "control-k", "⌘K", " CMD + k ", "ctrl k"], Chord("k", ("ctrl",))),
        (["escape", "Esc"], Chord("escape")),
        (["shift+enter", "Shift+Return"], Chord("enter", ("shift",))),
        (["ctrl++", "ctrl+plus"], Chord("+", ("ctrl",))),
        (["ctrl+-", "ctrl--", "ctrl+minus"], Chord("-", ("ctrl",))),
        (["Page_Down", "page down", "PgDn"], Chord("pagedown")),
        (["option+ArrowLeft", "alt+left"], Chord("left", ("alt",))),
    ],
)
def test_shortcut_spellings(spellings, chord):
    assert [parse_shortcut(spelling) for spelling in spellings] == [chord] * len(spellings)


def test_a_count_is_told_from_the_star_key():
    spellings = ("down*5", "shift+tab × 2", "ctrl+*", "*", "**3")
    expected = [("down", 5), ("shift+tab", 2), ("ctrl+*", 1), ("*", 1), ("*", 3)]
    assert list(map(split_count, spellings)) == expected


@given(
    st.sampled_from([*NAMED_KEYS, *"az09+-/ é"]),
    st.lists(st.sampled_from(["ctrl", "alt", "shift", "super"]), unique=True),
)
def test_a_chord_parses_back_from_its_name(key, modifiers):
    chord = Chord(key, tuple(modifiers))
    assert parse_shortcut(str(chord).upper()) == chord
