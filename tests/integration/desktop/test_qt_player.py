"""What a player such as VLC needs: sliders moved by hand, date editors, dialogs with no owner."""

from support.driver import element, window_id


def test_sliders_date_editors_and_dialogs_without_an_owner(desktop):
    read = desktop.open("qt-player")
    main = window_id(read)

    seek = element(read, "", "slider")
    for position in (4321, 10000, 0):
        assert f"@{seek}" in desktop.do("fill", seek, text=str(position))
        assert desktop.state("qt-player")["position"] == position
    desktop.do("fill", element(read, "Gain"), text="-7")
    assert desktop.state("qt-player")["gain"] == -7

    for label, text, held in (
        ("Time", "01:02:03", "T01:02:03"),
        ("American", "2027-03-04 15:30", "2027-03-04T15:30"),
        ("German", "2027-03-04", "2027-03-04T"),
        ("German", "05.06.2028", "2028-06-05T"),
        ("Named", "2027-11-04", "2027-11-04T"),
    ):
        desktop.do("fill", element(read, label, "date"), text=text)
        assert held in desktop.state("qt-player")[label]
    for code, text in (("INVALID_ARGUMENT", "12:30"), ("VALUE_CHANGED", "31.02.2027")):
        desktop.fails(code, "perform", action="fill", elementID=element(read, "German"), text=text)

    question = desktop.do("click", element(read, "Choose"))
    error = desktop.do("click", element(question, "Yes"))
    assert "It cannot be played." in error
    assert f'Back in qt-player "Qt Player" windowID {main}' in desktop.do(
        "click", element(error, "OK")
    )

    opened = desktop.do("click", element(read, "Plug-in"))
    opened = desktop.follow(opened, "is now your target")
    assert "Back in" in desktop.do("click", element(opened, "OK"))
    assert window_id(desktop.read()) == main
