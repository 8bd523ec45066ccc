import json
import re

from support.fake.apps import LONG_TEXT, PEOPLE

from deskhand.desktop.read.paging import BUDGET


def cursor_in(reply):
    return next(iter(re.findall(r'cursor "(\w+)"', reply)), None)


def pages(desktop, **arguments):
    found = [desktop.read(**arguments)]
    while cursor := cursor_in(found[-1]):
        found.append(desktop.read(cursor=cursor))
    return found


def test_a_plain_read_says_what_it_left_out(form, desktop):
    reply = desktop.read()
    assert 'table "People" (1-10 of 500)' in reply
    assert "Left out: what is out of view below." in reply


def test_the_pages_of_everything_fit_and_miss_nothing(form, desktop):
    found = pages(desktop, scope="all")
    assert len(found) > 3
    assert max(map(len, found)) < BUDGET + 500
    whole = "\n".join(found)
    assert re.findall(r'row "(Person \d+)"', whole) == PEOPLE
    excerpts = re.findall(r'^ *text (".*") \(characters', whole, re.MULTILINE)
    assert "".join(map(json.loads, excerpts)) == LONG_TEXT


def test_a_query_reaches_far_into_texts_and_tables_and_closed_menus(form, desktop):
    assert "Line 1987 of" in desktop.read(query="line 1987")
    assert re.findall(r'row "(.*)"', desktop.read(query="person 487")) == ["Person 487"]
    assert "in closed menus" in desktop.read(query="plan.txt")
    assert "No match." in desktop.read(query="zebra")


def test_a_sheet_is_read_by_cell_by_block_and_whole(backend, desktop):
    backend.start("spreadsheet")
    assert 'cell B2 = "3"' in desktop.read(elementID="B2")
    assert re.findall(r"row .*", desktop.read(elementID="A2:A9")) == ['row 2 A="Tea"']
    assert "Last" not in desktop.read()
    assert 'row 300 A="Last"' in desktop.read(scope="all")


def test_a_cursor_is_its_conversations_own_and_dies_with_its_window(form, desktop, connect):
    cursor = cursor_in(desktop.read(scope="all"))
    connect().fails("INVALID_ARGUMENT", "read_screen_ax", cursor=cursor)
    form.close()
    desktop.fails("WINDOW_NOT_FOUND", "read_screen_ax", cursor=cursor)


def test_a_window_with_no_tree_says_why_and_what_works(backend, desktop):
    backend.start("drawing")
    assert f"no accessibility support. {backend.advice_without_tree}" in desktop.read()


def test_formatting_is_shown_on_request_and_when_it_changes(form, desktop, ids):
    form["OK"].details = "bold"
    assert "{bold}" not in desktop.read()
    assert 'button "OK" {bold}' in desktop.read(details=True)
    form["OK"].on_click = lambda: setattr(form["OK"], "details", "")
    assert '~ button "OK" {no formatting}' in desktop.do("click", ids("OK"))
