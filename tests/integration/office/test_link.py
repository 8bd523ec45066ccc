"""What the link to LibreOffice's own model promises: whom it lets in, and how it ends."""

import json
import re
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import openpyxl
import psutil
import pytest
from support import calc
from support.locales import said_by_office as said
from support.processes import of_each
from support.waiting import eventually

from deskhand.config.settings import config_file
from deskhand.environments import local
from deskhand.errors import AppNotAllowed, TakenOver
from deskhand.ipc import protocol
from deskhand.ipc.messages import Call, OpenScreen

FILL = {"action": "fill", "elementID": "A1", "text": "changed"}


def write_stock(folder, name="stock.xlsx"):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["B1"] = "in stock", "=1/0"
    book.create_sheet("Other")["A1"] = "needle"
    book.save(folder / name)


def is_link(process):
    with suppress(psutil.NoSuchProcess):  # A zombie raises this too.
        return "child.serve" in " ".join(process.cmdline())
    return False


def links_of(desktop):
    return list(filter(is_link, desktop.process().children(recursive=True)))


def office_under(process):
    family = of_each(psutil.Process(process.pid).children(recursive=True), psutil.Process.name)
    return next(each for each, name in family.items() if name == "soffice.bin")


def pipes_of(office):
    process, held = Path(f"/proc/{office.pid}"), set()
    for descriptor in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(str(descriptor.readlink()))
    sockets = re.findall(r"(\d+) (\S*OSL_PIPE_\d+_deskhand\S*)", (process / "net/unix").read_text())
    return {Path(name) for inode, name in sockets if f"socket:[{inode}]" in held}


def test_edits_obey_the_rules_and_the_link_outlives_every_mishap(desktop, portal):
    calc.set_up_profile(desktop)
    write_stock(desktop.home)
    calc.open_file(desktop, "stock.xlsx")
    office = office_under(desktop.process())
    (pipe,) = pipes_of(office)
    assert not pipe.parent.exists()
    assert pipe.parent.name not in desktop.shell("ls /tmp")

    config_file().write_text('blocked_apps = ["LibreOffice Calc"]')
    desktop.fails("BLOCKED_APP", "perform", **FILL)
    desktop.fails("BLOCKED_APP", "read_screen_ax", elementID="Other.A1")
    config_file().unlink()
    with local.attach("main").socket as screen, screen.makefile("rb") as lines:
        screen.sendall(protocol.request_line(OpenScreen(control=True)))
        protocol.answer_in(json.loads(lines.readline()))
        with pytest.raises(TakenOver):
            desktop.call("perform", **FILL)
    portal.call(desktop.client.await_handback)
    assert 'A="in stock"' in desktop.read()

    office.suspend()
    start = time.monotonic()
    desktop.fails("NOT_RESPONDING", "read_screen_ax")
    assert time.monotonic() - start < 5
    office.resume()

    (link,) = links_of(desktop)
    link.kill()
    eventually(lambda: not links_of(desktop))
    assert 'A="in stock" B="#DIV/0!"' in eventually(lambda: "#DIV" in (r := desktop.read()) and r)

    desktop.do(
        "select", text=said("File > Exit %PRODUCTNAME").replace("%PRODUCTNAME", "LibreOffice")
    )
    eventually(lambda: not links_of(desktop) and not office.is_running())
    assert "read-only" in calc.open_file(desktop, "stock.xlsx", "--view")
    assert "read-only" in desktop.fails("NOT_ACTIONABLE", "perform", **FILL)
    assert 'A="in stock" B="#DIV/0!"' in desktop.read()


def test_the_persons_libreoffice_takes_text_as_given_and_is_left_as_it_was(log_in, connect, portal):
    person, host = log_in(), connect("host")
    confined = connect()
    calc.set_up_profile(confined, person.home, calc.GERMAN_NUMBERS)
    write_stock(person.home)
    office = office_under(person.open("localc", "--nologo", "stock.xlsx"))
    calc.first_read(host, "stock.xlsx")
    before = person.surroundings()

    with pytest.raises(AppNotAllowed):
        portal.call(host.client.request, Call("perform", FILL), ())
    host.do("type", "A2", text="in\n1/2 off\tteh\n")
    host.do("type", "A4", text="in")
    host.do("shortcut", shortcut="enter")
    host.do("fill", "Other.A2:A3", text="need\n1/2 off")
    assert 'A1 became the number "7"' in host.do("fill", "A1", text="007")
    assert 'B="12,5"' in host.do("type", "B2", text="12.50\n")
    host.do("fill", "B3:C3", text="2024-03-01\t=ROUND(B2*1.5,1)")
    assert '"18,8" (formula "=ROUND(B2*1.5;1)") (number 18.8)' in host.read(elementID="C3")
    calc.save(host, person.home / "stock.xlsx")
    # LibreOffice claims it again after a save, and X lets it be taken back only afterwards.
    eventually(lambda: person.selection("primary") == before["primary selection"])
    assert person.surroundings() == before
    first, other = ([*sheet.values] for sheet in openpyxl.load_workbook(person.home / "stock.xlsx"))
    assert first[0][0] == "in stock"
    assert first[1:] == [("in", None), ("1/2 off", "teh"), ("in", None)]
    assert other == [
        (7, None, None),
        ("need", 12.5, None),
        ("1/2 off", datetime(2024, 3, 1), "=ROUND(B2*1.5,1)"),
    ]

    (pipe,) = pipes_of(office)
    assert not pipe.parent.exists()
    assert "OSL_PIPE" not in confined.shell("ls /tmp; cat /proc/net/unix")
    (link,) = links_of(host)
    host.process().kill()
    eventually(lambda: not pipes_of(office))
    eventually(lambda: not is_link(link))
    assert office.is_running()
    assert "AutoInput" not in (person.home / calc.PROFILE).read_text()


def test_a_libreoffice_in_another_sandbox_gets_no_link_and_replies_say_so(log_in, connect):
    person, host = log_in(), connect("host")
    calc.set_up_profile(host, person.home)
    write_stock(person.home)
    sandbox = ("bwrap", "--dev-bind", "/", "/")
    office = office_under(person.open(*sandbox, "localc", "--nologo", "stock.xlsx"))

    assert "Left out: error values" in calc.first_read(host, "stock.xlsx")
    found = host.read(query="needle")
    assert "No match in what could be searched" in found
    assert "other sheets" in found
    host.fails("NOT_ACTIONABLE", "read_screen_ax", elementID="Other.A1")
    assert 'C="typed"' in host.do("fill", "C1", text="typed")
    assert not links_of(host)
    assert not pipes_of(office)
