"""Several conversations on one desktop. Each app's own records are the judge."""

import asyncio
import json
from contextlib import ExitStack

import pytest
from support.driver import element, window_id
from support.model_server import ModelServer, call, finish
from support.tasks import started
from support.waiting import eventually

import deskhand
from deskhand.config.paths import routines_folder

IN_A_PAGE = """\
version: 1
parameters: {url: , payee: , amount: }
steps:
  - visit: ${url}
  - fill: entry "Payee"
    with: ${payee}
  - fill: entry "Amount"
    with: ${amount}
  - click: button "Send"
    expect: window "Thanks*"
"""
IN_AN_APP = """\
version: 1
parameters: {payee: , amount: }
steps:
  - open: gtk3-payments
    expect: window "Payments"
  - fill: entry "Payee"
    with: ${payee}
  - fill: entry "Amount"
    with: ${amount}
  - click: button "Send"
    expect: new window "Confirm"
  - click: button "Book"
    expect: closed
"""


@pytest.fixture(autouse=True)
def routines(deskhand_home):
    routines_folder().mkdir(parents=True, exist_ok=True)
    (routines_folder() / "page.yaml").write_text(IN_A_PAGE)
    (routines_folder() / "app.yaml").write_text(IN_AN_APP)


def paying(url, payee, amount):
    """A model that takes one step a turn, and so leaves room for others between them."""
    opening = call("open_urls", urls=[url]) if url else call("open_app", bundleId="gtk3-payments")
    form = yield opening
    for name, text in (("Payee", payee), ("Amount", amount)):
        yield call("perform", action="fill", elementID=element(form, name), text=text)
    sent = yield call("perform", elementID=element(form, "Send"))
    if not url:
        yield call("perform", elementID=element(sent, "Book"))
    yield finish()


async def pay(number, url, payment):
    """By turns: a routine in the page, one in the app, a task in the page, and one in the app."""
    url = None if number % 2 else url
    if number % 4 < 2:
        async with deskhand.connect() as desktop:
            values = {"url": url, **payment} if url else payment
            return await desktop.routine("page" if url else "app", values)
    with ModelServer(paying(url, **payment)) as model:
        async with deskhand.connect(model="scripted", model_url=model.url) as desktop:
            return await desktop.computer_use_task("Pay.")


def in_order(payments):
    return sorted(payments, key=lambda each: each["payee"])


@pytest.mark.parametrize(
    "rounds", [1, pytest.param(25, marks=[pytest.mark.slow, pytest.mark.timeout(1800)])]
)
def test_eight_runs_at_once_leave_exactly_their_own_records(desktop, site, rounds):
    payments = [{"payee": f"Payee {n}", "amount": str(1000 + n)} for n in range(8 * rounds)]

    async def one_round(first):
        url = site.url("payment.html")
        runs = (pay(n, url, payments[n]) for n in range(first, first + 8))
        ends = await asyncio.gather(*runs, return_exceptions=True)
        return "".join(str(each) for each in ends if not getattr(each, "achieved", False))

    for first in range(0, len(payments), 8):
        assert asyncio.run(one_round(first)) == ""
    assert in_order(site.forms) == in_order(payments[::2])
    booked = [entry["paid"] for entry in desktop.journal("gtk3-payments")]
    assert in_order(booked) == in_order(payments[1::2])


@pytest.mark.parametrize("way", ["routine run", "call"])
def test_one_routine_twice_from_the_command_line(site, way):
    payments = [{"payee": "Alice", "amount": "10"}, {"payee": "Bob", "amount": "9999"}]

    def arguments(payment):
        values = [f"{key}={value}" for key, value in payment.items()]
        values.append(f"url={site.url('payment.html')}")
        if way == "call":
            return "call", "routine", json.dumps({"name": "page", "set": values})
        return "routine", "run", "page", *(word for each in values for word in ("--set", each))

    with ExitStack() as stack:
        runs = [stack.enter_context(started(*arguments(each))) for each in payments]
        assert [run.communicate()[0].partition(":")[0] for run in runs] == ["Achieved"] * 2
    assert in_order(site.forms) == payments


