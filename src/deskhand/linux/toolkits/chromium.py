"""Chromium, Chrome and Electron."""

import asyncio
import re
from collections.abc import Sequence
from typing import Any

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import AS_REPORTED, Transform
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import Accessible, AppIdentity
from deskhand.linux.toolkits.browser import BrowserToolkit

# "Memory usage", in any language, between two dashes.
_TAB_MEMORY = re.compile(r"\s[-–—]\s[^-–—\d]{3,50}\s[-–—]\s[\d.,]+\s?[KMGКМГ][BoБ]$")  # noqa: RUF001
_WAKING_SECONDS, _WAKING_LOOKS = 0.05, 20


class Chromium(BrowserToolkit):
    # Hidden, it draws no frames and so updates no tree. A hit test makes it catch up.
    wakes_on_hit_test = True

    why_empty = "it was started without --force-renderer-accessibility"
    has_text_leaves = True

    # The time grows with the square of the length: 35 s for 100,000 characters.
    longest_text_hit_tested = 12_000

    # It has no EditableText.
    sets_text = "never"

    # It answers with a guess, asks the page, and knows better next time.
    first_hit_test_guesses = True
    hit_tests_stop_at_frames = True

    def __init__(self) -> None:
        self._names_in_tooltips = {"reload"}

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "Chromium"

    async def wake(self, frame: Accessible) -> bool:
        """Without its flag, which a wrapper script may not pass on, it waits for a screen reader.

        It takes whoever asks for attributes and relations to be one.
        """

        async def is_empty() -> bool:
            first = await frame.ask(calls.child_at(0))
            return not first or first[1] == calls.NULL_PATH

        if not await is_empty():
            return False
        await frame.ask(calls.ATTRIBUTES)
        await frame.ask(calls.RELATIONS)
        for _ in range(_WAKING_LOOKS):
            if not await is_empty():
                return True
            await asyncio.sleep(_WAKING_SECONDS)
        return False

    def is_reload_button(self, attributes: dict[str, str]) -> bool:
        return attributes.get("class") == "ReloadButton"

    def offers_to_stop(self, name: str, attributes: dict[str, str]) -> bool:
        """Only its tooltip changes, which at rest repeats its name in most languages."""
        name, tooltip = name.casefold(), attributes.get("description", "").casefold()
        if name in tooltip:
            self._names_in_tooltips.add(name)
        return bool(tooltip) and name not in tooltip and name in self._names_in_tooltips

    def may_change_transform(self, inherited: Transform) -> bool:
        return inherited.scale != 1

    async def transform_for(
        self,
        node: Accessible,
        parent: Accessible | None,
        inherited: Transform,
        extents: Sequence[int],
        answers: Sequence[Any],
    ) -> Transform:
        """Its own controls are in logical pixels, and its pages in real ones."""
        return AS_REPORTED if await node.ask(calls.ROLE) == Role.WEB_DOCUMENT else inherited

    def clean_name(self, role: int, name: str) -> str:
        return _TAB_MEMORY.sub("", name) if role == Role.TAB else super().clean_name(role, name)
