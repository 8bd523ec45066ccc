"""The Files and Terminal panels."""

import re
import zipfile

import pytest
from playwright.sync_api import expect
from support.chat_model import Turn

SHEET = "Übersicht 2026.ods"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_KIND = "application/vnd.oasis.opendocument.spreadsheet"
_SHEET_PARTS = {
    "mimetype": _KIND,
    "META-INF/manifest.xml": f"""<m:manifest xmlns:m="{_OASIS}:manifest:1.0">
        <m:file-entry m:full-path="/" m:media-type="{_KIND}"/>
        <m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>""",
    "content.xml": f"""<o:document-content xmlns:o="{_OASIS}:office:1.0"
        xmlns:t="{_OASIS}:table:1.0"><o:body><o:spreadsheet><t:table t:name="Sums"><t:table-row>
        <t:table-cell o:value-type="float" o:value="21"/>
        </t:table-row></t:table></o:spreadsheet></o:body></o:document-content>""",
}


@pytest.mark.slow
def test_an_upload_is_edited_in_calc_and_downloaded(gateway, model, open_tab, desktop, tmp_path):
    with zipfile.ZipFile(tmp_path / SHEET, "w") as sheet:
        for name, text in _SHEET_PARTS.items():
            sheet.writestr(name, text)
    gateway.share()
    tab = open_tab(gateway, "writer", "write")
    tab.press("Files")
    expect(tab.pane("files")).to_contain_text("This folder is empty")
    tab.upload(tmp_path / SHEET)
    expect(tab.file(SHEET)).to_be_visible()

    tab.send("Double A1 into B1")
    turn = Turn(model)
    turn.bash(f"soffice --calc '{SHEET}'", background=True)
    tab.until(lambda: SHEET in desktop.call("list_windows"))
    turn.use("computer_use_task", goal="Double A1 into B1, and save")
    turn.use("open_app", bundleId="LibreOffice Calc")
    assert '"42"' in turn.use("perform", action="fill", elementID="B1", text="=A1*2")
    turn.use("perform", shortcut="ctrl+s")
    saved = desktop.workspace / SHEET
    tab.until(lambda: b"styles.xml" in saved.read_bytes() and zipfile.is_zipfile(saved))
    turn.use("finish", achieved=True, summary="Saved.")
    turn.request.say("B1 is 42.")

    download = tab.download(SHEET)
    assert download.suggested_filename == SHEET
    with zipfile.ZipFile(download.path()) as sheet:
        assert re.search(r'\[\.A1\]\*2"[^>]*value="42"', sheet.read("content.xml").decode())

    edited = saved.read_bytes()
    (tmp_path / SHEET).write_bytes(large := bytes(20_000_000))
    tab.upload(tmp_path / SHEET)
    expect(tab.pane("files")).to_contain_text("is already there")
    assert saved.read_bytes() == edited
    assert tab.serious_findings() == []
    tab.press("Replace")
    expect(tab.file(SHEET)).to_contain_text("20 MB")
    assert saved.read_bytes() == large


@pytest.mark.slow
def test_a_full_screen_program_is_resized_and_outlives_a_reload(gateway, open_tab, desktop):
    def rows():
        return [row.replace("\xa0", " ").rstrip() for row in shown.all_text_contents()]

    def is_full_of_nano():
        lines = rows()
        return len(lines) > 4 and "GNU nano" in lines[0] and "Exit" in lines[-1] and lines

    tab = open_tab(gateway)
    tab.press("Terminal")
    panel, keyboard = tab.pane("terminal"), tab.page.keyboard
    shown = panel.locator(".xterm-rows > div")
    expect(tab.button("End the shell")).to_be_visible()
    keyboard.type("echo before-$((6*7)); nano note.txt\n")
    small = tab.until(is_full_of_nano, rows)
    keyboard.type("Grüße, 世界")
    expect(panel).to_contain_text("Grüße, 世界")
    tab.page.set_viewport_size({"width": 1500, "height": 1100})
    tab.until(lambda: len(is_full_of_nano() or ()) > len(small) and "世界" in rows()[1], rows)

    before = rows()
    tab.reload()
    tab.until(lambda: rows() == before, rows)
    assert tab.serious_findings() == []
    panel.locator(".xterm").click()
    keyboard.type("!")
    for key in ("Control+s", "Control+x"):
        keyboard.press(key)
    expect(panel).to_contain_text("before-42")
    assert (desktop.workspace / "note.txt").read_text() == "Grüße, 世界!\n"
    keyboard.type("stty size\n")
    expect(shown.filter(has_text=re.compile(rf"^{len(before)}\s\d+"))).to_have_count(1)
    keyboard.type("exit 3\n")
    expect(panel).to_contain_text("The shell ended with status 3.")
    tab.press("New shell")
    keyboard.type("echo again-$((6*7))\n")
    expect(panel).to_contain_text("again-42")


