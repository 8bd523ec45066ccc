"""Handing files over in the browser, and getting results back."""

import io
import json
import re

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import calc
from support.chat_model import Turn

_HAND_OVER = """(target, [type, name, size]) => {
    const data = new DataTransfer();
    data.items.add(new File([name.repeat(size)], name));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    target.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


def attach(tab, path):
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Attach files")
    chooser.value.set_files(path)


def download(tab, name):
    with tab.page.expect_download() as started:
        tab.press(f"Download {name}", tab.messages.locator(".assistant"))
    assert started.value.suggested_filename == re.sub("[<>]", "_", name)
    return started.value.path()


def test_files_are_attached_three_ways_and_come_back_as_data(gateway, model, open_tab, tmp_path):
    tab = open_tab(gateway)
    box = tab.page.get_by_role("textbox", name="Message")
    attached = tab.page.get_by_role("list", name="Attachments").get_by_role("listitem")
    Image.new("RGB", (30, 20), "red").save(picture := tmp_path / "red.png")
    attach(tab, picture)
    tab.messages.evaluate(_HAND_OVER, ["drop", "dropped.txt", 1])
    box.evaluate(_HAND_OVER, ["paste", "pasted.txt", 1])
    box.evaluate(_HAND_OVER, ["paste", "huge.txt", 3_000_000])
    expect(tab.page.get_by_text("huge.txt was not attached")).to_be_visible()
    tab.until(
        lambda: tab.page.evaluate("sessionStorage['deskhand.contents']?.includes('cGFzdGVk')")
    )
    tab.reload()
    expect(attached).to_have_count(3)
    tab.send("Join them")
    expect(attached).to_have_count(0)

    turn = Turn(model)
    assert turn.request.everything.count("data:image/png") == 1
    turn.bash('(echo "<script>alert(1)</script>"; cat dropped.txt pasted.txt) > "all of it.html"')
    turn.request.say("Made from [the picture](~/workspace/red.png), not [this](missing.txt).")
    page = "<script>alert(1)</script>\ndropped.txtpasted.txt"
    assert download(tab, "all of it.html").read_text() == page
    tab.messages.get_by_title("Preview all of it.html").click()
    expect(tab.dialog.locator("pre")).to_have_text(page)
    assert tab.serious_findings() == []
    tab.press("Close", tab.dialog)
    tab.press("the picture")
    expect(tab.dialog.get_by_alt_text("The file's content")).to_have_js_property("naturalWidth", 30)
    expect(tab.messages.get_by_role("link")).to_have_count(0)


@pytest.mark.slow
def test_a_spreadsheet_goes_in_and_comes_back_changed(gateway, model, open_tab, desktop, tmp_path):
    """Over a reload, with a steer and a question. Calc is real, and the model is scripted."""
    calc.set_up_profile(desktop)
    book = openpyxl.Workbook()
    for row in (["Item", "Cost"], ["Tea", 3], ["Cake", 4.5]):
        book.active.append(row)
    book.save(sheet := tmp_path / "<my> costs.xlsx")
    tab = open_tab(gateway)
    attach(tab, sheet)
    tab.send("Add a total")
    turn = Turn(model)
    path = json.loads(re.search('"attachments": (.*)}</context>', turn.request.latest)[1])[0]
    turn.use("computer_use_task", goal="Add a total to the spreadsheet")
    turn.use("open_app", path=path)
    expect(tab.messages.locator(".substeps")).to_contain_text("<my> costs.xlsx")

    tab.reload()
    tab.send("Call it Sum")
    expect(tab.waiting).to_contain_text("Steering")
    assert "> Call it Sum" in turn.use("perform", action="fill", elementID="B4", text="=SUM(B2:B3)")
    turn.request.call("ask_person", question="In which currency?")
    expect(tab.messages).to_contain_text("In which currency?")
    tab.send("Euros")
    turn.request = model.next()
    assert "> Euros" in turn.request.latest
    label = {"action": "fill", "elementID": "A4", "text": "Sum in euros"}
    turn.use("perform_sequence", steps=[label, {"action": "shortcut", "shortcut": "ctrl+s"}])
    turn.use("finish", achieved=True, summary="The sum is 7.5.")
    turn.request.say("I added the total, which is 7.50 euros.")

    changed = io.BytesIO(download(tab, sheet.name).read_bytes())
    assert [*openpyxl.load_workbook(changed, data_only=True).active.values][3] == (
        "Sum in euros",
        7.5,
    )
    in_order = [
        "Filled cell B4",
        "Call it Sum",
        "In which currency?",
        "Euros",
        "Filled cell A4. Pressed ctrl+s",
    ]
    expect(tab.messages.locator(".step-line, .entry")).to_contain_text(in_order)
    assert tab.serious_findings() == []
    tab.messages.locator(".assistant").get_by_title(f"Preview {sheet.name}").click()
    expect(tab.dialog.get_by_role("row").last).to_have_text("4Sum in euros7.5")
    assert tab.serious_findings() == []
    tab.press("Close", tab.dialog)

    tab.press("Step through")
    picture = tab.dialog.get_by_alt_text("after this step")
    opened = picture.get_attribute("src")
    tab.press("Next step", tab.dialog)
    expect(tab.dialog).to_contain_text("Filled cell B4")
    expect(picture).not_to_have_attribute("src", opened)
    assert tab.serious_findings() == []
