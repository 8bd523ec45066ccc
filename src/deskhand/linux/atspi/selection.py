"""Selecting text through AT-SPI: in a field, or across the objects of a page or a document."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from deskhand.backend.types import Selectable
from deskhand.linux.atspi import hypertext
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.hypertext import TextRun
from deskhand.linux.atspi_protocol import calls

_Change = Callable[..., Awaitable[list[Any]]]
_ATTEMPTS = 20
_PAUSE_SECONDS = 0.025


class _Stretch(NamedTuple):
    ref: Ref
    start: int
    end: int


async def selectable(ref: Ref, change: _Change) -> Selectable | None:
    runs = await hypertext.runs_in(ref)

    async def select(start: int, end: int) -> bool:
        stretches = _stretches(runs, start, end)
        for number, (holder, first, last) in enumerate(stretches):
            if not number:
                await change(holder, calls.set_caret(first))
            if not await holder.ask(calls.SELECTION_COUNT):
                await change(holder, calls.add_selection(first, last))
            else:
                await change(holder, calls.set_selection(first, last))
        # A browser's tree follows its page a moment later.
        for _ in range(_ATTEMPTS):
            held = await asyncio.gather(*(each.ref.ask(calls.SELECTED_TEXT) for each in stretches))
            if [sorted(each or ()) for each in held] == [[*each[1:]] for each in stretches]:
                return bool(stretches)
            await asyncio.sleep(_PAUSE_SECONDS)
        return False

    return Selectable("".join(run.text for run in runs), select) if runs else None


def _stretches(runs: list[TextRun], start: int, end: int) -> list[_Stretch]:
    """One for each object, or only the outermost where it holds the others whole."""
    stretches: dict[Ref, _Stretch] = {}
    touched, at = [], 0
    for run in runs:
        if run.ref and at < end and start < at + len(run.text):
            first, last = run.offsets[max(start - at, 0)], run.offsets[min(end - at, len(run.text))]
            first = stretches[run.ref].start if run.ref in stretches else first
            stretches[run.ref] = _Stretch(run.ref, first, last)
            touched.append(run.ref)
        at += len(run.text)
    return list(stretches.values())[: 1 if touched[:1] == touched[-1:] else None]
