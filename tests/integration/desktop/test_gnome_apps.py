"""Nautilus and Evince, judged by the files."""

import re
from functools import partial

import pytest
from support.commands import install_app
from support.driver import element, window_id
from support.locales import said
from support.pdf import write_pdf
from support.waiting import eventually

pytestmark = pytest.mark.slow
files_says = partial(said, "nautilus")


def go_to(desktop, path):
    steps = [{"shortcut": "ctrl+l"}, {"action": "type", "text": f"{path}\n"}]
    return desktop.call("perform_sequence", steps=steps)


def open_files(desktop, *names):
    opened = desktop.open("nautilus")
    assert "ctrl+s selects by pattern" in opened
    for name in names:
        (desktop.workspace / name).write_text(name)
    go_to(desktop, desktop.workspace)
    return window_id(opened)


def test_nautilus_files_have_ids_and_a_selected_state(desktop):
    open_files(desktop, "MyReport", "one.txt", "two.txt")

    clicked = desktop.do("click", element(desktop.read(), "one.txt", role="item"))
    assert re.search(r'item "one.txt" \[.*selected\]', clicked)
    desktop.do("shortcut", shortcut="ctrl+1")
    row = re.search(r'row "MyReport \| 8\s\w+ \|.*@(\w+)', desktop.read())[1]
    menu = desktop.do("right_click", row)
    assert re.search(r'row "MyReport.*selected\]', menu)
    asked = desktop.do("click", element(menu, files_says("Rena_me…")))
    desktop.do("fill", element(asked, files_says("New Filename")), text="Renamed")
    desktop.do("click", element(asked, files_says("_Rename"), role="button"))

    eventually((desktop.workspace / "Renamed").exists)
    assert (desktop.workspace / "Renamed").read_text() == "MyReport"


def test_a_drag_onto_a_folder_of_nautilus_does_not_open_it(desktop):
    desktop.shell("mkdir -p workspace/Invoices")
    open_files(desktop, "one.txt", "two.txt")
    desktop.call("wait", until="two.txt")
    desktop.call("perform", action="drag", target='item "one.txt"', toTarget='item "Invoices"')
    eventually((desktop.workspace / "Invoices/one.txt").exists)
    assert 'item "two.txt"' in desktop.read()


def test_nautilus_has_a_trash_that_shows_only_when_it_is_open(desktop):
    desktop.shell("mkdir -p .local/share/Trash/{files,info}")  # So that gvfs can watch it at once.
    open_files(desktop, "keep.txt", "old.txt")
    assert files_says("Trash is Empty") in go_to(desktop, "trash:///")
    desktop.do("shortcut", shortcut="alt+left")
    folder = desktop.read()
    assert files_says("Trash is Empty") not in folder
    assert files_says("Folder is Empty") not in folder

    desktop.do("click", element(folder, "old.txt", role="item"))
    desktop.do("shortcut", shortcut="delete")
    eventually((desktop.home / ".local/share/Trash/files/old.txt").exists)
    go_to(desktop, "trash:///")
    eventually(lambda: 'item "old.txt"' in desktop.read())  # Its toast names the file too.
    menu = desktop.do("right_click", element(desktop.read(), "old.txt", role="item"))
    desktop.do("click", element(menu, files_says("_Restore From Trash")))
    eventually((desktop.workspace / "old.txt").exists)


def test_a_first_bookmark_shows_in_the_reply(desktop):
    desktop.shell("mkdir -p workspace/Invoices")
    open_files(desktop)
    go_to(desktop, desktop.workspace / "Invoices")
    assert '+ item "Invoices"' in desktop.do("shortcut", shortcut="ctrl+d")


def test_ok_in_an_error_dialog_of_nautilus_is_a_success(desktop):
    window = open_files(desktop)
    dialog = go_to(desktop, "/nowhere")
    error = files_says("Unable to find “%s”. Please check the spelling and try again.") % "/nowhere"
    assert error in dialog

    reply = desktop.do("click", element(dialog, ok := files_says("_OK"), role="button"))

    assert reply.startswith(f'Clicked button "{ok}".')
    after = desktop.read()
    assert window_id(after) == window
    assert error not in after


