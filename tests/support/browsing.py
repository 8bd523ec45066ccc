"""The ways in which a web page reaches the tools."""

import re
import shlex

from deskhand.linux.apps.browsers import QUIET_CHROMIUM
from support.waiting import eventually

ROUTES = ("chromium", "firefox", "unpiped")
"""The agent's two browsers, and a Chromium that it did not start, as an Electron app is."""

_UNPIPED = (
    "chromium",
    *QUIET_CHROMIUM,
    "--no-sandbox",
    "--force-renderer-accessibility",
    "--user-data-dir=.config/unpiped",
)


def open_page(desktop, route, url):
    """The first read of a new tab. DESKHAND_BROWSER must name the route's browser."""
    if route != "unpiped":
        return desktop.call("open_urls", urls=[url])

    def windows():
        return set(re.findall(r"Stable Window ID: (\S+)", desktop.call("list_windows")))

    before = windows()
    desktop.shell(f"{shlex.join((*_UNPIPED, '--new-window', url))} &>/dev/null &")
    (window,) = eventually(lambda: windows() - before)
    reads = [""]

    def is_steady():
        reads.append(desktop.read(windowID=window))
        has_page = re.search(r'^\s*document ["=]', reads[-1], re.MULTILINE)
        return has_page and "still loading" not in reads[-1] and reads[-1] == reads[-2]

    eventually(is_steady)
    return reads[-1]
