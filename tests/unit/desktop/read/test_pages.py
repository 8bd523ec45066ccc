"""A page in a reply: its frame, rows, repeats, alerts, popups and unreachable parts."""

import pytest
from support.driver import element, window_id
from support.fake.toolkit import FakeWindow, Widget, button, entry

SECTIONS = ("Customers and leads", "Orders and returns", "Products in stock", "Reports by month")


def show(window, path, *content, site="http://shop.test"):
    window.title, address = path, f"{site}/{path}"
    bar = Widget("toolbar", children=[button("Reload"), entry("Address", address)])
    page = Widget("document", path, children=list(content), address=address)
    window.root.children[:] = [bar, page]


def link(name, address, on_click=None):
    return button(name, on_click, role="link", address=address)


def row(*cells):
    contents = ([Widget("text", each)] if isinstance(each, str) else [each] for each in cells)
    names = (each if isinstance(each, str) else each.name for each in cells)
    return Widget(
        "row",
        children=[Widget("cell", n, children=c) for n, c in zip(names, contents, strict=True)],
    )


@pytest.fixture
def tab(backend):
    window = backend.start("browser")
    show(window, "home", Widget("heading", "Shop"), button("Save"))
    return window


def test_the_frame_folds_until_it_is_wanted(tab, desktop):
    tab.add(Widget("tabs", children=[Widget("tab", "home"), Widget("tab", "Mail")]))
    tab.add(Widget("alert", children=[Widget("toolbar", children=[button("Allow")])]))
    page = desktop.read()
    assert 'document = "http://shop.test/home" (2 tabs)' in page
    assert "Reload" not in page
    assert element(page, "Allow")
    assert "Reload" in desktop.read(scope="all")
    desktop.do("click", element(desktop.read(query="Reload"), "Reload"))
    assert tab.had("pressed") == ["Reload"]
    tab.focus(tab["Address"])
    assert element(desktop.call("wait", milliseconds=1), "Address")
    tab.focus(tab["Save"])
    assert "Address" not in desktop.call("wait", milliseconds=1)


def test_a_new_address_is_told(tab, desktop):
    desktop.read()
    tab["home"].address += "#top"
    assert '~ document = "http://shop.test/home#top"' in desktop.call("wait", milliseconds=1)


def test_an_app_made_of_pages_keeps_its_toolbar(form, desktop):
    form.add(Widget("toolbar", children=[button("Reply")]))
    form.add(Widget("document", "Mail", address="file:///mail.html"))
    assert element(desktop.read(), "Reply")


def test_a_long_tables_checkboxes_do_not_repeat_their_rows(tab, desktop):
    names = ("Ann", "Bea", "Cy", "Di")
    rows = [row(Widget("checkbox", f"Pick {name}"), link(name, ""), "due") for name in names]
    show(tab, "orders", Widget("list", children=rows))
    reply = desktop.send("read_screen_ax", {})
    assert '    checkbox "Pick Cy"@PickCy\n    link "Cy"@Cy\n' in reply.text
    assert '    checkbox@PickDi\n    link "Di"@Di\n' in reply.text
    assert [each.name for each in reply.elements if each.id == "PickDi"] == ["Pick Di"]
    desktop.do("click", "PickDi")
    assert tab.had("pressed") == ["Pick Di"]


def test_a_big_grid_takes_a_line_a_row_and_gives_its_cells_by_query(tab, desktop):
    def cells(number):
        return [Widget("cell", f"{each}-{number}", states={"clickable"}) for each in "ABCD"]

    rows = [Widget("row", children=cells(number)) for number in range(8)]
    show(tab, "stock", Widget("list", children=rows))
    page = desktop.read()
    assert (
        '  row "A-6 | B-6 | C-6 | D-6"\n  row "A-7 | B-7 | C-7 | D-7"\nEach cell has an ID' in page
    )
    desktop.do("click", element(desktop.read(query="A-6"), "C-6", "cell"))
    assert tab.had("pressed") == ["C-6"]


def test_a_button_stands_for_its_layers(tab, desktop):
    layers = [
        Widget(role, name, states={"clickable"}) for role, name in (("group", ""), ("icon", "x"))
    ]
    run = Widget("group", "Run", states={"clickable"}, children=[button("Run", children=layers)])
    show(tab, "lab", Widget("heading", "Lab"), run)
    assert [each.role for each in desktop.send("read_screen_ax", {}).elements[2:]] == ["button"]


