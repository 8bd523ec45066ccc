import pytest

from deskhand import element_id
from deskhand.agent.toolset import JOBS
from deskhand.cli import call
from deskhand.desktop.response import ElementLine, Response, as_reply
from deskhand.tree.node import Node
from deskhand.tree.outline import Line


def test_element_id_finds_one_element_or_says_why_not():
    lines = [
        Line(Node(1, "menu", "Save"), 0, "Save"),
        Line(Node(2, "button", "Save", states={"disabled"}), 1, "Save_2"),
        Line(Node(3, "entry", "E-mail:", "a@b", states={"focused"}), 1, "EMail", "+ "),
        Line(Node(4, "textbox", "", "Cancel"), 0, "Textbox", "~ "),
        Line(Node(5, "text", 'button "Pay"@Pay')),
        Line(Node(6, "link", 'Say "hi"'), 0, "SayHi"),
    ]
    reply = as_reply(Response([*map(ElementLine.of, lines), '- button "Gone"@Gone']), str)
    assert '\n+   entry "E-mail:" = "a@b" [focused]@EMail\n' in reply.text
    assert element_id(reply, "Save", role="button") == "Save_2"
    assert element_id(reply, "e-mail") == "EMail"
    assert element_id(reply, role="textbox") == "Textbox"
    assert element_id(reply, 'Say "hi"') == "SayHi"
    with pytest.raises(LookupError, match="more than one element named 'Save': Save, Save_2"):
        element_id(reply, "Save")
    for absent in ("Gone", "Pay", "Cancel"):
        with pytest.raises(LookupError, match="has no element"):
            element_id(reply, absent)


def test_the_call_command_knows_which_tools_run_in_its_own_process():
    assert set(call.JOBS) == set(JOBS)
