"""The windows that are measured, and what a read of each must hold."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.contenders import Window
from benchmarks.stage import Stage, until

APPS = Path(__file__).with_name("apps")
NODES_A_ROW = 5


@dataclass(frozen=True)
class Workload:
    name: str
    start: Callable[[Stage], Window]
    content: str
    """A read that holds this has the window's content, and not only its frame."""

    controls: tuple[str, ...] = ()
    """Those in view. A page reports its own."""

    @contextmanager
    def open(self, stage: Stage) -> Iterator[Window]:
        window = self.start(stage)
        until(lambda: self.content in stage.ours.read(window))
        yield window
        stage.close_app(window)


def _featherpad(stage: Stage) -> Window:
    (stage.home / "notes.txt").write_text("".join(f"Minutes, item {n}\n" for n in range(20)))
    return stage.start("featherpad", "notes.txt", title="notes.txt")


def _mousepad(stage: Stage) -> Window:
    (stage.home / "list.txt").write_text("Eggs\nFlour\nButter\n")
    return stage.start("mousepad", "list.txt", title="list.txt")


def _thunar(stage: Stage) -> Window:
    (folder := stage.home / "Invoices").mkdir()
    for number in range(12):
        (folder / f"invoice-{number}.txt").touch()
    return stage.start("thunar", str(folder), title="Invoices")


def _calc(rows: int, stage: Stage) -> Window:
    lines = (f"Customer {n},{n * 3},{n % 7},Town {n % 50}\n" for n in range(1, rows + 1))
    (stage.home / f"{rows}.csv").write_text("".join(lines))
    title = f"{rows}.csv - LibreOffice Calc"
    return stage.start("localc", "--infilter=CSV:44,34,76", f"{rows}.csv", title=title)


def _page(body: str, browser: str, stage: Stage) -> Window:
    return stage.browse(body + (APPS / "reporting.html").read_text(), browser)


def catalogue(nodes: int) -> str:
    """A row is a paragraph, its text, a link, the link's text and a button."""
    row = '<p>Entry {0} of the catalogue <a href="#{0}">Details {0}</a><button>Buy {0}</button></p>'
    rows = "".join(row.format(number) for number in range(1, nodes // NODES_A_ROW + 1))
    return f"<!doctype html><title>Catalogue</title><h1>Catalogue</h1>{rows}"


def _catalogue_in(browser: str, name: str, nodes: int) -> Workload:
    return Workload(f"{name}, {nodes:,} nodes", partial(_page, catalogue(nodes), browser), "Buy 3")


CALCULATOR = Workload(
    "gnome-calculator",
    lambda stage: stage.start("gnome-calculator", title="Calculator"),
    "mod",
    (*"0123456789()÷×−+=.%π√", "Undo", "Basic", "Primary menu", "Close"),
)
WIDGETS = Workload(
    "gtk3-widget-factory",
    lambda stage: stage.start("gtk3-widget-factory", title="Window:"),
    "checkbutton",
    ("Page 1", "Page 3", "radiobutton", "togglebutton", "link button", "Sans Regular", "page 2"),
)
FEATHERPAD = Workload(
    "FeatherPad", _featherpad, "Minutes, item 19", ("File", "Edit", "Help", "New", "Open", "Save")
)
GTK3_FORM = Workload(
    "GTK 3 form",
    lambda stage: stage.start("/usr/bin/python3", f"{APPS}/gtk3_form.py", stage.url, title="Order"),
    "Street",
)
WEB_FORM = Workload(
    "Chromium form", partial(_page, (APPS / "form.html").read_text(), "chromium"), "Postcode"
)
SHEET, LONG_SHEET = (
    Workload(f"Calc, {rows:,} rows", partial(_calc, rows), "Customer 20", ("Sheet", "Bold"))
    for rows in (1_000, 100_000)
)
PAGE, LONG_PAGE = (_catalogue_in("chromium", "Chromium", nodes) for nodes in (5_000, 50_000))
FIREFOX_PAGE = _catalogue_in("firefox-esr", "Firefox", 5_000)

MOUSEPAD = Workload("Mousepad", _mousepad, "Butter", ("File", "Search", "Help"))
THUNAR = Workload("Thunar", _thunar, "invoice-11", ("File", "Go", "Help"))
DEMO = Workload(
    "gtk3-demo", lambda stage: stage.start("gtk3-demo", title="Window:"), "Assistant", ("Run",)
)

ON_HOST = (GTK3_FORM, MOUSEPAD, THUNAR, DEMO, CALCULATOR, WIDGETS, FEATHERPAD, SHEET)
ACTED_ON = (CALCULATOR, GTK3_FORM, WEB_FORM)
READ = (CALCULATOR, WIDGETS, FEATHERPAD, WEB_FORM, SHEET, LONG_SHEET, PAGE, LONG_PAGE, FIREFOX_PAGE)
