"""Arguments and limits, which need no desktop."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.backend.keys import NAMED_KEYS, Chord, parse_shortcut, split_count
from deskhand.errors import ToolError
from deskhand.gateway.tools.toolset import chat_tools
from deskhand.tools import TOOLS

CLICK = {"elementID": "OK"}
ALL_TOOLS = {tool.name: tool for tool in chat_tools(has_screen=True)} | TOOLS
LEAST = {
    "open_app": {"path": "a.txt"},
    "open_urls": {"urls": ["http://localhost/"]},
    "perform": CLICK,
    "perform_sequence": {"steps": [CLICK]},
    "computer_use_task": {"goal": "Agree"},
    "screen": {"action": "focus"},
    "environment": {"action": "list"},
    "portal": {"action": "list"},
    "workspace_write": {"path": "a.txt", "content": ""},
    "workspace_bash": {"command": "ls"},
}
BOOKKEEPING = {
    "Gemini CLI": {"wait_for_previous": True},
    "Cursor": {"random_string": "dummy"},
    "Cline": {"task_progress": "- [x] Open the form"},
    "n8n": {"toolCallId": "call_1", "sessionId": "1", "action": "sendMessage", "chatInput": "Go"},
}


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("perform_sequence", {"steps": [CLICK] * 101}, "the most is 100"),
        ("perform_sequence", {"steps": [{"action": "type", "text": "x" * 60_000}] * 2}, "100000"),
        ("perform", {"action": "type", "text": "x" * 100_001}, "the most is 100,000"),
        ("open_urls", {"urls": ["http://localhost/"] * 21}, "the most is 20"),
        ("wait", {"milliseconds": 60_001}, "60,000"),
        ("scroll", {"milliseconds": 60_001}, "60,000"),
        ("scroll", {"pages": 61}, "60"),
        ("open_urls", {"urls": ["file:///etc/passwd"]}, "http"),
        ("open_urls", {"urls": ["--remote-debugging-port=1"]}, "http"),
        ("open_urls", {"urls": ["http://localhost/\n--flag"]}, "http"),
        ("perform", {}, "needs elementID"),
        ("perform", {**CLICK, "modifiers": "super"}, "must be ctrl, shift or alt"),
        ("perform", {"shortcut": "s", "modifiers": "ctrl"}, "with a click or a drag"),
        ("perform", {"x": 1}, "go together"),
        ("perform", {**CLICK, "text": "hi"}, "takes no text"),
        ("perform", {**CLICK, "x": 5, "y": 5}, "not both"),
        ("perform", {"action": "fill", "text": "hi"}, "needs elementID"),
        ("perform", {"action": "drag", **CLICK}, "toElementID"),
        ("perform", {"action": "type", "text": "a\0"}, "U+0000"),
        ("perform", {"shortcut": "ctrl+nope"}, "one key"),
        ("perform", {"shortcut": "down*201"}, "1 to 200 times"),
        ("perform", {"element": "OK"}, "element: There is no such field"),
        ("open_app", {}, "give bundleId, path or both"),
    ],
)
def test_bad_arguments_name_their_cause(tool, arguments, cause):
    with pytest.raises(ToolError, match=r"^INVALID_ARGUMENT: ") as caught:
        TOOLS[tool].parse(arguments)
    assert cause in caught.value.message


def _filled_in(schema, given):
    """As a model sends it that leaves no argument out."""
    empty = {"string": "", "number": 0, "integer": 0, "boolean": False, "array": []}
    return {name: empty[each["type"]] for name, each in schema["properties"].items()} | given


@pytest.mark.parametrize(
    "step",
    [
        CLICK,
        {"x": 0, "y": 0},
        {"target": "Save"},
        {"shortcut": "enter"},
        {"action": "type", "text": "0"},
        {"action": "fill", "target": "Name", "text": ""},
        {"action": "select", "text": "File > Save"},
        {"action": "drag", **CLICK, "toTarget": "Bin"},
        {"action": "drag", "x": 5, "y": 5, "toX": 0, "toY": 0},
    ],
)
def test_a_step_means_the_same_with_empty_values_and_bookkeeping(step):
    perform, sequence = TOOLS["perform"], TOOLS["perform_sequence"]
    full = _filled_in(perform.schema, step) | {"wait_for_previous": True, "_meta": {"id": 1}}
    assert perform.parse(full).step() == perform.parse(step).step()
    assert sequence.parse({"steps": [full]}).steps[0].step() == perform.parse(step).step()


@pytest.mark.parametrize("tool", ALL_TOOLS.values(), ids=ALL_TOOLS)
def test_every_tool_means_the_same_with_empty_values_and_bookkeeping(tool):
    least = LEAST.get(tool.name, {})
    meant = tool.parse(least).model_dump()
    for added in BOOKKEEPING.values():
        assert tool.parse(added | least).model_dump() == meant
    full = tool.parse(_filled_in(tool.schema, least)).model_dump()
    # Some keep a zero, such as the x that a click may really mean.
    assert {name: full[name] or None for name in full} == {n: meant[n] or None for n in meant}


def test_a_misplaced_argument_is_not_taken_for_bookkeeping():
    with pytest.raises(ToolError, match="action: There is no such field"):
        TOOLS["scroll"].parse({"action": "up"})


def _keywords(schema):
    inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
    assert "type" in schema, schema
    return set(schema).union(*map(_keywords, inner))


@pytest.mark.parametrize("tool", ALL_TOOLS.values(), ids=ALL_TOOLS)
def test_no_schema_has_a_keyword_that_some_providers_refuse(tool):
    by_llama_cpp = {"pattern", "maxLength"}
    by_gemini = {"exclusiveMinimum", "exclusiveMaximum", "additionalProperties", "const", "$ref"}
    assert not _keywords(tool.schema) & (by_llama_cpp | by_gemini)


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