def test_evince_reads_and_finds_every_page(deskhand_home, desktop, tmp_path):
    pages = [
        [f"Clause {page}.{line} is café{page}x{line}." for line in range(40)]
        for page in range(1, 81)
    ]
    pages[69] = []
    write_pdf(tmp_path / "terms.pdf", pages)
    install_app(deskhand_home, "terms", f'exec evince "{tmp_path}/terms.pdf"')
    desktop.open("terms")
    desktop.call("wait", until="café1x0")

    first = desktop.read()
    assert "document (80 pages)" in first
    assert "Clause 2.0" not in first
    assert "out of view below" in first
    found = desktop.read(query="café80x39")
    assert re.search(r'page "80"\n(.*\n)*.*Clause 80.39 is', found)
    assert len(found) < 2500
    assert "pages that gave no text (70)" in desktop.read(query="nowhere")

    whole = reply = desktop.read(scope="all")
    while cursor := re.search(r'cursor "(\w+)"', reply):
        whole += (reply := desktop.read(cursor=cursor[1]))
    assert re.findall(r"Clause .*?x\d+\.", whole) == [line for page in pages for line in page]

    scrolled = desktop.call("scroll", pages=4)
    assert "as far as asked" in scrolled
    assert "Clause 2.0" in scrolled
    steps = [{"shortcut": "ctrl+l"}, {"action": "type", "text": "60\n"}]
    assert "Clause 60.0" in desktop.call("perform_sequence", steps=steps)

    for line in range(1, 5):
        desktop.call("perform", action="select_text", text=f"is café60x{line}")
        desktop.call("perform", shortcut="ctrl+c")
        assert desktop.run("xclip", "-out", "-selection", "clipboard") == f"is café60x{line}"
    assert "pixels changed" in desktop.call("perform", shortcut="ctrl+h")


def test_evince_keeps_a_tables_cells_apart(desktop):
    rows = [("College", "Applied", "Funded"), ("Ashgrove", 20, 13), ("Birchfield", 20, 8)]
    rows += [("Cedar Hill", 20, 11), ("Dunmore", 25, 11)]
    table = ["Starter grants, 2021", "", *("{:14}{:>9}{:>9}".format(*row) for row in rows)]
    desktop.call("list_windows")
    write_pdf(desktop.workspace / "grants.pdf", [table, ["Notes"], table], "Courier", leading=18)
    write_pdf(desktop.workspace / "cover.pdf", [["Dear all"]])
    opened = desktop.call("open_app", bundleId="evince", path="cover.pdf\r\ngrants.pdf\n")
    assert re.findall(r"^Target window: .* (\w+).pdf", opened, re.M) == ["cover", "grants"]
    desktop.call("wait", until="Ashgrove")
    assert "Ashgrove | 20 | 13" in desktop.read()
    assert desktop.read(scope="all").count("Dunmore | 25 | 11") == 2


def test_evince_selects_a_word_after_a_gap_and_owns_up_to_unread_notes(desktop):
    desktop.call("list_windows")
    lines = [f"\xb7   {word}" for word in ("Laptop", "Badge", "Charger")]
    write_pdf(desktop.workspace / "list.pdf", [lines], "Courier", leading=30)
    desktop.call("open_app", bundleId="evince", path="list.pdf")
    desktop.call("wait", until="Charger")
    for word in ("Charger", "Badge"):
        desktop.call("perform", action="select_text", text=word)
        desktop.call("perform", shortcut="ctrl+c")
        assert desktop.run("xclip", "-out", "-selection", "clipboard") == word
    assert "Not searched: any notes" in desktop.read(query="Check desks")


def test_a_tick_that_a_popover_does_not_report_is_not_denied(english, desktop):
    desktop.call("list_windows")
    write_pdf(desktop.workspace / "two.pdf", [["One"], ["Two"]])
    desktop.call("open_app", bundleId="evince", path="two.pdf")
    menu = desktop.call("perform", target="File options")
    assert re.search(r'checkbox "Continuous" (\(may be ticked|\[checked)', menu)
    if "may be ticked" in menu:
        desktop.fails("NOT_ACTIONABLE", "perform", target="Continuous", expect="unchecked")


def test_a_pdf_forms_field_is_filled_and_saved(desktop):
    desktop.call("list_windows")
    write_pdf(desktop.workspace / "form.pdf", [["Code"], ["More"]], with_field=True)
    field = {"action": "fill", "target": "entry", "in": "1"}
    name = said("gtk30", "_Name:").rstrip(":")
    steps = [
        field | {"text": "Old"},
        field | {"text": "ZX-481"},
        {"shortcut": "ctrl+s"},
        {"action": "fill", "target": name, "text": "~/workspace/filled.pdf"},
        {"shortcut": "enter", "expect": "closed"},
    ]
    desktop.call("perform_sequence", bundleId="evince", path="form.pdf", steps=steps)
    saved = eventually(lambda: (desktop.workspace / "filled.pdf").read_bytes())
    assert f"/V <feff{'ZX-481'.encode('utf-16-be').hex()}>".encode() in saved
