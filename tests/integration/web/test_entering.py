"""Entering values in pages, by every route."""

import re

import pytest
from support.driver import element
from support.waiting import eventually

CODE = "if a:\n\tone('ü😀')\n\n    two()"


def filling(page, **texts):
    return [
        {"action": "fill", "elementID": element(page, name), "text": text}
        for name, text in texts.items()
    ]


def test_a_form_is_sent_with_the_right_values_or_not_at_all(visit, desktop, site):
    page = visit("values.html")
    order = {"elementID": element(page, "Order")}
    steps = filling(page, Price="25", Town="Bath", Voucher="NEW222", Phone="5551234567", Seats="12")
    stopped = desktop.fails("VALUE_CHANGED", "perform_sequence", steps=[*steps, order])
    assert 'step 6 of 6: What was filled earlier has since been changed: entry "Seats"' in stopped
    assert site.reports == []

    desktop.call("perform_sequence", steps=[order])
    sent = eventually(lambda: site.state.get("sent"))
    expected = {"price": "25.00", "town": "Bath", "voucher": "NEW222", "phone": "(555) 123-4567"}
    assert sent.items() >= {**expected, "seats": "8"}.items()

    desktop.do("type", element(page, "Digit 1"), text="4711")
    eventually(lambda: site.state.get("code") == "4711")


@pytest.mark.slow
def test_what_a_page_does_to_an_entry_is_told(visit, desktop, site):
    page = visit("values.html")
    order = {"elementID": element(page, "Order")}
    cut = desktop.fails("VALUE_CHANGED", "perform_sequence", steps=filling(page, Initials="ABCD"))
    assert 'now holds "ABC"' in cut
    assert "No step ran" not in cut
    steps = [*filling(page, Repeat="new", Street="Elm Row", Postcode="BA1"), order]
    assert '"High Street"' in desktop.fails("VALUE_CHANGED", "perform_sequence", steps=steps)
    assert 'now holds "the"' in desktop.do("type", element(page, "Word"), text="teh")
    desktop.do("fill", element(page, "Digit 1"), text="0815")
    desktop.call("perform", **order)
    eventually(lambda: site.state.get("sent", {}).get("repeat") == "new")
    assert site.state["code"] == "0815"


def test_editors_get_their_text_exactly_and_the_clipboard_is_put_back(
    visit, desktop, site, browser
):
    page = visit("editors.html")
    desktop.shell("printf before | xclip -selection clipboard &>/dev/null")
    long = "".join(f"    line {number} {'é' * 33}\n" for number in range(2000))
    texts = {"Cell": CODE, "Letter": CODE, "Note": "a\tb", "Source": long}
    texts |= {"Sketch": CODE} if browser != "firefox" else {}  # It has no EditContext.
    steps = filling(page, **texts)
    reply = desktop.call("perform_sequence", steps=[*steps, {"elementID": element(page, "Save")}])
    assert "reformatted" not in reply
    expected = {name.lower(): text for name, text in texts.items()}
    eventually(lambda: site.state.items() >= expected.items())
    assert "ran" not in site.state
    read_out = desktop.do("shortcut", element(page, "Source"), shortcut="ctrl+a")
    assert f'{len(long)} characters:\ntext "    line 0 é' in read_out
    assert "Go on with read_screen_ax cursor" in read_out
    assert desktop.run("xclip", "-out", "-selection", "clipboard") == "before"


@pytest.mark.slow
def test_editors_that_block_a_paste_or_select_all_are_filled_or_left_alone(visit, desktop, site):
    page = visit("editors.html")
    desktop.fails("NOT_DELIVERED", "perform", **filling(page, Exam=CODE)[0])
    steps = [*filling(page, Kiosk=CODE, Source=""), {"elementID": element(page, "Save")}]
    desktop.call("perform_sequence", steps=steps)
    eventually(lambda: site.state.items() >= {"exam": "old", "kiosk": CODE, "source": ""}.items())
    desktop.call("perform_sequence", steps=[*filling(page, Exam="one line"), steps[-1]])
    eventually(lambda: site.state["exam"] == "one line")


def test_dates_and_times_are_filled_from_iso(visit, desktop, site):
    page = visit("dates.html")
    texts = {"Arrival": "2026-02-03", "Dinner": "20:04"}
    desktop.call("perform_sequence", steps=filling(page, **texts))
    eventually(lambda: (site.state["arrival"], site.state["dinner"]) == tuple(texts.values()))


def test_options_are_selected_in_lists_that_a_page_made_itself(visit, desktop, site):
    page = visit("choices.html")
    chosen = {"Toppings": "Onions", "Floor": "Floor 12", "Style": "Quot", "Owner": "Ivo Marsh"}
    steps = [{**step, "action": "select"} for step in filling(page, **chosen)]
    assert "not read back" not in desktop.call("perform_sequence", steps=steps)
    desktop.do("select", element(page, "Country"), text="Peru")
    expected = {
        "topping": "Onions",
        "floor": "Floor 12",
        "style": "Quotation",
        "owner": "Ivo Marsh",
        "country": "Peru",
    }
    eventually(lambda: site.state == expected)


def test_a_file_is_uploaded_in_one_call(visit, desktop, site):
    photo = re.search(r'"Photo.*@(\w+)', visit("upload.html"))[1]
    (desktop.workspace / "a ü.txt").write_text("one")
    desktop.do("upload", photo, text="a ü.txt")
    eventually(lambda: site.state == {"photo": {"a ü.txt": "one"}})


