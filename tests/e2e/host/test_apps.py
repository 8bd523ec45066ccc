"""Apps with ways of their own, started and worked behind the person's window."""

import pytest
from support.commands import deskhand
from support.driver import element
from support.waiting import eventually

from deskhand.routines import store
from evals.mail import make_profile


def test_a_qt_slider_is_moved_by_hand_and_a_time_is_filled(person, host):
    read = host.open("qt-player")
    before = person.surroundings()
    host.do("fill", element(read, "", "slider"), text="4321")
    host.do("fill", element(read, "German"), text="2027-03-04")
    assert person.state("qt-player")["position"] == 4321
    assert person.state("qt-player")["German"].startswith("2027-03-04")
    assert person.surroundings() == before


PAYING = """\
version: 1
steps:
  - open: gtk3-payments
  - type: Ada
    into: entry "Payee"
  - click: button "Send"
    expect: new window "Confirm"
  - click: button "Book"
    expect: closed
"""


@pytest.mark.slow
def test_a_routine_closes_its_last_window_and_opens_another_unnoticed(person, host):
    store.save("pay", PAYING)
    run = ("routine", "run", "pay", "--desktop", "host", "--allow", "gtk3-payments")
    deskhand(*run)
    before = person.surroundings()
    deskhand(*run)
    assert [each["paid"]["payee"] for each in person.journal("gtk3-payments")] == ["Ada", "Ada"]
    assert host.call("list_windows").count('Window: "Payments"') == 1
    replaced = {"stacking": None, "input shapes": None}
    assert person.surroundings() | replaced == before | replaced


@pytest.mark.slow
def test_swing_and_gimp_get_their_bridges(person, host):
    read = host.open("swing-form")
    before = person.surroundings()
    host.do("fill", element(read, "Name"), text="Zoë")
    host.do("select", element(read, "Colour"), text="Blue")
    assert person.state("swing-form") == {"name": "Zoë", "colour": "Blue"}
    assert person.surroundings() == before

    host.open("gimp")
    assert element(host.do("select", text="File > New"), "Width", "spinbox")


@pytest.mark.slow
def test_a_mails_body_is_filled_without_the_clipboard(person, host):
    make_profile(person.home)
    composer = host.do("click", element(host.open("thunderbird"), "New Message"))
    before = person.surroundings()
    for text in ("Old", "Hi Sam,\n\n  two  spaces 😀\nBye"):
        filled = host.do("fill", element(composer, "Message body"), text=text)
    assert '"Hi Sam,\\n\\n  two  spaces 😀\\nBye"' in filled.replace("\xa0", " ")
    assert person.surroundings() == before


@pytest.mark.slow
def test_files_open_in_a_running_app_and_leave_the_person_their_focus(person, host, tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(f"Text {name}")
    host.call("open_app", bundleId="mousepad", path="one.txt")
    before = person.surroundings()
    for name in ("two", "one"):
        assert f"Text {name}" in host.call("open_app", bundleId="mousepad", path=f"{name}.txt")
    eventually(lambda: person.surroundings() == before)
