"""`deskhand secret`, and what real pages and apps get of one."""

import asyncio
import io
import json

import pytest
from PIL import Image
from support.commands import deskhand
from support.driver import element
from support.mcp_driver import mcp_driver
from support.site import Site
from support.waiting import eventually

from deskhand import api
from deskhand.config.paths import routines_folder
from deskhand.config.secrets import OWNER, set_secret

VALUE = "Mäde*zwieblum!44"
BANK = "{{secret:bank}}"
SHOP = "{{secret:shop}}"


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
    assert "There is no secret" in perform("fill", "Password", SHOP, 1)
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


@pytest.mark.parametrize("browser", ["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def test_the_frame_that_holds_the_field_decides(desktop, site, foreign, monkeypatch, browser):
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    value = "Mä*z!4"  # Each key is waited for.
    set_secret(OWNER, "bank", site.url(""), value)
    set_secret(OWNER, "browser", browser, value)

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
    eventually(lambda: site.state == {"password": value})
    assert not foreign.reports
    desktop.call("wait", until="Heard [password]", milliseconds=20_000)
    shot = desktop.send("computer_use_screenshot", {}).image
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    greys = {colour: count for count, colour in picture.getcolors(2**24)}[128, 128, 128]
    assert 1000 < greys < picture.width * picture.height / 10

    site.reports.clear()
    if browser == "chromium":  # It goes in whole, so the focus has no time to move.
        desktop.call("perform", **filling(site.url("sign-in.html?restless=4")))
        eventually(lambda: site.state == {"password": value})
    else:
        desktop.fails("NOT_DELIVERED", "perform", **filling(site.url("sign-in.html?restless=4")))
        eventually(lambda: site.state["password"] == value[:4])
    desktop.call("wait", until="Heard [password]", milliseconds=20_000)
    assert "user" not in site.state


def test_mcp_and_python_enter_the_owners_also_in_a_sequence(desktop, portal):
    set_secret(OWNER, "bank", "gtk3-form", VALUE)
    set_secret("ada", "shop", "gtk3-form", VALUE)
    with mcp_driver(portal) as host:
        step = {"action": "fill", "elementID": element(host.open("gtk3-form"), "Password")}
        assert "no secret" in host.fails("INVALID_ARGUMENT", "perform", **step, text=SHOP)
        assert "zwieblum" not in host.call("perform_sequence", steps=[step | {"text": BANK}])
    assert desktop.state("gtk3-form") == {"password": VALUE}

    async def in_python():
        async with api.connect() as python:
            form = await python.open_app(bundle_id="gtk3-form")
            field = element(form.text, "Password")
            return await python.perform(action="fill", element_id=field, text=BANK)

    set_secret(OWNER, "bank", "gtk3-form", f"{VALUE}2")
    assert "zwieblum" not in repr(asyncio.run(in_python()))
    assert desktop.state("gtk3-form") == {"password": f"{VALUE}2"}


@pytest.mark.slow
@pytest.mark.parametrize("app", ["gtk4-form", "qt-form"])
def test_other_toolkits_take_one(desktop, app):
    set_secret(OWNER, "bank", app, VALUE)
    desktop.do("fill", element(desktop.open(app), "Password"), text=BANK)
    assert desktop.state(app)["password"] == VALUE
