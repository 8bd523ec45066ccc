"""A big app's bars in a reply."""

import pytest
from support.driver import element
from support.fake.toolkit import Widget, button, entry


@pytest.fixture
def office(backend):
    def embolden():
        window["Bold"].states ^= {"pressed"}
        window["Tool 1"].states ^= {"disabled"}

    def show_more():
        window["Style"].children += [button(f"Crop {n}") for n in range(9)]

    def switch_deck():
        window["Style"].name = "Gallery"
        window["Gallery"].children[:] = [button(f"Picture {n}") for n in range(9)]

    window = backend.start("browser")
    tools = [button(f"Tool {n}") for n in range(30)] + [
        Widget("toggle", "Bold", states={"pressed"})
    ]
    window.root.children[:] = [
        Widget("menubar", children=[Widget("menu", each) for each in ("File", "Edit", "A", "B")]),
        Widget("toolbar", children=[*tools[:2], entry("Zoom", "90"), *tools[2:]]),
        button("Plain", embolden),
        button("Picture", show_more),
        button("Switch", switch_deck),
        Widget("sidebar", "Style", children=[button(f"Effect {n}") for n in range(8)]),
    ]
    return window


def test_bars_fold_to_a_line_each_and_their_controls_are_still_reached(office, desktop):
    read = desktop.read()
    assert read.splitlines()[2:5] == [
        'menus "File", "Edit", "A", "B" (use select)',
        'toolbar (31 buttons, "Tool 0" to "Bold"; on: "Bold"; query finds them)',
        'entry "Zoom" = "90"@Zoom',
    ]
    assert 'sidebar "Style" (8 controls; read it by its ID)@Style' in read
    assert "Effect" not in read
    desktop.do("click", element(desktop.read(elementID="Style"), "Effect 3"))
    desktop.do("click", element(desktop.read(query="Tool 7"), "Tool 7"))
    assert office.had("pressed") == ["Effect 3", "Tool 7"]
    assert element(desktop.read(scope="all"), "File")


def test_a_change_in_a_folded_bar_is_told_without_its_noise(office, desktop):
    read = desktop.read()
    reply = desktop.do("click", element(read, "Plain"))
    assert '~ toggle "Bold" (no longer pressed)@Bold' in reply
    assert "Tool 1" not in reply
    reply = desktop.do("click", element(read, "Picture"))
    assert '~ sidebar "Style" (9 new controls; read it by its ID)@Style' in reply
    assert element(desktop.do("click", element(read, "Switch")), "Picture 8")
