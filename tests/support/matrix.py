"""Every kind of input to every toolkit, on the person's desktop, with the target fully covered.

Each cell is judged by the app's own state, and by what the person would notice.
"""

import io
import json
import os
import re
import secrets
import subprocess
from pathlib import Path

from PIL import Image

from deskhand.errors import ToolError
from deskhand.linux.apps import browsers
from deskhand.linux.apps.entries import InstalledApps
from deskhand.linux.private.session import ACCESSIBILITY_VARIABLES
from support.driver import element, window_id
from support.waiting import eventually

APPS = Path(__file__).parent.with_name("fixtures") / "apps"
PYTHON = ("/usr/bin/python3", "-B")
UNICODE = "Hi é中😀"
PERSONS_COLOUR = (255, 0, 255)
ACTIONS = (
    *("read", "screenshot", "click", "double click", "right click", "fill", "Unicode type"),
    *("shortcut", "select", "scroll", "drag", "dialog"),
)
DELIVERED, NO_CONTROL, TOLD = "yes", "n/a", "took the focus, and said so"
_REACTION_SECONDS = 8


def picture(desktop, window):
    """A screenshot in which nothing of the person's window shows."""
    reply = desktop.send("computer_use_screenshot", {"windowID": window})
    image = Image.open(io.BytesIO(reply.image))
    colours = image.getcolors(image.width * image.height)
    assert PERSONS_COLOUR not in {colour for _, colour in colours}
    return image


class Subject:
    """An app with a method for each action that it has the control for."""

    def __init__(self, desktop, person, site):
        self.desktop, self.person, self.site = desktop, person, site
        self.last_reply = ""
        desktop.call("list_windows")  # Turns accessibility on, which some apps see only at start.
        self.window = window_id(self.start())
        person.come_back()
        self.before = person.surroundings()

    def do(self, *arguments, **named):
        self.last_reply = self.desktop.do(*arguments, **named)
        return self.last_reply

    def launch(self, *command):
        """As the person would have, long before."""
        known = set(self.person.x_windows())
        self.person.start_under_x11(*command)
        number = eventually(lambda: set(self.person.x_windows()) - known, 60).pop()
        listing = eventually(
            lambda: re.search(rf"\d+/{number}\b", self.desktop.call("list_windows"))
        )

        def first_read():
            """LibreOffice 25 shows its window, and then goes on starting for seconds."""
            try:
                return self.desktop.read(windowID=listing[0])
            except ToolError as error:
                if error.code != "NOT_RESPONDING":
                    raise

        return eventually(first_read, 30)

    def shows(self, **expected):
        eventually(lambda: expected.items() <= self.state().items(), _REACTION_SECONDS)

    def comes_up(self, pattern):
        return eventually(lambda: re.search(pattern, self.desktop.read()), _REACTION_SECONDS)

    def check_surroundings(self):
        now = self.person.surroundings()
        stacking = now["stacking"]
        known = now | {"stacking": [each for each in stacking if each in self.before["stacking"]]}
        changed = [name for name in known if known[name] != self.before[name]]
        assert not changed, f"changed the person's {', '.join(changed)}"
        assert stacking[-1] == self.person.editor, "left a window over the person's"
        return now

    def try_action(self, action):
        method = getattr(self, action.lower().replace(" ", "_"), None)
        if not method:
            return NO_CONTROL
        try:
            try:
                method()
            except ToolError as error:
                if error.code != "FOCUS_LOST":
                    self.check_surroundings()
                    raise
                assert self.person.active() != self.person.editor, "the focus was not lost"
                return TOLD
            self.before = self.check_surroundings()
        except ToolError as error:
            verdict = f"refused: {error}" if error.code == "NOT_DELIVERED" else f"FAILED: {error}"
        except AssertionError as error:
            verdict = f"FAILED: {str(error)[:300]}, after the reply {self.last_reply!r}"
        else:
            return DELIVERED
        self.person.come_back()
        self.before = self.person.surroundings()
        return verdict

    def screenshot(self):
        before = picture(self.desktop, self.window).tobytes()
        self.change_its_looks()
        assert picture(self.desktop, self.window).tobytes() != before, "the picture is an old one"