def record(tab, number, **where):
    def go(to):
        return lambda: record(tab, to, **where)

    sidebar = [link(name, f"http://shop.test/{name}", go(number + 1)) for name in SECTIONS]
    own = [
        link("Delete this record for good", f"http://shop.test/{number}/delete"),
        link("Archive this record for now", f"http://shop.test/{number}#"),
        button("Save this record as it stands"),
    ]
    show(tab, str(number), *sidebar, *own, Widget("heading", f"Record {number}"), **where)


def test_only_links_to_the_same_place_keep_their_ids_on_the_next_page(tab, desktop):
    record(tab, 1)
    first = desktop.read()
    for number, name in enumerate(SECTIONS[:3], 2):
        reply = desktop.do("click", element(first, name))
        assert f'As before, same IDs: link "{SECTIONS[0]}" to link "{SECTIONS[-1]}"' in reply
        assert f'"Record {number}"' in reply
    for widget in tab["4"].children[4:7]:
        assert element(reply, widget.name) != element(first, widget.name)
        desktop.fails("STALE_ELEMENT", "perform", elementID=element(first, widget.name))
    assert element(desktop.read(), SECTIONS[1]) == element(first, SECTIONS[1])


def test_a_row_is_never_folded_in_part(tab, desktop):
    def page(name):
        links = (link(each, f"http://shop.test/{each}") for each in SECTIONS)
        show(tab, name, Widget("list", children=[row(Widget("checkbox", "All"), *links)]))

    page("one")
    desktop.read()
    page("two")
    assert "As before" not in desktop.call("wait", milliseconds=1)


def test_a_part_that_lost_a_link_is_not_said_to_be_as_before(tab, desktop):
    def page(name, sections):
        links = [link(each, f"http://shop.test/{each}") for each in sections]
        show(tab, name, Widget("group", "Sidebar", children=links))
        return desktop.call("wait", milliseconds=1)

    page("one", SECTIONS)
    assert '\nAs before, same IDs: group "Sidebar"\n' in page("two", SECTIONS)
    assert (
        f'group "Sidebar"\n  As before, same IDs: link "{SECTIONS[0]}" to link "{SECTIONS[2]}"'
        in page("three", SECTIONS[:3])
    )


def test_another_site_is_shown_whole(tab, desktop):
    record(tab, 1)
    desktop.read()
    record(tab, 2, site="http://other.test")
    assert "As before" not in desktop.call("wait", milliseconds=1)


def orders(tab, names, on_pay):
    rows = [
        row(str(i + 1), name, "new", button("Pay"), button("Ship")) for i, name in enumerate(names)
    ]
    show(tab, "orders", Widget("list", children=rows))

    def write(index, column, text):
        cell = rows[index].children[column]
        cell.name = cell.children[0].name = text

    rows[0].children[3].children[0].on_click = lambda: on_pay(write)
    return write


@pytest.mark.parametrize(
    ("edits", "is_same"),
    [
        ([(0, 2, "paid")], True),
        ([(0, 1, "Bea"), (1, 1, "Ann"), (1, 2, "paid")], False),
        ([(0, 1, "Cy")], False),
    ],
    ids=["altered", "sorted", "recycled"],
)
def test_a_row_that_our_step_changed(tab, desktop, edits, is_same):
    orders(tab, ("Ann", "Bea"), lambda write: [write(*edit) for edit in edits])
    page = desktop.read()
    desktop.do("click", element(page, "Pay"))
    if is_same:
        desktop.do("click", element(page, "Ship"))
    else:
        desktop.fails("STALE_ELEMENT", "perform", elementID=element(page, "Ship"))
    assert ("Ship" in tab.had("pressed")) == is_same


def test_a_row_that_changed_by_itself_is_stale(tab, desktop):
    write = orders(tab, ("Ann", "Bea"), None)
    page = desktop.read()
    write(0, 2, "cancelled")
    desktop.fails("STALE_ELEMENT", "perform", elementID=element(page, "Ship"))


def test_an_alert_that_went_is_told_once_by_any_tool(tab, desktop):
    tab.flash(Widget("alert", "From before"))
    desktop.call("list_windows")
    assert "From before" not in desktop.read()
    for text in ("1 of 2 sent", "2 of 2 sent", "Not saved"):
        tab.flash(Widget("alert", text, key=1))
    assert desktop.call("list_windows").splitlines()[-2:] == [
        'Alert shown meanwhile: "2 of 2 sent"',
        'Alert shown meanwhile: "Not saved"',
    ]
    assert "Alert" not in desktop.read()


