"""Finding elements by their words in pages, as steps that were written without a read do."""

import re

import pytest
from support.waiting import eventually

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def test_a_search_box_that_calls_itself_a_dialog_hides_nothing_of_its_page(show, desktop, site):
    site.pages["/next.html"] = """<script src=/report.js></script><div role=dialog>
      <input aria-label=Search></div><button onclick="report({done: true})">Restore</button>"""
    show("<a href=next.html>Backup</a>")
    desktop.call("perform_sequence", steps=[{"target": "Backup"}, {"target": "Restore"}])
    eventually(lambda: site.state == {"done": True})


def test_a_field_of_a_form_in_a_table_goes_by_the_cell_before_it(show, desktop, site):
    show("""<table oninput="report({[event.target.name]: event.target.value})">
      <tr><th>Title<td><input name=title><th>Owner<td><input name=owner>
      <tr><th>Priority<td><select name=priority><option>new<option>high</select>
      <th>Status<td><select name=status><option>new<option>high</select></table>""")
    steps = [
        {"action": "fill", "target": "Owner", "text": "Ada"},
        {"action": "select", "target": "Status", "text": "high"},
    ]
    desktop.call("perform_sequence", steps=steps)
    eventually(lambda: site.state == {"owner": "Ada", "status": "high"})


def test_a_date_goes_into_all_the_parts_that_a_page_made_for_it(show, desktop, site):
    parts = "-".join(
        f"""<input type=number aria-label={name} min=1 max={most} value={value}
        onfocus="select()" oninput="report({{{name}: +value}})">"""
        for name, most, value in (("year", 9999, 2026), ("month", 12, 3), ("day", 31, 1))
    )
    show(f"<p>Expenses<div role=group>{parts}</div><button>Send</button>")
    desktop.call("perform", action="fill", target="year", text="2027-05-18")
    eventually(lambda: site.state == {"year": 2027, "month": 5, "day": 18})


def test_the_shapes_of_a_drawing_are_not_read_as_one(show, desktop, site):
    shapes = "".join(
        f"""<g transform="translate({x} 9)"><rect width=90 height=30 fill=tan class=node
        style="cursor:pointer" onclick="report({{node: '{name}'}})"/>
        <text x=9 y=20 pointer-events=none>{name}</text></g>"""
        for x, name in ((9, "inject"), (200, "debug"))
    )
    page = show(f'<h1>Flow</h1><svg width=400 height=50 onclick="">{shapes}</svg>')
    assert "inject debug" not in page
    desktop.call("perform", target="debug")
    eventually(lambda: site.state == {"node": "debug"})


def test_a_name_that_is_given_twice_is_said_once(show):
    page = show("""<span id=days>Days</span>
      <input type=range id=own aria-label=Days aria-labelledby="own days">""")
    assert 'slider "Days" ' in page


def test_a_header_that_sorts_is_clicked_by_its_own_words(show, desktop, site):
    heads = "".join(
        f"""<th style="cursor:pointer" onclick="report({{by: '{name}'}})">{name}
        <button aria-label="Sort ascending"></button>"""
        for name in ("Amount", "Customer", "Status")
    )
    show(f"<table role=grid><tr>{heads}<tr><td>1<td>Alder<td>Open</table>")
    desktop.call("perform", target="Amount")
    eventually(lambda: site.state == {"by": "Amount"})


def test_a_field_is_found_in_the_open_section_that_its_header_names(show, desktop, site):
    sections = "".join(
        f"""<button aria-expanded=true>{name}</button>
        <p><input aria-label=Street oninput="report({{in: '{name}'}})"></p>"""
        for name in ("Billing", "Shipping")
    )
    show(sections)
    desktop.call("perform", action="fill", target="Street", text="Elm", **{"in": "Shipping"})
    eventually(lambda: site.state == {"in": "Shipping"})


def test_an_icons_word_labels_nothing_and_a_cell_tells_twins_in_a_row_apart(show, desktop, site):
    heads = "".join(
        f"""<th><a href=#>{name}</a> <button onclick="report({{of: '{name}'}})">Menu</button>"""
        for name in ("city", "total")
    )
    page = show(f"""<div style="display:flex"><i style="font-family:'Material Icons'">play_arrow</i>
      <input type=checkbox><div>Audio</div></div><table><tr>{heads}<tr><td>a<td>1</table>""")
    assert 'checkbox "Audio"' in page
    desktop.call("perform", target="Menu", **{"in": "total"})
    eventually(lambda: site.state == {"of": "total"})


def test_each_card_of_a_column_that_listens_for_them_all_is_its_own(show, desktop, site):
    cards = "".join(f"<div class=card>{name}</div>" for name in ("Write", "Fix", "Ship"))
    page = show(f"""<main><div onclick="report({{card: event.target.textContent}})">{cards}</div>
      <div onclick="report({{card: 'Lamp'}})"><h3>Lamp</h3><p>In stock</div></main>""")
    assert re.findall(r'clickable "(.*)"', page) == ["Write", "Fix", "Ship", "Lamp In stock"]
    for name in ("Ship", "Lamp"):
        desktop.call("perform", target=name)
        eventually(lambda name=name: site.state == {"card": name})


def test_a_menu_path_needs_no_arrows_or_shortcuts(show, desktop, site):
    show("""<div role=menubar><div role=menuitem aria-haspopup=menu tabindex=0
      onclick="items.hidden = false">Edit ▾</div></div><div role=menu id=items hidden>
      <div role=menuitem onclick="report({aligned: true})">Align Ctrl + d</div></div>""")
    desktop.do("select", text="Edit > Align")
    eventually(lambda: site.state == {"aligned": True})


def test_a_text_is_not_dropped_for_having_the_words_of_a_fields_label(show):
    page = show("""<p>Host<p>example.test<p><label for=host>Host</label><input id=host>""")
    assert page.count('text "Host"\n') == 1


def test_a_table_goes_by_one_of_its_headings(show, desktop):
    show("".join(f"<table><tr><th>{e}<th>Sum<tr><td>Ann<td>4</table>" for e in ("Owes", "Pays")))
    desktop.call("perform", action="export", target="table", text="pays.csv", **{"in": "Pays"})
    assert "Pays" in (desktop.workspace / "pays.csv").read_text()


def test_a_row_is_found_by_words_with_their_signs_and_quoted_as_it_shows(show, desktop, site):
    show("""<table onclick="report({film: event.target.name})">
      <tr><td>Dune: Part One<td>2 hours 35 minutes<td><input type=checkbox name=one>
      <tr><td>Alien: Covenant<td>2 hours 2 minutes<td><input type=checkbox name=two></table>""")
    reply = desktop.call("perform", target="checkbox", **{"in": "Dune: Part"})
    assert 'It took the one by "Dune: Part One | 2 hours 35 minutes"' in reply
    eventually(lambda: site.state == {"film": "one"})
    assert "2 hours 2 minutes" in desktop.fails("AMBIGUOUS_ELEMENT", "perform", target="checkbox")
