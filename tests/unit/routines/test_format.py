"""Routine files as people write them, which need no desktop."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.config.paths import routines_folder
from deskhand.desktop.steps.model import Check
from deskhand.errors import AlreadyThere, ToolError
from deskhand.routines import store
from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.model import Routine, RoutineStep
from deskhand.routines.record.parameters import Wording
from deskhand.tree.patterns import fill, literal, match
from deskhand.tree.selectors import Description

CLEAN = """\
version: 1
parameters:
  agent: "007"
  price: "1.10"
  day: "2026-01-02"
  answer: "no"
steps:
  - open: mousepad
  - fill: entry "Name"
    with: "${agent} ${price}"
  - type: "one\\ntwo\\n"
    expect: change
"""
AS_TYPED = """\
# Mine
---
version: 1   # the format
parameters:
    agent: 007
    price: 1.10
    day: 2026-01-02
    answer: no

steps:
- open: mousepad
- with: ${agent} ${price}
  fill: entry “Name”
- type: |
    one
    two
  expect: [change]"""
START = "version: 1\nsteps:\n- open: a\n"
NEWER = START.replace("1", "2")


def on_disk(data, name="mine.yaml"):
    routines_folder().mkdir(exist_ok=True)
    (routines_folder() / name).write_bytes(data)
    return store.find("mine")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_as_people_save_it_is_the_same_routine(line_end, encoding):
    routine = on_disk(AS_TYPED.replace("\n", line_end).encode(encoding), "mine.yml").load()
    assert routine == parse(CLEAN, "clean")
    assert list(routine.parameters.values()) == ["007", "1.10", "2026-01-02", "no"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "version: 2"),
        ("version: 3\nnew: thing", 1, "only versions 1 and 2"),
        (START + '- click: button "OK"\n  optional: true', 5, "needs version: 2"),
        (NEWER + '- click: button "OK"\n  optional: maybe', 5, "true or false"),
        (NEWER + "- press: enter\n  optional: true", 4, "press needs into:"),
        (NEWER + "- click: Save", 4, 'button "Save"'),
        (START + "step: []", 4, "Did you mean steps?"),
        (START + '- clik: button "OK"', 4, "Did you mean click?"),
        (START + "- fill: entry\n  with: a\n  with: b", 6, "already on line 5"),
        (START + "- fill: entry\n  text: a", 5, 'no key "text"'),
        (START + "- fill: entry", 4, "fill needs with:"),
        (START + "- fill: entry\n  with:", 5, "needs a value"),
        (START + "- type: a\n  press: enter", 5, "a step of its own"),
        (START + "- type: ${nmae}\nparameters: {name: a}", 4, "Did you mean name?"),
        (START + '- type: ${x}\n- read: text "${x}"', 4, "no parameter x"),
        (START + "- type: ${x", 4, "${name}"),
        (START + "- type: {{x}}", 4, "${name}"),
        (START + "- click: Save", 4, 'button "Save"'),
        (START + '- click: button "No #1"', 4, 'button "Save"'),
        (START + "- press: ctrl+nope", 4, "one key"),
        (START + "- visit: file:///etc/passwd", 4, "http"),
        (START + "- press: a\n  timeout: soon", 5, "a number"),
        (START + "- press: a\n  expect:\n  - change\n  - close", 7, "Did you mean closed?"),
        (START + '- type: "open\n- press: a\n', 4, "not YAML"),
        (START + "\t- press: a", 4, "spaces"),
        (START + "- type: Total: 5", 4, "quote"),
        (START + '- type: "\\UFFFFFFFF"', 4, "out of range"),
        (START + "- type: a\0", 4, "U+0000"),
        (START + "- type: !!python/object/apply:os.system [id]", 4, "in quotes"),
        (START + "passwords: {pin: hunter22}", 4, "only names"),
        ("version: 1\nsteps:\n- press: enter", 3, "names the app"),
    ],
)
def test_a_mistake_is_reported_with_its_line(text, line, cause):
    with pytest.raises(ToolError) as caught:
        on_disk(text.encode()).load()
    assert f"mine.yaml, line {line}: " in caught.value.message
    assert cause in caught.value.message
    assert "hunter22" not in caught.value.message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"#" * 5_000_000, "limit of 256 KB"),
        (b"a: &a [x, x]\n" + b"b: &a [*a, *a]\n" * 99, "line 1: a text that starts with"),
        (b"[" * 200_000, "nested too deeply"),
        (START.encode() + b"- press: a\n" * 500, "1 to 500 steps"),
        (START.encode() + b"- type: caf\xe9", "line 4: this is not UTF-8"),
    ],
    ids=["huge", "aliases", "deep", "long", "latin-1"],
)
def test_what_is_too_much_is_refused(data, cause):
    with pytest.raises(ToolError, match=cause):
        on_disk(data).load()


def test_saving_never_replaces_unasked():
    path = store.save("mine", CLEAN)
    for name in ("mine", "calculate-and-note"):
        with pytest.raises(AlreadyThere):
            store.save(name, START)
    for name, text in (("../outside", START), ("mine", "version: 1")):
        with pytest.raises(ToolError):
            store.save(name, text, replace=True)
    assert (list(routines_folder().iterdir()), path.read_text()) == ([path], CLEAN)
    assert store.save("mine", START, replace=True).read_text() == START


_SIGNS = ["${", "$", "}", "*", '"', "'", ": ", " #", "\n", " ", "- ", "\\", "007", "\x85", "😀"]
_TEXTS = st.lists(st.sampled_from(_SIGNS) | st.text(max_size=3), max_size=8).map("".join)
_TYPABLE = _TEXTS.map(lambda text: "".join(c for c in text if c.isprintable() or c == "\n"))


@settings(max_examples=80)
@given(_TEXTS, _TYPABLE)
def test_any_text_comes_back_from_its_file(anything, typed):
    element = Description("button", literal(typed), row=literal(anything))
    step = RoutineStep(
        "fill", literal(typed), element=element, expect=(Check("gone"), Check("closed"))
    )
    routine = Routine(
        (RoutineStep("open", "app"), step), anything, {"name": anything, "other": None}
    )
    assert parse(write(routine), "written") == routine
    assert fill(step.text, {}) == typed


_PIECES = [*_SIGNS, "[", "]", "{", "&a ", "*a", "!", "? ", "|", "---\n", "\n  ", "\n- ", "%"]
_PIECES += ["read: ", "drag: ", "to: ", "row: ", "expect: ", "cell ", " = ", "[checked]", "\t"]


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(st.integers(0, 400), st.integers(0, 12), st.sampled_from(_PIECES)), max_size=3
    )
)
def test_a_mangled_file_loads_or_names_a_line(edits):
    text = store.find("calculate-and-note").text()
    for place, length, piece in edits:
        text = text[: place * 2 % len(text)] + piece + text[place * 2 % len(text) + length :]
    try:
        routine = parse(text, "file")
    except ToolError as error:
        line = int(error.message.removeprefix("file, line ").partition(":")[0])
        assert 1 <= line <= len(text.splitlines()) + 1
    else:
        assert parse(write(routine), "written") == routine


@settings(max_examples=50)
@given(_TEXTS, _TEXTS, _TEXTS.filter(str.strip))
def test_a_recorded_text_is_typed_as_it_was_and_holds_no_password(before, after, value):
    wording = Wording("", {"value": value, "pin": "Zq-9$ x"}, ["pin"])
    text = f"{before}Zq-9$ x{value} {after}"
    pattern = wording.typed(text)
    assert fill(pattern, wording.named) == text
    assert "Zq-9" not in pattern


def test_a_star_in_a_value_is_only_a_star():
    assert match("${a} = ${b}", "2*3 = 6", {"a": "2*3"}) == {"b": "6"}
    assert match("${a} = *", "2003 = 6", {"a": "2*3"}) is None
    assert match("*a" * 40 + "*b", "a" * 100_000, {}) is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "step",
    [
        "- fill: entry\n  with: Do not pay invoice #42 before May",
        "- fill: entry\n  with: Ticket # 42 is late",
        "- fill: entry\n  with: #ff0000",
        "- into: entry\n  type: Köln 😀 see you in #general",
        '- click: button "Pay"\n  row: Order  #7',
        "- from: combobox\n  choose: Room #3",
        '- into: entry\n  type: Say "hi" #1',
        "parameters:\n  subject: Invoice #42",
    ],
)
def test_a_text_is_never_cut_short_at_a_hash(step, line_end):
    with pytest.raises(ToolError, match=r'line 5: "#.*" would be left out of'):
        parse((START + step).replace("\n", line_end), "mine")


@pytest.mark.parametrize(
    ("step", "text"),
    [
        ("- type: Paid # as the bank wants it", "Paid"),
        ("- type: Paid  # 2 words would not fit", "Paid"),
        ("- type: Paid    #why", "Paid"),
        ("- type: Paid #", "Paid"),
        ("- type: Paid\n#42", "Paid"),
        ('- type: "Invoice #42" #quoted', "Invoice #42"),
        ("- type: C# and item#4", "C# and item#4"),
        ("- press: enter #send\n  timeout: 5 #slow\n  expect: change #1", "enter"),
        ('- fill: entry "No." #1\n  with: a', "a"),
    ],
)
def test_a_real_comment_is_one(step, text):
    assert parse(START + step, "mine").steps[1].text == text
