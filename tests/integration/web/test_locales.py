"""Pages in a browser that speaks another language."""

from pathlib import Path

import pytest
from support.browsing import ROUTES, open_page
from support.driver import element
from support.waiting import eventually

MOMENTS = {
    "Arrival": "2026-02-03",
    "Season": "2026-04-05",
    "Dinner": "20:04",
    "Ferry": "2027-11-12T00:30",
    "Lap": "12:02:03",
}


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en_US", "de_DE", "ja_JP"])
@pytest.mark.parametrize("route", ROUTES)
def test_dates_and_times_are_filled_from_iso(route, language, monkeypatch, connect, site):
    code = language[:2]
    packs = Path("/usr/lib").glob(
        f"firefox*/browser/extensions/langpack-{code}@*"
        if route == "firefox"
        else f"chromium/locales/{code}.pak"
    )
    if code != "en" and not any(packs):
        pytest.skip("the browser's language pack is not installed")
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LANG", f"{language}.UTF-8")
    monkeypatch.setenv("LANGUAGE", code)
    monkeypatch.setenv("DESKHAND_BROWSER", "firefox" if route == "firefox" else "chromium")
    desktop = connect()
    page = open_page(desktop, route, site.url("dates.html"))
    if route != "chromium":
        assert ('spinbox "Month' in page) == (code == "en")
    for name, text in MOMENTS.items():
        desktop.do("fill", element(page, name, "date"), text=text)
    eventually(lambda: site.state == {name.lower(): text for name, text in MOMENTS.items()})