@pytest.mark.parametrize(
    "browser", ["chromium", pytest.param("firefox-esr", marks=pytest.mark.slow)]
)
def test_keys_reach_their_own_page_after_another_opens_one(connect, site, monkeypatch, browser):
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    one, other, url = connect(), connect(), site.url("payment.html")
    page = one.call("open_urls", urls=[url])
    one.do("click", element(page, "Payee"))
    others_page = other.call("open_urls", urls=[url])
    other.do("click", element(others_page, "Payee"))
    one.do("type", text="Alice\t10\n")
    eventually(lambda: site.forms == [{"payee": "Alice", "amount": "10"}])

    # The other has had the keyboard last, and still a new page is a tab beside one's own.
    other.do("type", text="Bob")
    assert window_id(one.call("open_urls", urls=[site.url("blue.html")])) == window_id(page)
    other.do("type", text="\t9999\n")
    eventually(lambda: site.forms[1:] == [{"payee": "Bob", "amount": "9999"}])


def test_keys_go_back_to_their_own_field_of_a_shared_window(connect):
    one, other = connect(), connect()
    form = one.open("gtk3-payments")
    one.do("click", element(form, "Payee"))
    one.do("type", text="Al")
    other.do("fill", element(other.open("gtk3-payments"), "Amount"), text="10")
    one.do("type", text="ice")
    one.do("click", element(one.do("click", element(form, "Send")), "Book"))
    assert one.journal("gtk3-payments") == [{"paid": {"payee": "Alice", "amount": "10"}}]


def test_a_long_text_lets_another_app_be_worked_meanwhile(connect, portal):
    typist, other = connect(), connect()
    form = other.open("gtk3-payments")
    typist.open("key-counter")
    text = "abcdefghij" * 10_000

    def typed():
        journal = typist.journal("key-counter")
        return "".join(each["down"]["key"] for each in journal if "down" in each)

    typing = portal.start_task_soon(typist.client.call, "perform", {"action": "type", "text": text})
    eventually(typed)
    other.do("click", element(form, "Amount"))
    other.do("type", text="10")
    other.do("click", element(other.do("click", element(form, "Send")), "Book"))
    assert not typing.done()
    so_far = len(typed())
    eventually(lambda: len(typed()) > so_far + 100)
    typing.cancel()
    assert text.startswith(typed())
    assert other.journal("gtk3-payments") == [{"paid": {"payee": "", "amount": "10"}}]


def test_a_menu_that_another_left_open_gets_no_keys(connect):
    one, other = connect(), connect()
    form = one.open("gtk3-payments")
    one.do("click", element(form, "Payee"))
    assert '"Archive"' in other.do("click", element(other.open("gtk3-orders"), "Orders", "menu"))
    assert '"Alice"' in one.do("type", text="Alice")
    assert other.journal("gtk3-orders") == []


def test_a_call_says_whom_it_waits_for_and_goes_on_when_that_client_dies(connect, portal):
    holder = connect()
    task = portal.wrap_async_context_manager(holder.client.task("Ada's task"))
    task.__enter__()
    form = holder.open("gtk3-payments")
    holder.do("fill", element(form, "Payee"), text="Ada")
    with started("call", "read_screen_ax") as reading:
        assert '"Ada"' in reading.communicate()[0]
    with started(
        "call", "perform", '{"action": "fill", "elementID": "Amount", "text": "5"}'
    ) as call:
        assert call.stderr.readline().startswith("Waiting for Ada's task, which is using window")
        assert '"5"' not in holder.read()
        portal.call(holder.client.close)
        assert "It first waited for Ada's task." in call.communicate()[0]
    task.__exit__(None, None, None)
