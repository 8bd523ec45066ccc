"""Huge content gets a bounded read, which says what is missing and how to reach it."""

import re

import pytest
from support.driver import element
from support.locales import said
from support.waiting import eventually

from deskhand.errors import ToolError

BOUND = 13_000


def pages(desktop, **arguments):
    while True:
        page = desktop.read(**arguments)
        assert len(page) < BOUND
        yield page
        if not (cursor := re.search(r'^Left out: .* cursor "(\w+)"', page, re.MULTILINE)):
            return
        arguments = {"cursor": cursor[1]}


def while_it_may_be_busy(call):
    try:
        return call()
    except ToolError as error:
        if error.code != "NOT_RESPONDING":
            raise
        return ""


@pytest.mark.slow
def test_100_000_rows_in_calc(desktop):
    desktop.call("list_windows")
    rows = "".join(f"Name {n},{n * 2}\n" for n in range(1, 100_001))
    (desktop.home / "big.csv").write_text(rows)
    desktop.start("localc", "--nologo", "--infilter=CSV:44,34,76", "big.csv", title="big.csv")
    eventually(lambda: 'row 1 A="Name 1" B="2"' in desktop.read())

    view = desktop.read()
    assert len(view) < BOUND
    assert "in view" in view
    assert 'row 99999 A="Name 99999" B="199998"' in desktop.read(elementID="A99990:B100000")
    assert re.search(r"Left out: .*rows \d+-1000\d\d", desktop.read(scope="all"))
    assert 'row 1234 A="Name 1234"' in next(pages(desktop, query="Name 1234"))
    desktop.do("fill", "C99999", text="=B99999+2")
    assert 'C="200000"' in desktop.read()


@pytest.mark.slow
def test_a_folder_of_10_000_files(desktop):
    desktop.open("mousepad")
    folder = desktop.home / "many"
    folder.mkdir()
    for number in range(10_000):
        (folder / f"file{number:05}.txt").write_text(f"This is number {number}.")
    home, files = said("gtk30", "Home"), said("gtk30", "Files")
    desktop.do("click", element(desktop.do("shortcut", shortcut="ctrl+o"), home, "option"))
    row = eventually(lambda: re.search(r'row "many .*@(\w+)', desktop.read()))
    # If listing takes GTK over half a second, it adds the rows one by one, and is deaf meanwhile.
    while_it_may_be_busy(lambda: desktop.do("double_click", row[1]))
    eventually(
        lambda: re.search(rf'"{files}" \(\S+ of 10000\)', while_it_may_be_busy(desktop.read)), 120
    )

    dialog = desktop.read()
    assert len(dialog) < BOUND
    desktop.do("select", element(dialog, files, "table"), text="file00500.txt")
    button = element(dialog, said("mousepad", "_Open"), "button")
    while_it_may_be_busy(lambda: desktop.do("click", button))
    eventually(lambda: "This is number 500." in while_it_may_be_busy(desktop.read), 60)


def test_a_5_mb_text(desktop):
    desktop.call("list_windows")
    text = "".join(f"Line {n:06} {'lorem ipsum ' * 3}.\n" for n in range(100_000))
    (desktop.home / "big.txt").write_text(text)
    desktop.start("mousepad", "big.txt", title="big.txt")
    eventually(lambda: f"of {len(text)})" in desktop.read())

    view = desktop.read()
    assert len(view) < BOUND
    assert "Line 000000" in view
    assert "Line 099999" in "".join(pages(desktop, query="line 099999"))
    assert "Line 000040" in desktop.call("scroll", pages=2)


@pytest.mark.slow
def test_paging_reaches_all_of_a_text_a_table_and_a_page(desktop, site):
    editor = element(desktop.open("mousepad"), "", "entry")
    text = "".join(f"w{n} " for n in range(8000))
    desktop.do("fill", editor, text=text)
    read = "".join(pages(desktop, elementID=editor))
    assert "".join(re.findall(r'^ +text "(.*)" \(characters', read, re.MULTILINE)) == text

    desktop.open("qt-form")
    read = "".join(pages(desktop, scope="all"))
    assert re.findall(r'row "City (\d+)"', read) == [str(n) for n in range(1, 301)]

    desktop.call("open_urls", urls=[site.url("long.html?rows=900")])
    read = list(pages(desktop, scope="all"))
    assert len(read) > 2
    assert re.findall(r"Entry (\d+) of", "".join(read)) == [str(n) for n in range(1, 901)]
