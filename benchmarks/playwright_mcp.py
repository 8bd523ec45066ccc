"""Playwright MCP, and the cheapest ways that a model has to learn its refs."""

import os
import re
import shutil
from pathlib import Path

from benchmarks.contenders import McpServer, Spent, WrongResult
from deskhand.locks import within
from evals.web.packages import from_npm

NAME = "Playwright MCP"
_LONGEST_READ = 20_000
_TURN_SECONDS = 3


def install() -> Path:
    return from_npm("@playwright/mcp@0.0.88") / "@playwright" / "mcp" / "cli.js"


class PlaywrightMcp(McpServer):
    def __init__(self, folder: Path) -> None:
        """It writes its snapshots to files in `folder`."""
        browser = shutil.which("chromium") or "chromium"
        flags = ["--headless", "--isolated", "--executable-path", browser]
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # As for ours, or it cannot start.
        super().__init__(["node", str(install()), *flags, *as_root], folder=folder)
        self.folder = folder


class Page:
    """One job's calls. A page's snapshot is read once, when a ref is first needed. What appears
    later is taken from the replies, or else searched for, as is everything on a very long page."""

    def __init__(self, server: PlaywrightMcp, spent: Spent) -> None:
        self._server, self._spent = server, spent
        self._address = ""
        self._snapshot = Path()
        self._is_read = False
        self._texts: list[str] = []

    def call(self, tool: str, **arguments: object) -> None:
        reply = self._spent.call(self._server, f"browser_{tool}", arguments)
        if (address := re.search(r"^- Page URL: (.*)", reply, re.M)) and address[
            1
        ] != self._address:
            self._address, self._is_read, self._texts = address[1], False, []
        if snapshot := re.search(r"\[Snapshot\]\((.*)\)", reply):
            self._snapshot = self._server.folder / snapshot[1]
            self._spent.unread += len(self._snapshot.read_text(encoding="utf-8"))
        self._texts.append(reply)

    def ref(self, role: str, name: str = "", after: str = "") -> str:
        """The first element with this name or text below the text `after`. `*` ends a beginning."""
        if not (found := self._seen(role, name, after)) and not self._is_read:
            self._is_read = True
            if len(snapshot := self._snapshot.read_text(encoding="utf-8")) <= _LONGEST_READ:
                self._texts.append(self._spent.read(snapshot))
                self._spent.unread -= len(snapshot)
                found = self._seen(role, name, after)
        return found or self._search(role, name, after)

    def _search(self, role: str, name: str, after: str) -> str:
        """A miss is tried again at no cost in calls or time, since the page would have caught up
        while a model wrote its call."""
        text = after or name.rstrip("*") or role
        self.call("find", text=text)

        def has_appeared() -> str:
            self._texts[-1] = self._server.call("browser_find", text=text).text
            return self._seen(role, name, after)

        if not self._seen(role, name, after):
            if not within(_TURN_SECONDS, has_appeared):
                raise WrongResult(f"{NAME} shows no {role} {name!r}.")
            self._spent.read(self._texts[-1])
        return self._seen(role, name, after)

    def _seen(self, role: str, name: str, after: str) -> str:
        start = re.escape(name[:-1]) if name.endswith("*") else rf'{re.escape(name)}[ :]*(?:"|$)'
        ref = r"\[ref=(\w+)\]"
        line = rf'\b{role} "{start}.*?{ref}|\b{role} [^"\n]*?{ref}.*: "?{start}'
        for text in reversed(self._texts):
            below = text[text.index(after) :] if after in text else ""
            if found := re.search(line if name else rf"\b{role} .*?{ref}", below, re.M):
                return found[found.lastindex or 0]
        return ""

    def click(self, role: str, name: str = "", after: str = "", **options: object) -> None:
        self.call("click", target=self.ref(role, name, after), **options)

    def type(self, target: str, text: str, **options: object) -> None:
        self.call("type", target=target, text=text, **options)

    def press(self, key: str) -> None:
        self.call("press_key", key=key)

    def until(self, text: str) -> None:
        self.call("wait_for", text=text, time=30)

    def fill_form(self, *fields: tuple[str, str, str]) -> None:
        """Each is a role, a name and a value."""
        kinds = {"spinbutton": "textbox", "searchbox": "textbox", "switch": "checkbox"}
        self.call(
            "fill_form",
            fields=[
                {
                    "target": self.ref(role, name),
                    "name": name,
                    "type": kinds.get(role, role),
                    "value": value,
                }
                for role, name, value in fields
            ],
        )
