"""Things for the panels to show, and how to tell what they do show."""

import re
import shutil
from pathlib import Path

from support.driver import element
from support.tab import NODE_MODULES

NODE = Path(shutil.which("node")).resolve()
SHARE_VITE = ("--share-read-only", str(NODE_MODULES), "--share-read-only", str(NODE.parent))

# The swatch covers the middle of its desktop, where the pointer starts. JPEG may shift a colour.
MIDDLE_COLOUR = """() => {
    const canvas = document.querySelector(".screen canvas");
    if (!canvas?.width) return null;
    const middle = [canvas.width / 2 - 50, canvas.height / 2, 1, 1];
    const pixel = [...canvas.getContext("2d").getImageData(...middle).data];
    const channels = pixel.slice(0, 3).map((value) => (value > 235 ? 1 : value < 20 ? 0 : "?"));
    return { "100": "red", "010": "lime", "001": "blue" }[channels.join("")] ?? null;
}"""


def paint(use, colour):
    """`use` calls a tool, and returns its reply."""
    field = element(use("open_app", bundleId="colour-swatch"), "Colour")
    use("perform", action="fill", elementID=field, text=colour)


def expect_colour(tab, wanted):
    def shown():
        return tab.page.evaluate(MIDDLE_COLOUR)

    tab.until(lambda: shown() == wanted, shown)


def create_environment(turn):
    return re.search(r"env-\w+", turn.use("environment", action="create"))[0]


def write_heading(turn, text):
    script = f'document.querySelector("h1").textContent = "{text}";'
    turn.use("workspace_write", path="main.js", content=script)


def start_vite(turn, heading):
    page = '<!doctype html><h1></h1><script type="module" src="/main.js"></script>'
    turn.use("workspace_write", path="index.html", content=page)
    write_heading(turn, heading)
    turn.bash(f"{NODE} {NODE_MODULES}/vite/bin/vite.js --port 5173", background=True)


def open_portal(turn, title):
    return re.search(r"portalId (\w+)", turn.use("portal", action="open", port=5173, title=title))[
        1
    ]


def portal_heading(tab):
    return tab.page.frame_locator("iframe.portal").get_by_role("heading")


def hear_vite(tab):
    """A list that is filled once Vite's page can be told of an edit."""
    heard = []
    tab.page.on("console", lambda line: line.text == "[vite] connected." and heard.append(line))
    return heard