class Form(Subject):
    """The fixture apps and the fixture page all have the same controls."""

    def id_of(self, name, role=r"\w+"):
        return element(self.desktop.read(windowID=self.window), name, role)

    def change_its_looks(self):
        self.do("fill", self.id_of("Name"), text="WWWWWWWW")
        self.shows(name="WWWWWWWW")

    def read(self):
        self.change_its_looks()
        assert 'entry "Name" = "WWWWWWWW"' in self.desktop.read(windowID=self.window)
        self.do("fill", self.id_of("Name"), text="")

    def click(self):
        self.do("click", self.id_of("Press"))
        self.shows(pressed=True)

    def double_click(self):
        self.do("double_click", self.id_of("City 2"))
        self.shows(opened="City 2")

    def open_menu(self):
        """Where the person's pointer rests, which is the hard case."""
        name = self.id_of("Name")
        self.do("hover", name)
        x, y = self.person.agents_pointer()
        x, y = min(x, 1300), min(y, 800)  # On a slow machine it may have gone back to its corner.
        self.person.move(x + 40, y + 30)
        eventually(lambda: self.person.pointer() == (x + 40, y + 30), _REACTION_SECONDS)
        self.before = self.person.surroundings()
        return self.do("right_click", name)

    def right_click(self):
        menu = self.open_menu()
        self.check_surroundings()
        self.do("click", element(menu, "Mark"))
        self.shows(mark=True)

    def fill(self):
        self.do("fill", self.id_of("Name"), text="Filled: ")
        self.shows(name="Filled: ")

    def unicode_type(self):
        before = self.state().get("name", "")
        self.do("type", self.id_of("Name"), text=UNICODE)
        self.shows(name=before + UNICODE)

    def shortcut(self):
        self.do("shortcut", shortcut="ctrl+shift+k", windowID=self.window)
        self.shows(shortcut=True)

    def select(self):
        self.do("select", self.id_of("Colour"), text="Blue")
        self.shows(colour="Blue")

    def scroll(self):
        self.desktop.call("scroll", elementID=self.id_of("City 2"), pages=1)
        eventually(lambda: self.state().get("scrolled"), _REACTION_SECONDS)

    def drag(self):
        self.do("drag", self.id_of("Volume"), toX=5, toY=150)
        self.shows(volume=0)

    def dialog(self):
        dialog = self.do("click", self.id_of("Ask"))
        self.check_surroundings()
        self.do("click", element(dialog, self.yes))
        self.shows(sure=True)


def fixture_app(script, version):
    class FixtureApp(Form):
        yes = "Yes"

        def start(self):
            self.launch(*PYTHON, str(APPS / f"{script}.py"), version)
            return eventually(lambda: "Press" in (read := self.desktop.read()) and read)

        def state(self):
            return self.person.state(script.replace("_", "-"))

    return FixtureApp


def browser(name):
    class Browser(Form):
        yes = "OK"

        def start(self):
            os.environ["DESKHAND_BROWSER"] = name
            before = self.person.surroundings()
            if not self.person.keeps_focus:
                return self.have_it_opened()
            page = self.desktop.call("open_urls", urls=[self.site.url("matrix.html")])
            self.before = before
            self.check_surroundings()
            return page

        def have_it_opened(self):
            urls, entry = [self.site.url("matrix.html")], InstalledApps().find(name)
            self.desktop.fails("NOT_DELIVERED", "open_urls", urls=urls)
            variables = map("=".join, (ACCESSIBILITY_VARIABLES | browsers.VARIABLES).items())
            self.launch(
                "env", *variables, *browsers.command_for(entry, self.desktop.home, urls, False)
            )
            return eventually(lambda: "Press" in (read := self.desktop.read()) and read)

        def state(self):
            return self.site.state

        def right_click(self):
            self.open_menu()
            item = self.comes_up(r'menuitem "Select [Aa]ll.*@(\w+)')[1]
            self.check_surroundings()
            self.do("click", item)
            self.shows(menu=True, mark=True)

        def fill(self):
            """With a menu left open, which would take the keys."""
            self.do("right_click", self.id_of("Name"))
            self.comes_up("menuitem")
            super().fill()

    return Browser