def test_no_terminal_or_desktop_without_the_admin_scope(gateway, model, open_tab):
    tab = open_tab(gateway, "writer", "write,approvals")
    expect(tab.button("Files")).to_be_visible()
    tab.send("Show me everything")
    turn = Turn(model)
    for panel in ("Terminal", "Desktop"):
        expect(tab.button(panel)).to_have_count(0)
        assert "operator.admin" in turn.use("screen", action=f"{panel.lower()}_show")
    expect(tab.page.locator(".step.failed")).to_have_text(
        ["Could not arrange the view: it is not allowed"] * 2
    )
    assert tab.layout() == "sidebar | main"

    tab.press("Environments")
    expect(tab.pane("environments")).to_contain_text("needs “Admin” access")
    expect(tab.button("Show its desktop")).to_have_count(0)
    assert tab.serious_findings() == []


@pytest.mark.slow
def test_uploads_go_on_and_ask_in_another_chat(serve, open_tab, desktop, tmp_path):
    desktop.shell("echo old >workspace/taken")
    (tmp_path / "big").write_bytes(big := bytes(20_000_000))
    (tmp_path / "taken").write_text("new")
    tab, held = open_tab(serve()), []
    tab.page.route("**/files/*", lambda route: held.append(route), times=1)
    tab.press("Files")
    tab.upload([tmp_path / "big", tmp_path / "taken"])
    tab.until(lambda: held)

    tab.sidebar.get_by_role("button", name="New chat").click()
    banner = tab.page.locator(".unattended")
    expect(banner.get_by_role("progressbar")).to_have_count(2)
    held[0].continue_()
    expect(banner).to_contain_text("is already there")
    assert (desktop.workspace / "taken").read_text() == "old\n"
    assert tab.serious_findings() == []
    tab.press("Replace")
    expect(banner).to_be_empty()
    found = {path.name: path.read_bytes() for path in desktop.workspace.iterdir()}
    assert found == {"big": big, "taken": b"new"}


@pytest.mark.slow
def test_files_of_any_name_appear_and_are_renamed_and_deleted(serve, open_tab, desktop):
    def answer(verb, name):
        tab.dialog.get_by_label("Name").fill(name)
        tab.press(verb, tab.dialog)

    tab = open_tab(serve())
    tab.press("Files")
    expect(tab.pane("files")).to_contain_text("This folder is empty")
    desktop.shell(r"echo menu >workspace/$'caf\xe9'")
    download = tab.download("café")
    assert (download.suggested_filename, download.path().read_text()) == ("café", "menu\n")

    tab.press("New folder")
    answer("Create", "menus")
    tab.press("Rename café")
    answer("Rename", "menus")
    expect(tab.dialog).to_contain_text("exists already")
    assert tab.serious_findings() == []
    answer("Rename", "menus/today")
    tab.until((desktop.workspace / "menus/today").exists)
    expect(tab.dialog).to_have_count(0)
    assert tab.serious_findings() == []
    tab.press("Delete menus")
    tab.press("Delete", tab.dialog)
    expect(tab.pane("files")).to_contain_text("This folder is empty")
    assert list(desktop.workspace.iterdir()) == []


@pytest.mark.slow
def test_a_running_shell_is_reached_from_a_new_tab_and_pasted_into(serve, open_tab):
    gateway = serve()
    first = open_tab(gateway)
    first.press("Terminal")
    expect(first.button("End the shell")).to_be_visible()
    first.page.keyboard.type("echo first-$((6*7)); tr a-z A-Z\n")
    expect(first.pane("terminal")).to_contain_text("first-42")
    first.page.close()

    tab = open_tab(gateway)
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.press("Terminal")
    panel, keyboard = tab.pane("terminal"), tab.page.keyboard
    shells = panel.get_by_role("list", name="Running shells").get_by_role("button")
    expect(shells).to_have_text(["tr"])
    assert tab.serious_findings() == []
    shells.click()
    expect(panel).to_contain_text("first-42")
    expect(panel.get_by_role("textbox")).to_be_focused()
    tab.page.evaluate("navigator.clipboard.writeText('pasted')")
    keyboard.press("Control+v")
    keyboard.press("Enter")
    expect(panel).to_contain_text("PASTED")

    panel.get_by_text("PASTED", exact=True).dblclick(position={"x": 5, "y": 5}, force=True)
    keyboard.press("Control+c")
    tab.until(lambda: tab.page.evaluate("navigator.clipboard.readText()") == "PASTED")
    keyboard.press("Control+c")
    expect(panel).to_contain_text("^C")

    tab.press("Running shells")
    tab.press("New shell")
    expect(tab.button("End the shell")).to_be_visible()
    expect(panel).not_to_contain_text("first-42")
    tab.press("Running shells")
    expect(shells).to_have_count(2)
