"""Turns on Chromium's AT-SPI tree for its own controls, without that of its pages.

The pages' costs it 15 s for a table of 6,000 rows, and no flag parts the two. Only
chrome://accessibility does, for as long as it is open, which it can be with no tab.
"""

import asyncio
import json

from deskhand.linux.devtools.pipe import Pipe, Refused

_ADDRESS = "chrome://accessibility/"
_OF_PAGES = ("web", "text", "extendedProperties")
_RETRY_SECONDS = 0.02


class AccessibilitySwitch:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe
        self._session = ""
        self._lock = asyncio.Lock()
        self.covers_pages: bool | None = None
        """None while it is off altogether."""

    async def turn_on(self, *, for_pages: bool) -> bool:
        """True if that is a change."""
        async with self._lock:
            if self.covers_pages == for_pages:
                return False
            while not await self._run(_setting(for_pages)):
                await asyncio.sleep(_RETRY_SECONDS)
            self.covers_pages = for_pages
            return True

    def leave_pages(self) -> None:
        """At once, before a page that is coming has its tree built."""
        if self.covers_pages:
            self._pipe.tell(self._session, "Runtime.evaluate", expression=_setting(False))
            self.covers_pages = False

    async def _run(self, source: str) -> bool:
        ask = self._pipe.ask
        if not self._session:
            page = await ask("", "Target.createTarget", url=_ADDRESS, hidden=True, background=True)
            attached = await ask("", "Target.attachToTarget", flatten=True, **page)
            self._session = attached["sessionId"]
        try:
            answer = await ask(self._session, "Runtime.evaluate", expression=source)
        except Refused:
            return False  # It was still loading.
        return bool(answer["result"].get("value"))


def _setting(for_pages: bool) -> str:
    flags = dict.fromkeys(_OF_PAGES, for_pages) | {"native": True}
    changes = [[{"flagName": name, "enabled": is_on}] for name, is_on in flags.items()]
    return (
        f"location.href === {json.dumps(_ADDRESS)} && "
        f"{json.dumps(changes)}.map(change => chrome.send('setGlobalFlag', change)).length"
    )