def test_an_alert_that_a_change_showed_is_not_told_again(tab, desktop):
    tab["Save"].on_click = lambda: tab["home"].children.append(tab.flash(Widget("alert", "Full")))
    reply = desktop.do("click", element(desktop.read(), "Save"))
    assert (reply + desktop.call("list_windows")).count("Full") == 1


def test_a_step_that_only_brought_an_alert_is_not_said_to_have_done_nothing(tab, desktop):
    tab["Save"].on_click = lambda: tab.flash(Widget("alert", "Full"))
    reply = desktop.do("click", element(desktop.read(), "Save"))
    assert reply == 'Clicked button "Save".\nAlert shown meanwhile: "Full"'


def test_waiting_sees_an_alert_that_went_and_masks_it(tab, desktop):
    tab["home"].children.append(entry("PIN", role="password"))
    desktop.do("fill", element(desktop.read(), "PIN"), text="Zq7-tulip-river")
    tab.flash(Widget("alert", "Refused: Zq7-tulip-river"))
    reply = desktop.call("wait", until="refused", milliseconds=1)
    assert reply.startswith('"refused" was in an alert')
    assert "No change" not in reply
    assert reply.endswith('Alert shown meanwhile: "Refused: [password]"')


def test_what_no_read_reaches_is_never_said_to_be_absent(tab, desktop):
    grid = Widget("list", "Orders", children=[Widget("item", "One")], unread="rows not drawn")
    tab["home"].children.append(grid)
    where = 'rows not drawn (in list "Orders"). Scroll'
    assert f"Left out: {where}" in desktop.read()
    assert f"Left out: {where}" in desktop.read(scope="all")
    replies = [
        desktop.read(query="Two"),
        desktop.read(query="One"),
        desktop.call("wait", gone="Two", milliseconds=1),
        desktop.call("wait", until="Two", milliseconds=1),
    ]
    for reply in replies:
        assert f"Not searched: {where}" in reply
        assert "No match." not in reply
        assert "is gone" not in reply


def test_a_popup_hands_back_to_its_opener(tab, desktop):
    def keep():
        tab["Shop"].name = "Shop, with a note"
        popup.close()

    popup = FakeWindow("Note", button("Keep", keep))
    tab["Save"].on_click = lambda: tab.open(popup)
    page = desktop.read()
    reply = desktop.do("click", element(desktop.do("click", element(page, "Save")), "Keep"))
    assert '~ heading "Shop, with a note"' in reply

    desktop.do("click", element(page, "Save"))
    popup.close()
    assert window_id(desktop.read()) == window_id(page)


def test_a_big_apps_toolbar_folds_and_its_buttons_are_found_by_query(tab, desktop):
    tools = [button(f"Tool {n}") for n in range(5)] + [Widget("toggle", "Bold", states={"pressed"})]
    toolbar = Widget("toolbar", children=[*tools, entry("Zoom", "90")])
    show(tab, "small", toolbar)
    assert element(desktop.read(), "Tool 3")

    show(tab, "big", toolbar, *(button(f"File {n}") for n in range(50)))
    folded = 'toolbar (6 buttons, "Tool 0" to "Bold"; on: "Bold"; query finds them)\nentry "Zoom"'
    assert folded in desktop.read()
    desktop.do("click", element(desktop.read(query="Tool 3"), "Tool 3"))
    assert tab.had("pressed") == ["Tool 3"]


def test_a_long_text_that_was_just_filled_is_not_said_back(tab, desktop):
    show(tab, "letter", entry("Letter", ""))
    text = "All is well here. " * 50 + "End."
    reply = desktop.do("fill", element(desktop.read(), "Letter"), text=text)
    assert f'= "{text[:40]}" (as entered) (characters 1-40 of 904)' in reply
    assert text in desktop.read()


def test_a_phrase_is_found_across_links_that_stand_side_by_side(tab, desktop):
    show(tab, "trail", link("Spring sale", "a"), link("Garden tools", "b"), button("Buy"))
    found = desktop.read(query="sale garden")
    assert element(found, "Spring sale") != element(found, "Garden tools")
    assert "is still there" in desktop.call("wait", gone="sale garden", milliseconds=1)
    assert "No match." in desktop.read(query="sale tools")
