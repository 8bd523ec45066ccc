"""What came about beside a call's own result: alerts that no reply showed, and files."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from deskhand.backend.types import Alert, NoTree, Window
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.response import ElementLine, Part, Read, WrittenFiles
from deskhand.desktop.saves.ledger import SavedFile
from deskhand.errors import ToolError
from deskhand.text import brief, fold, quote

# No reply waits longer than this for a page that hangs.
_ALERT_SECONDS = 0.3
# An alert's event can come just after the read that showed it.
_EVENT_LAG_SECONDS = 0.1
_MOST_TOLD = 5
_LONGEST_ALERT = 500
_NOT_LETTERS = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")


async def news(context: Context, parts: Sequence[Part]) -> list[Part]:
    """For the end of a reply that holds these parts."""
    alerts: list[Part] = []
    # The call's own result stands, whatever goes wrong here.
    with suppress(ToolError), context.apps.failures_explained():
        alerts = await _alerts(context, parts)
    return [*alerts, *await _files(context)]


async def has_news(context: Context, window: Window) -> bool:
    """Then a reply must not say that nothing happened."""
    return context.conversation.saves.has_news or bool(await untold_alerts(context, window))


async def untold_alerts(context: Context, window: Window) -> list[Alert]:
    conversation = context.conversation
    if window.number not in conversation.pages:
        return []
    with suppress(ToolError, NoTree, TimeoutError), context.apps.failures_explained():
        async with asyncio.timeout(_ALERT_SECONDS):
            alerts = await (await context.guard.tree(window)).alerts()
        last_reply, _ = conversation.replies[-1]
        since, told = conversation.told_alerts.setdefault(window.number, (last_reply, set()))
        alerts = [each for each in alerts if each.time >= since]
        told.update([e.time for e in alerts if e.time not in told and _was_shown(conversation, e)])
        return [each for each in alerts if each.time not in told]
    return []


async def _alerts(context: Context, parts: Sequence[Part]) -> list[Part]:
    conversation = context.conversation
    windows = filter(None, map(context.guard.window, list(conversation.pages)))
    untold = [(window, await untold_alerts(context, window)) for window in windows]
    conversation.replies.append((time.monotonic(), tuple(_texts_in(parts))))
    lines: list[Part] = []
    for window, alerts in untold:
        _, told = conversation.told_alerts.get(window.number, (0, set()))
        told.update(each.time for each in alerts)
        # Of a count or a progress, only the last.
        alike: dict[object, list[Alert]] = {}
        for each in alerts:
            alike.setdefault((each.key, _DIGITS.sub("", each.text)), []).append(each)
        latest = [e for run in alike.values() for e in (run[-1:] if len(run) > _MOST_TOLD else run)]
        texts = list(dict.fromkeys(e.text for e in latest if not _was_shown(conversation, e)))
        is_target = any(each.number == window.number for each in conversation.tracked[:1])
        where = "" if is_target else f" in window {window.stable_id}"
        if len(texts) > _MOST_TOLD:
            lines.append(f"Left out: {len(texts) - _MOST_TOLD} earlier alerts{where}.")
        lines += [
            f"Alert shown meanwhile{where}: {brief(text, _LONGEST_ALERT)}"
            for text in texts[-_MOST_TOLD:]
        ]
    return lines


def _was_shown(conversation: Conversation, alert: Alert) -> bool:
    """Whether the lines of a reply since then hold all its words."""
    for moment, texts in conversation.replies:
        if moment + _EVENT_LAG_SECONDS >= alert.time:
            rest = _letters(alert.text)
            for text in sorted(map(_letters, texts), key=len, reverse=True):
                rest = rest.replace(text, "")
            if not rest:
                return True
    return False


async def untold_files(context: Context) -> tuple[list[SavedFile], bool]:
    """And whether more is coming."""
    saves = context.conversation.saves
    if context.conversation.tracked:
        saves.prepare()
    saves.note_titles(context.guard.windows())
    await saves.search()
    await saves.wait()
    return saves.take()


async def _files(context: Context) -> list[Part]:
    files, is_under_way = await untold_files(context)

    def remark(file: SavedFile) -> str:
        is_seen = context.desktop.person_sees(file.path)
        unseen = "" if is_seen else "; the person cannot see this folder of the desktop's"
        return f"{file.size} bytes{unseen}"

    ours = [(str(each.path), remark(each)) for each in files if each.is_sure]
    lines: list[Part] = [WrittenFiles(ours)] if ours else []
    lines += [
        f"Downloaded by you or by another conversation: {quote(str(each.path))} ({remark(each)})"
        for each in [each for each in files if not each.is_sure][:_MOST_TOLD]
    ]
    return lines + ["A file is still being written: a later reply names it."] * is_under_way


def _texts_in(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Read):
            yield from _texts_in(part.parts)
        elif isinstance(part, ElementLine):
            yield from (element.name for element in part.elements)


def _letters(text: str) -> str:
    """A read cuts an alert into lines, and may leave out its signs."""
    return _NOT_LETTERS.sub("", fold(text))
