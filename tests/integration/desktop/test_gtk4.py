"""GTK 4's grids, column views, stacks and tooltips. `scripts/test-debian13` has a newer GTK."""

import re

from support.driver import element
from support.waiting import eventually


def test_lists_stacks_and_tooltips(desktop):
    def show(page):
        desktop.do("click", element(window, page, role="button"))
        return desktop.read()

    def state():
        return desktop.state("gtk4-files")

    window = desktop.open("gtk4-files")
    assert "Trash is Empty" in window
    assert "Trash is Empty" not in show("Recent")
    grid = show("Grid")
    assert "Trash is Empty" not in grid
    assert "Nothing recent" not in grid
    assert "No match" in desktop.read(query="Trash is Empty")

    assert "selected]" in desktop.do("click", element(grid, "Photo 5", role="item"))
    assert state()["chosen"] == "Photo 5"
    assert "Not searched: items out of view" in desktop.read(query="Photo 900")
    desktop.do("shortcut", shortcut="end")
    end = desktop.read()
    assert "out of view above." in end
    assert '"Photo 5"' not in end
    desktop.do("click", element(end, "Photo 898", role="item"))
    assert state()["chosen"] == "Photo 898"

    columns = show("Columns")
    desktop.do("click", element(columns, "Note 3 | 3 kB", role="row"))
    assert state()["chosen"] == "Note 3"
    scrolled = desktop.call("scroll", pages=3)
    assert "as far as asked" in scrolled
    numbers = [int(each) for each in re.findall(r'row "Note (\d+) ', columns + scrolled)]
    assert set(numbers) == set(range(1, max(numbers) + 1))
    assert max(numbers) > 15

    # The click on a control that shows its tooltip must not close a menu first.
    tick, keys = element(window, "Marks it"), len(desktop.journal("gtk4-files"))
    desktop.do("hover", tick)
    tooltips = "xdotool search --onlyvisible --classname gtk4-files | wc -l"
    eventually(lambda: int(desktop.shell(tooltips)) > 1)
    assert not re.search(r'canvas|text "Marks it"', desktop.read())
    desktop.do("click", tick)
    assert desktop.journal("gtk4-files")[keys:] == [{"ticked": True}]
