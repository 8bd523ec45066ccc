"""`routine run --each` in a real browser. The site's records are the judge."""

import csv

from support.commands import deskhand
from support.tasks import attended
from support.waiting import eventually

from deskhand.routines import store

PAYING = """\
version: 2
parameters: {url: , payee: , seconds: }
steps:
  - visit: ${url}
  - fill: entry "Payee"
    with: ${payee}
  - click: button "Send"
    expect: window "Thanks*"
  - pause: ${seconds}
"""


def test_a_kill_in_mid_row_repeats_no_row_and_tabs_do_not_pile_up(desktop, site, tmp_path):
    store.save("pay", PAYING)
    rows = tmp_path / "due.csv"
    rows.write_text("payee;seconds\nAda;.01\nBob;200\nCy;.01\nCy;.01\nDee;.01\n")
    words = (
        "routine",
        "run",
        "pay",
        "--each",
        str(rows),
        "--set",
        f"url={site.url('payment.html')}",
    )
    with attended(*words) as (_, terminal):
        terminal.wait_for("1/5")
        eventually(lambda: len(site.forms) == 2)
    assert "4 achieved, 1 unsure" in deskhand(*words, status=1)
    assert [form["payee"] for form in site.forms] == ["Ada", "Bob", "Cy", "Cy", "Dee"]
    with (tmp_path / "due.pay.results.csv").open(encoding="utf-8-sig") as file:
        states = [row["status"] for row in csv.DictReader(file, delimiter=";")]
    assert states == ["achieved", "unsure", "achieved", "achieved", "achieved"]
    assert "(3 tabs)" in desktop.read()  # The first, the one that the kill left, and the last.
