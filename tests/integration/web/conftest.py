from contextlib import ExitStack

import pytest
from support.browsing import ROUTES, open_page
from support.driver import window_id
from support.homes import new_home
from support.waiting import eventually

from deskhand.environments import local


@pytest.fixture(scope="module", params=ROUTES)
def browser(request):
    return request.param


@pytest.fixture(scope="module")
def shared_home(browser):
    with new_home() as home:
        yield home


@pytest.fixture
def visit(shared_home, browser, monkeypatch, connect, desktop, site):
    """Opens a tab in a browser that the tests share. Each test's site is an origin of its own."""
    monkeypatch.setenv("DESKHAND_BROWSER", "firefox" if browser == "firefox" else "chromium")
    tidier, tabs = connect(), []

    def is_blank():
        return 'Window: "Blank' in tidier.call("list_windows")

    def visit(page):
        reply = open_page(desktop, browser, site.url(page))
        tabs.append(window_id(reply))
        return reply

    if not is_blank():
        open_page(tidier, browser, site.url("blank.html"))
    yield visit
    with ExitStack() as on_failure:
        on_failure.callback(local.stop, "main")
        for window in tabs:
            tidier.do("shortcut", shortcut="ctrl+w", windowID=window)
        eventually(is_blank)
        on_failure.pop_all()


@pytest.fixture
def show(visit, site):
    def show(body, name="page.html"):
        head = '<!doctype html><meta charset=utf-8><script src="/report.js"></script>'
        site.pages[f"/{name}"] = head + body
        return visit(name)

    return show
