"""Thunderbird, judged by its mailboxes and its filter rules."""

import html
import mailbox
import re

import pytest
from support.driver import element
from support.waiting import eventually

from evals.mail import make_profile

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("english")]

BODY = "Hi Sam,\n\n  <b>two</b>  spaces :-) 😀\nBye"


def row(reply, subject):
    return re.search(rf'(?:row|option) ".*{subject}.*@(\w+)', reply)[1]


def saved_draft(desktop, folders):
    desktop.do("shortcut", shortcut="ctrl+s")
    eventually(lambda: "</html>" in (folders / "Drafts").read_text())
    draft = eventually(lambda: list(mailbox.mbox(folders / "Drafts")))[-1]
    page = next(each for each in draft.walk() if each.get_content_type() == "text/html")
    markup = page.get_payload(decode=True).decode().partition("<body>")[2]
    text = re.sub(r"<br>|</p>", "\n", re.sub(r"\r?\n *", "", markup))
    return draft, html.unescape(re.sub("<.*?>", "", text)).replace("\xa0", " ").strip()


def test_reading_filtering_and_writing(desktop):
    desktop.call("list_windows")
    folders = make_profile(desktop.home)
    read = desktop.open("thunderbird")
    opened = desktop.do("double_click", element(read, "Work", "treeitem"))
    inbox = desktop.follow(desktop.do("click", element(opened, "Inbox")), "Invoice 060")
    assert "out of view below" in inbox
    assert "No match in what could be searched" in desktop.read(query="Invoice 003")
    message = desktop.do("click", row(desktop.read(query="Invoice 047"), "Invoice 047"))
    assert desktop.follow(message, "47.50").count("The amount due is 47.50") == 1
    assert "<activeAppContext>" not in message
    box = element(desktop.do("shortcut", shortcut="ctrl+shift+k"), "Filter messages")
    desktop.follow(desktop.do("fill", box, text="Invoice 003"), "Sender 3 ")

    # The middle of an open account's branch is one of its folders.
    account = desktop.do("click", element(read, "Work", "treeitem"))
    account = desktop.follow(account, "Manage message filters")
    filters = desktop.do("click", element(account, "Manage message filters"))
    rule = desktop.do("click", element(filters, "New…"))
    desktop.do("fill", element(rule, "Filter name"), text="Bills")
    desktop.do("fill", element(rule, "", "entry"), text="Invoice")
    folder = re.search(r'"Choose Folder…".*@(\w+)', rule)[1]
    desktop.do("select", folder, text="Work > Receipts")
    desktop.do("click", element(rule, "OK"))
    desktop.do("shortcut", shortcut="alt+f4")
    eventually(lambda: "localhost/Receipts" in (folders / "msgFilterRules.dat").read_text())

    composer = desktop.do("click", element(read, "New Message"))
    body = element(composer, "Message body", "entry")
    typed = desktop.do("type", body, text="Dear Sam,\nThe red fox runs.")
    assert "are now enabled" in typed
    assert '("red" selected)' in desktop.do("select_text", text="red")
    assert 'caret after "The red"' in desktop.do("shortcut", shortcut="right") + desktop.read()
    desktop.do("fill", element(typed, "Dear Sam,", "paragraph"), text="Hello,")
    desktop.do("type", element(typed, "The red fox runs.", "paragraph"), text=" Fast.")
    assert re.findall(r'paragraph "(.*?)"', desktop.read()) == ["Hello,", "The red fox runs. Fast."]

    desktop.do("fill", body, text=BODY)
    (desktop.workspace / "note.txt").write_text("Attached")
    desktop.do("upload", element(composer, "Attach"), text="note.txt")
    draft, text = saved_draft(desktop, folders)
    assert text == BODY
    assert "note.txt" in [each.get_filename() for each in draft.walk()]


def test_an_alert_is_read_with_its_message(desktop):
    desktop.call("list_windows")
    make_profile(desktop.home)
    failed = desktop.do("click", element(desktop.open("thunderbird"), "Read messages"))
    desktop.follow(failed, "Could not connect to server localhost")


def test_the_calendar_is_read_and_an_event_gets_its_time(desktop):
    desktop.call("list_windows")
    make_profile(desktop.home)
    desktop.do("click", element(desktop.open("thunderbird"), "Calendar (Ctrl+3)"))
    desktop.call("wait", until="All calendars are currently disabled")
    week = desktop.read()
    assert 'text "All calendars are currently disabled.' in week
    assert re.search(r'text "CW: \d+"', week)
    assert re.search(r'heading "Mon(day)? ', week)  # As much as the font leaves room for.
    assert 'header "Start"' in week

    steps = [{"target": "ENABLE"}, {"target": 'button "New Event"', "expect": 'new window "New*"'}]
    desktop.call("perform_sequence", steps=steps)
    desktop.call("wait", until="Does not repeat")
    event = desktop.read()
    assert 'combobox "Category" = "None"' in event
    date, time = re.findall(r'combobox "Start" = "\d.*@(\w+)', event)
    desktop.do("fill", element(event, "Title", "entry"), text="Dentist")
    desktop.fails("VALUE_CHANGED", "perform", action="fill", elementID=date, text="2031-03-02")
    assert '"Start" = "3/2/31"' in desktop.do("fill", date, text="3/2/31")
    assert '"End" = "02:15"' in desktop.do("fill", time, text="01:15")
    assert "01:15" in desktop.read(elementID=time)
    found = desktop.read(query="3/2/31")
    assert f"@{date}" in found
    assert "closed menus" not in found
    desktop.do("fill", date, text=re.search(r'"Start" = "(.*?)"', event)[1])
    desktop.call("perform", target="Save and Close", expect="closed")

    # So early an hour is scrolled out of view.
    eventually(lambda: re.search(r'list "\w+ \w+ \d+"\n.*"Dentist"', desktop.read(query="Dentist")))
    desktop.call("perform", target='tab "Month"')
    desktop.call("wait", until="1:15 Dentist")


def test_a_task_that_has_scrolled_away_is_found_and_chosen(desktop):
    desktop.call("list_windows")
    make_profile(desktop.home)
    desktop.do("click", element(desktop.open("thunderbird"), "Calendar (Ctrl+3)"))
    desktop.call("perform_sequence", steps=[{"target": "ENABLE"}, {"target": "Tasks (Ctrl+4)"}])
    field = re.search(r'entry = "Click here to add a new task".*@(\w+)', desktop.read())[1]
    desktop.do("type", field, text="".join(f"Chore {number}\n" for number in range(10, 50)))
    desktop.call("wait", until="title | Chore 49")
    assert "Chore 10" not in (read := desktop.read())
    assert "out of view above" in read
    assert "Left out: the ticks and icons" in read
    chosen = desktop.do("click", row(desktop.read(query="Chore 10"), "Chore 10"))
    desktop.follow(chosen, "title | Chore 10")
    desktop.call("perform", target='button "Minimize"')
    eventually(lambda: "while it is minimised" in desktop.read())