class Calc(Subject):
    def start(self):
        pipe = f"matrix{secrets.token_hex(4)}"
        profile = self.person.home / ".config/libreoffice/4/user/registrymodifications.xcu"
        profile.parent.mkdir(parents=True)
        profile.write_text((self.desktop.home / profile.relative_to(self.person.home)).read_text())
        self.launch("localc", "--nologo", f"--accept=pipe,name={pipe};urp;")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self.asker = self.person.start(*PYTHON, str(APPS / "askcalc.py"), pipe, **pipes)
        return eventually(lambda: "sheet " in (read := self.desktop.read()) and read)

    def state(self):
        self.asker.stdin.write(b"\n")
        return json.loads(self.asker.stdout.readline())

    def change_its_looks(self):
        self.do("fill", "B1", text="WWWW")
        self.shows(B1="WWWW")

    def read(self):
        self.do("fill", "A1", text="=6*7")
        self.shows(A1="42")
        assert 'row 1 A="42"' in self.desktop.read(windowID=self.window)

    def click(self):
        self.do("click", "C3")
        self.shows(selection="C3")

    def double_click(self):
        # Only a cell that is being edited keeps its text when more is typed.
        self.do("double_click", "B1")
        self.desktop.call(
            "perform_sequence", steps=[{"shortcut": "end"}, {"action": "type", "text": "!\n"}]
        )
        self.shows(B1="WWWW!")

    def right_click(self):
        self.do("shortcut", "A1", shortcut="ctrl+b")
        self.shows(bold=True)
        menu = self.do("right_click", "A1")
        self.check_surroundings()
        self.do("click", element(menu, "Clear Direct Formatting"))
        self.shows(bold=False)

    def fill(self):
        self.do("fill", "A1", text="Filled")
        self.shows(A1="Filled")

    def unicode_type(self):
        self.do("type", "A2", text=f"{UNICODE}\n")
        self.shows(A2=UNICODE)

    def shortcut(self):
        self.do("shortcut", "A1", shortcut="ctrl+b")
        self.shows(bold=True)

    def select(self):
        self.do("select", text="Format > Text > Italic")
        self.shows(italic=True)

    def scroll(self):
        self.desktop.call("scroll", pages=0.5)
        assert self.state()["first row"] > 0
        self.do("shortcut", shortcut="ctrl+home")

    def drag(self):
        self.do("drag", "B2", toElementID="D5")
        self.shows(selection="B2:D5")

    def dialog(self):
        dialog = self.do("select", text="Sheet > Rename Sheet")
        self.check_surroundings()
        steps = [
            {"action": "fill", "elementID": element(dialog, "Name"), "text": "Sums"},
            {"elementID": element(dialog, "OK")},
        ]
        self.desktop.call("perform_sequence", steps=steps)
        self.shows(sheet="Sums")


class Xterm(Subject):
    """It has no tree, so there is nothing to read, fill or select, and it has no dialogs."""

    def start(self):
        window = self.launch("xterm", "-e", *PYTHON, str(APPS / "matrix_terminal.py"))
        eventually(self.state)
        return window

    def state(self):
        return self.person.state("matrix-terminal")

    def receives(self, pattern, action, **arguments):
        start = len(self.state()["input"])
        if action:
            self.do(action, windowID=self.window, **arguments)
        else:
            self.desktop.call("scroll", windowID=self.window, pages=0.3)
        wanted = pattern.replace("<", r"\x1b\[<").replace("@", r";\d+;\d+")
        eventually(lambda: re.fullmatch(wanted, self.state()["input"][start:]), _REACTION_SECONDS)

    def change_its_looks(self):
        self.receives("x", "type", text="x")

    def click(self):
        self.receives("<0@M<0@m", "click", x=50, y=50)

    def double_click(self):
        self.receives("(<0@M<0@m){2}", "double_click", x=80, y=80)

    def right_click(self):
        self.receives("<2@M<2@m", "right_click", x=50, y=50)

    def unicode_type(self):
        self.receives(UNICODE, "type", text=UNICODE)

    def shortcut(self):
        self.receives("\x0b", "shortcut", shortcut="ctrl+k")

    def scroll(self):
        self.receives("(<65@M)+", None)

    def drag(self):
        self.receives("<0@M(<32@M)+<0@m", "drag", x=20, y=20, toX=200, toY=100)


SUBJECTS = {
    "GTK 3": fixture_app("matrix_gtk", "3"),
    "GTK 4": fixture_app("matrix_gtk", "4"),
    "Qt 5": fixture_app("matrix_qt", "5"),
    "Qt 6": fixture_app("matrix_qt", "6"),
    "Chromium": browser("chromium"),
    "Firefox": browser("firefox"),
    "Calc": Calc,
    "xterm": Xterm,
}


def run_row(name, desktop, person, site):
    subject = SUBJECTS[name](desktop, person, site)
    return {action: subject.try_action(action) for action in ACTIONS}


def table(rows):
    """In Markdown. An app that is missing did not get as far as its first cell."""
    verdicts = {app: [rows[app][a].partition(":")[0] for a in ACTIONS] for app in rows}
    lines = [["", *ACTIONS], ["---"] * (len(ACTIONS) + 1)]
    lines += [[app, *verdicts[app]] for app in SUBJECTS if app in rows]
    cells = [cell for row in verdicts.values() for cell in row if cell != NO_CONTROL]
    total = f"Delivered: {cells.count(DELIVERED)} of {len(cells)}, in {len(rows)} apps."
    return "\n".join((*(f"| {' | '.join(line)} |" for line in lines), "", total))
