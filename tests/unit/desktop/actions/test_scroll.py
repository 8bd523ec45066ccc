import re

from support.fake.apps import PEOPLE
from support.fake.toolkit import table


def rows_in(reply):
    return re.findall(r'row "(Person \d+)"', reply)


def test_every_row_that_passes_is_told_once(form, desktop):
    seen = rows_in(desktop.read())
    reply = desktop.call("scroll", pages=3)
    first = form["People"].first_row
    assert 30 <= first <= 36
    assert "as far as asked" in reply
    assert seen + rows_in(reply) == PEOPLE[: first + 10]


def test_the_end_is_told(form, desktop):
    del form["People"].children[25:]
    assert "reached the end" in desktop.call("scroll", pages=10)
    assert form["People"].first_row == 15
    assert desktop.call("scroll").startswith("Did not scroll down")


def test_up_goes_back(form, desktop):
    form["People"].first_row = 6
    desktop.read()
    assert rows_in(desktop.call("scroll", direction="up")) == PEOPLE[3:6] + PEOPLE[:3]
    assert form["People"].first_row == 0


def test_an_element_names_the_area_around_it(form, desktop, ids):
    other = form.add(table("Pets", [f"Pet {number}" for number in range(50)], rows_in_view=5))
    desktop.call("scroll", elementID=ids("Pet 2"))
    assert other.first_row > 0
    assert form["People"].first_row == 0


def test_a_turn_that_jumps_over_rows_says_so(form, desktop):
    form["People"].rows_in_view = 2
    assert "may have been passed over" in desktop.call("scroll")