@pytest.mark.slow
@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_files_from_several_folders_go_to_an_input_that_takes_them(visit, desktop, site):
    page = visit("upload.html")
    (desktop.workspace / "inner").mkdir(exist_ok=True)
    for name in ("a.txt", "inner/b.txt"):
        (desktop.workspace / name).write_text(name)
    both = {"action": "upload", "text": "a.txt\ninner/b.txt"}
    photo = re.search(r'"Photo.*@(\w+)', page)[1]
    desktop.fails("INVALID_ARGUMENT", "perform", elementID=photo, **both)
    desktop.call("perform", elementID=element(page, "Attach"), **both)
    eventually(lambda: site.state == {"papers": {"a.txt": "a.txt", "b.txt": "inner/b.txt"}})


def test_nothing_is_entered_twice_or_beside_its_field(visit, desktop, site):
    site.pages[
        "/stock.html"
    ] = """<script src=/report.js></script><style>p input {width: 26px}</style>
      <input aria-label=Code oninput="if (value.length == 6) {
        report({['scan' + ++scans]: value}); log.append('Got it. '); value = '' }"><b id=log></b>
      <p oninput="report({[event.target.ariaLabel]: event.target.value})"><input aria-label=S>
      <input aria-label=M><input aria-label=L><input aria-label=XL></p>
      <input aria-label=Sum id=sum>
      <label><input type=checkbox role=switch onclick="sum.value = 0">Gift</label>
      <button onclick="report({sent: sum.value})">Send</button><script>let scans = 0</script>"""
    page = visit("stock.html")
    desktop.fails("VALUE_CHANGED", "perform", **filling(page, Code="ABC123")[0])
    desktop.call("perform", **filling(page, L="12")[0])
    clicks = ({"elementID": element(page, name)} for name in ("Gift", "Send"))
    desktop.fails("VALUE_CHANGED", "perform_sequence", steps=[*filling(page, Sum="40"), *clicks])
    eventually(lambda: site.state == {"scan1": "ABC123", "L": "12"})


def test_an_editor_that_is_a_frames_body_gets_its_own_text(visit, desktop, site):
    site.pages["/mail.html"] = """<script src=/report.js></script>
      <input aria-label=Subject id=subject value=Hello>
      <iframe id=editor srcdoc="<body contenteditable aria-label=Body>Old</body>"></iframe>
      <button onclick="report({subject: subject.value,
        body: editor.contentDocument.body.innerText})">Send</button>"""
    page = visit("mail.html")
    subject, send = ({"elementID": element(page, name)} for name in ("Subject", "Send"))
    body = re.search(r'= "Old".*@(\w+)', page)[1]
    steps = [subject, {"action": "fill", "elementID": body, "text": "New"}, subject]
    steps += [{"action": "type", "elementID": body, "text": "er"}, send]
    desktop.call("perform_sequence", steps=steps)
    eventually(lambda: site.state.get("subject") == "Hello")
    assert site.state["body"].strip() == "Newer"


def test_keys_for_a_grids_cell_go_to_that_cell(visit, desktop, site):
    site.pages["/sheet.html"] = """<script src=/report.js></script><table role=grid><tr>
      <td tabindex=-1 onmousedown="chosen = 'name'">Tea
      <td tabindex=-1 onmousedown="chosen = 'count'">3
      </table><script>onkeypress = ({key}) => report({[chosen]: key})</script>"""
    page = visit("sheet.html")
    desktop.do("click", element(page, "Tea", "cell"))
    desktop.do("type", element(page, "3", "cell"), text="5")
    assert eventually(lambda: site.state) == {"count": "5"}


def test_a_slider_that_waits_for_its_release_takes_the_value(visit, desktop, site):
    site.pages["/share.html"] = """<script src=report.js></script>
      <input type=range aria-label=Share value=50 onkeyup="report({share: value})">"""
    share = element(visit("share.html"), "Share")
    desktop.do("fill", share, text="75")
    eventually(lambda: site.state == {"share": "75"})
    desktop.do("fill", share, text="0")
    eventually(lambda: site.state == {"share": "0"})


def test_a_box_that_adds_its_choice_and_resets_has_taken_it(visit, desktop, site):
    site.pages["/batch.html"] = """<p>Up to 10<sup>3</sup> tickets</p><select aria-label=Change
      onchange="rows.append(value + ' is set'); value = 'Add'"><option>Add<option>Owner</select>
      <p id=rows>"""
    page = visit("batch.html")
    assert "Up to 10³ tickets" in page
    reply = desktop.do("select", element(page, "Change"), text="Owner")
    assert 'the box reads "Add" again' in reply
    assert '"Owner is set"' in reply


def test_a_phrase_is_selected_in_a_page_and_in_its_fields(visit, desktop, site):
    page = visit("phrases.html")
    for phrase in ("quick fox", "a slow green frog", "pond"):
        desktop.do("select_text", text=phrase)
        eventually(lambda phrase=phrase: site.state.get("selected") == phrase)
    for field, phrase, around, result in (
        ("Mail", "example", None, "sam@x.org"),
        ("Note", "one", "two one", "😀 one\ntwo x"),
        ("Draft", "old Sam", None, "Dear x Lee"),
    ):
        desktop.do("select_text", element(page, field), text=phrase, **{"in": around})
        desktop.do("type", text="x")
        eventually(lambda field=field, result=result: site.state.get(field.lower()) == result)
