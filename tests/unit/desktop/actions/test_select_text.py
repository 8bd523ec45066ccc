import pytest
from support.fake.toolkit import Widget

from deskhand.agent.approvals import ApprovalPolicy
from deskhand.agent.context import RunContext, Watcher
from deskhand.agent.routines import Replay
from deskhand.config.settings import Settings
from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.messages import BeginRecording, EndRecording
from deskhand.tree.phrases import find_phrase

LETTER = "Dear Sam,\nthe  cat sat. The category is “open”. A cat ran."


@pytest.fixture
def letter(form, desktop):
    form.add(field := Widget("entry", "Letter", LETTER, states={"editable", "multiline"}))
    desktop.read()
    return field


def select(desktop, text, **more):
    return desktop.do("select_text", "Letter", text=text, **more)


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("the cat", ["the  cat"]),
        ("Sam, the", ["Sam,\nthe"]),
        ("cat", ["cat", "cat"]),
        ("categ", ["categ"]),
        ("DEAR", ["Dear"]),
        ("The", ["The"]),
        ('"open"', ["“open”"]),
        (" cat sat", ["  cat sat"]),
        ("c.t", []),
    ],
)
def test_a_phrase_is_found_as_a_reader_would_mean_it(phrase, found):
    assert [LETTER[slice(*span)] for span in find_phrase(LETTER, phrase)] == found


def test_the_text_around_a_phrase_tells_which_is_meant(letter, desktop):
    assert select(desktop, "cat", **{"in": "cat ran"}).startswith('Selected "cat" in entry')
    assert letter.selected_span == (LETTER.index("cat ran"), LETTER.index(" ran"))


@pytest.mark.parametrize(
    ("code", "arguments", "cause"),
    [
        ("AMBIGUOUS_ELEMENT", {"text": "cat"}, "2 times"),
        ("ELEMENT_NOT_FOUND", {"text": "dog"}, '"dog" is not in the entry "Letter"'),
        ("ELEMENT_NOT_FOUND", {"text": "cat", "in": "cat flew"}, '"cat flew" is not in'),
        ("INVALID_ARGUMENT", {"text": "cat", "in": "Dear Sam"}, "longer text that holds"),
        ("INVALID_ARGUMENT", {"text": " "}, "needs text"),
    ],
)
def test_nothing_is_selected_on_a_guess(letter, desktop, code, arguments, cause):
    step = {"action": "select_text", "elementID": "Letter", **arguments}
    assert cause in desktop.fails(code, "perform", **step)
    assert letter.selected_span is None


def test_it_cannot_be_used_to_guess_a_password(letter, desktop, ids):
    desktop.do("fill", ids("Password"), text="hunter2-xyzzy")
    letter.value = "It is hunter2-xyzzy."
    step = {"action": "select_text", "text": "hunter"}
    desktop.fails("ELEMENT_NOT_FOUND", "perform", elementID="Letter", **step)
    desktop.fails("NOT_ACTIONABLE", "perform", elementID=ids("Password"), **step)


def test_it_is_recorded_and_replayed(letter, desktop):
    desktop.request(BeginRecording())
    desktop.open("form")
    select(desktop, "cat", **{"in": "cat ran"})
    written = write(desktop.request(EndRecording("", {}, ())).routine)
    assert '- select-text: cat\n    of: entry "Letter"\n    around: cat ran\n' in written
    span, letter.selected_span = letter.selected_span, None
    context = RunContext(desktop.client, Settings(), ApprovalPolicy(trusts_caller=True), Watcher())
    desktop.wait_for(Replay(parse(written, "test"), context).run({}, None))
    assert letter.selected_span == span
