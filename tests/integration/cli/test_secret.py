"""`deskhand secret`, and what real pages and apps get of one."""

import io
import json

import pytest
from PIL import Image
from support.commands import deskhand
from support.driver import element
from support.site import Site
from support.waiting import eventually

from deskhand.config.paths import routines_folder
from deskhand.config.secrets import OWNER, set_secret

VALUE = "Mäde*zwieblum!44"
BANK = "{{secret:bank}}"


@pytest.fixture
def foreign():
    foreign = Site()
    yield foreign
    foreign.close()


def test_a_secret_is_stored_used_by_call_and_routines_and_removed(desktop):
    storing = ("secret", "set", "bank", "--for", "gtk3-form")
    assert VALUE not in deskhand(*storing[:3], VALUE, *storing[3:], status=1)
    deskhand(*storing, input=f"{VALUE}\n")
    assert deskhand("secret", "list") == "bank  app:gtk3-form\n"

    form = deskhand("call", "open_app", '{"bundleId": "gtk3-form"}')

    def perform(action, name, text, status):
        step = {"action": action, "elementID": element(form, name), "text": text}
        return deskhand("call", "perform", json.dumps(step), status=status)

    assert "only into a password field" in perform("fill", "Name", BANK, 1)
    assert "only by fill" in perform("type", "Password", BANK, 1)
    assert "There is no secret" in perform("fill", "Password", "{{secret:shop}}", 1)
    assert not desktop.journal("gtk3-form")
    assert "zwieblum" not in perform("fill", "Password", BANK, 0)
    assert desktop.state("gtk3-form") == {"password": VALUE}

    set_secret(OWNER, "bank", "gtk3-form", "another-value")
    routines_folder().mkdir(parents=True, exist_ok=True)
    (routines_folder() / "sign-in.yaml").write_text(
        "version: 1\nsteps:\n  - open: gtk3-form\n"
        f'  - fill: password "Password"\n    with: "{BANK}"'
    )
    deskhand("routine", "run", "sign-in")
    assert desktop.state("gtk3-form") == {"password": "another-value"}
    deskhand("secret", "remove", "bank")
    assert "None yet" in deskhand("secret", "list")


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_the_frame_that_holds_the_field_decides(desktop, site, foreign, monkeypatch, browser):
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    set_secret(OWNER, "bank", site.url(""), VALUE)
    set_secret(OWNER, "browser", browser, VALUE)

    def filling(url, text=BANK):
        desktop.call("open_urls", urls=[url])
        desktop.call("wait", until="Password", milliseconds=20_000)
        return {"action": "fill", "elementID": element(desktop.read(), "Password"), "text": text}

    step = filling(site.url(f"sign-in.html?frame={foreign.url('sign-in.html')}"))
    assert foreign.url("")[:-1] in desktop.fails("DENIED", "perform", **step)
    desktop.fails("DENIED", "perform", **step | {"text": "{{secret:browser}}"})

    desktop.call(
        "perform", **filling(foreign.url(f"sign-in.html?frame={site.url('sign-in.html')}"))
    )
    eventually(lambda: site.state == {"password": VALUE})
    assert not foreign.reports
    desktop.call("wait", until="Heard [password]", milliseconds=20_000)
    shot = desktop.send("computer_use_screenshot", {}).image
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    greys = {colour: count for count, colour in picture.getcolors(2**24)}[128, 128, 128]
    assert 1000 < greys < picture.width * picture.height / 10

    desktop.fails("NOT_DELIVERED", "perform", **filling(site.url("sign-in.html?restless")))
    eventually(lambda: site.state["password"] == VALUE[0])
    assert "user" not in site.state


@pytest.mark.slow
@pytest.mark.parametrize("app", ["gtk4-form", "qt-form"])
def test_other_toolkits_take_one(desktop, app):
    set_secret(OWNER, "bank", app, VALUE)
    desktop.do("fill", element(desktop.open(app), "Password"), text=BANK)
    assert desktop.state(app)["password"] == VALUE
