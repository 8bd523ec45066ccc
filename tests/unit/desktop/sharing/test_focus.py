"""Keys with no element, in a window that another conversation has used meanwhile."""

from support.driver import element, window_id


def test_they_are_refused_if_the_field_has_gone(form, connect):
    one, other = connect(), connect()
    one.do("click", element(one.read(), "Name"))
    other.do("click", element(other.read(), "Password"))
    form.remove(form["Name"])
    assert "no key was sent" in one.fails("NOT_DELIVERED", "perform", action="type", text="Ada")
    one.read()
    one.fails("NOT_DELIVERED", "perform", shortcut="backspace")
    assert not form["Password"].value


def test_a_hover_or_a_read_does_not_change_where_they_go(form, connect):
    one, other = connect(), connect()
    one.do("click", element(one.read(), "Name"))
    other.do("click", element(other.read(), "Password"))
    one.do("hover", element(one.read(), "OK"))
    one.do("type", text="Ada")
    assert (form["Name"].value, form["Password"].value) == ("Ada", "")


def test_a_page_opens_beside_ones_own_and_never_over_anothers(connect, backend):
    one, other = connect(), connect()
    first = window_id(one.call("open_urls", urls=["https://one.test/"]))
    second = window_id(other.call("open_urls", urls=["https://other.test/"]))
    assert first != second
    assert window_id(one.call("open_urls", urls=["https://one.test/more"])) == first
