"""Filling a date or a time, in whatever language and order its parts come."""

import calendar
import re
from datetime import date, time

from deskhand.backend.keys import Chord
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.read_back import did_not_take, judge, quoted, read_back
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.tree.node import Node
from deskhand.tree.render import mention

_MOMENT = re.compile(
    r"((?P<year>\d{4})-(W(?P<week>\d\d)|(?P<month>\d\d)(-(?P<day>\d\d))?))?[ T]?"
    r"((?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d))?\s?(?P<half>[AP]M)?)?",
    re.IGNORECASE,
)
# A number or a word. A single letter is a unit, as in "01H:30m".
_RUN = re.compile(r"\d+|[^\W\d]{2,}")
_HALVES_OF_A_DAY = (("AM", "PM"), ("午前", "午後"), ("上午", "下午"), ("오전", "오후"))


async def fill_date(work: Work, node: Node, text: str) -> None:
    work.start_editing(node)
    moment = parse(text)
    if not node.in_document:
        await _fill_editor(work, node, await _in_its_form(work, node, moment) if moment else text)
        return
    if moment is None:
        raise _wrong_form(node)
    if await work.controls.set_text(node, iso := _iso(moment)):
        work.hands.has_sent = True
        judge(work, node, iso, node.value or "", await read_back(work, node, iso))
        return
    parts = _parts(node)
    units = units_of(node, moment) if moment else [""] * len(parts)
    if not units:
        raise _wrong_form(node)
    if "day or month" in units:
        units = await _tell_day_from_month(work, parts, units)
    texts = [
        text_for(part, unit, moment, "half" in units)
        for part, unit in zip(parts, units, strict=True)
    ]
    for part, its_text in zip(parts, texts, strict=True):
        if "disabled" not in part.states:  # Or the field's limits leave it one value.
            await _enter_part(work, part, its_text)

    def wrong_parts() -> list[Node]:
        now = (work.snapshot.with_key(part.key) for part in parts)
        return [p for p, its_text in zip(now, texts, strict=True) if p and not _shows(p, its_text)]

    if not await work.refresh_until(lambda: not wrong_parts()) and work.is_open:
        part = wrong_parts()[0]
        what, held = f"{mention(part)} of {mention(node)}", quoted(work, part, part.value or "")
        if not work.has_changed(counting_focus=False):
            raise did_not_take(what, held)
        raise ToolError(
            Code.VALUE_CHANGED,
            f"The app changed what was filled: {what} now holds {held}.",
            "Fill it with a value that it allows.",
        )


def date_around(part: Node, text: str) -> Node | None:
    """The group of spin boxes that a page has made a date field of, if the text is a whole one."""
    if part.role != "spinbox" or not part.in_document or not (moment := parse(text)):
        return None
    group = next((each for each in part.ancestors() if len(_parts(each)) > 1), None)
    controls = [e for e in group.walk() if e.actionable and e is not group] if group else []
    is_field = group and controls == _parts(group) and len(controls) <= len(moment) + 1
    return group if is_field else None


async def _fill_editor(work: Work, node: Node, text: str) -> None:
    """For one that holds all its parts in one text, and checks that when the focus leaves."""
    await focus(work, node)
    work.baseline = work.snapshot
    work.hands.has_sent |= await work.controls.set_text(node, text)
    for _ in range(len(_RUN.findall(node.value or "")) + 1):
        await work.refresh()
        if "focused" not in (work.snapshot.with_key(node.key) or node).states:
            break
        await work.hands.press(Chord("tab"))
    held = await read_back(work, node, text)
    is_padded = isinstance(held, str) and _unpadded(held) == _unpadded(text)
    judge(work, node, str(held) if is_padded else text, node.value or "", held)


async def _in_its_form(work: Work, node: Node, moment: dict[str, int]) -> str:
    shown = node.value or ""
    forms = {written_like(shown, moment, day_first) for day_first in (True, False)}
    if len(forms) > 1:
        day_first = await _is_day_first(work, node)
        forms = {None if day_first is None else written_like(shown, moment, day_first)}
    if not (text := forms.pop()):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The text does not fit the parts of the {mention(node)}.",
            f"Fill it with the same parts, or write it like {quoted(work, node, shown)}.",
        )
    return text


async def _is_day_first(work: Work, node: Node) -> bool | None:
    """Only a day goes past 12. None if the editor's limits keep both below that."""
    await focus(work, node)
    for index in range(2):
        for key in ("tab" if index else "home", "pageup", "pageup"):
            await work.hands.press(Chord(key))
        await work.refresh()
        now = work.snapshot.with_key(node.key) or node
        if int(re.findall(r"\d+", now.value or "")[index]) > 12:
            return not index
    await work.controls.set_text(node, node.value or "")
    return None


def written_like(shown: str, moment: dict[str, int], day_first: bool) -> str | None:
    """The moment in the form of an editor's text. None unless both have the same parts.

    `day_first` counts only where the text does not tell.
    """
    runs = _RUN.findall(shown)
    halves = {run: pair for run in runs for pair in _HALVES_OF_A_DAY if run.upper() in pair}
    parts = [run for run in runs if run not in halves]
    days, clock = (parts[:3], parts[3:]) if "day" in moment else ([], parts)
    is_whole = len(days) == 3 * ("year" in moment) and bool(clock) == ("hour" in moment)
    if not is_whole or (clock and not (3 if moment.get("second") else 2) <= len(clock) <= 3):
        return None
    if (":" in shown) != bool(clock) or any(len(run) > 2 for run in clock):
        return None
    units = [*_order_of(days, day_first), *("hour", "minute", "second")[: len(clock)]]
    texts = [
        _written(run, unit, moment, bool(halves)) for run, unit in zip(parts, units, strict=True)
    ]
    if None in texts:
        return None

    def replacement(run: re.Match[str]) -> str:
        if run[0] in halves:
            half = halves[run[0]][moment.get("hour", 0) >= 12]
            return half if run[0].isupper() else half.lower()
        return texts.pop(0) or ""

    return _RUN.sub(replacement, shown)


def _order_of(runs: list[str], day_first: bool) -> list[str]:
    if not runs:
        return []
    if runs[0].isdecimal() and int(runs[0]) > 31:
        return ["year", "month", "day"]
    for index, run in enumerate(runs[:2]):
        if not run.isdecimal() or int(run) > 12:
            day_first = run.isdecimal() != bool(index)
    return ["day", "month", "year"] if day_first else ["month", "day", "year"]


def _written(run: str, unit: str, moment: dict[str, int], has_halves: bool) -> str | None:
    number = moment.get(unit, 0)
    if not run.isdecimal():
        names = (each for each in (calendar.month_abbr, calendar.month_name) if run in each[:])
        return next((each[number] for each in names if unit == "month"), None)
    if unit == "hour" and has_halves:
        number = number % 12 or 12
    return f"{number % 100 if unit == 'year' and len(run) == 2 else number:0{len(run)}}"


def _unpadded(text: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", text)


async def _enter_part(work: Work, part: Node, text: str) -> None:
    """Returns once the page has the keys, which a move of the focus could overtake."""
    await focus(work, part)
    if text.isdecimal():
        await work.hands.type(text)
    else:
        # The words for AM and PM are the locale's, but from empty, Up goes through them in order.
        await work.hands.press(Chord("backspace"))
        for _ in range(("", "AM", "PM").index(text)):
            await work.hands.press(Chord("up"))
    await work.refresh_until(lambda: _shows(work.snapshot.with_key(part.key) or part, text))


def parse(text: str) -> dict[str, int] | None:
    """By unit, with hours up to 23. None unless there is such a day and time."""
    if not (found := _MOMENT.fullmatch(text.strip())):
        return None
    moment = {unit: int(n) for unit, n in found.groupdict().items() if n and unit != "half"}
    if half := (found["half"] or "").upper():
        if not 1 <= moment["hour"] <= 12:
            return None
        moment["hour"] = moment["hour"] % 12 + 12 * (half == "PM")
    try:
        date(*(moment.get(unit, 1) for unit in ("year", "month", "day")))
        date.fromisocalendar(moment.get("year", 1), moment.get("week", 1), 1)
        time(moment.get("hour", 0), moment.get("minute", 0), moment.get("second", 0))
    except ValueError:
        return None
    return moment


def units_of(field: Node, moment: dict[str, int]) -> list[str] | None:
    """Of each part, by its place and range: its name is in the browser's language.

    None unless the moment gives these very parts.
    """
    parts = _parts(field)
    count = sum(unit in moment for unit in ("year", "week", "month", "day"))
    marks = [each.name.strip() for each in field.walk() if each.role == "text"]
    start = len(parts) - count if marks[:1] == [":"] else 0
    days, times = parts[start : start + count], parts[:start] + parts[start + count :]
    if len(days) < count or any(map(_is_year, times)) or bool(times) != ("hour" in moment):
        return None
    if count and ":" in marks and not times:
        return None
    units = dict(zip(days, _date_units(days, moment), strict=True))
    halves = [each for each in times[-1:] + times[:1] if each.role == "entry" or _top(each) == 2]
    units |= dict.fromkeys(halves[:1] if len(times) > 2 else [], "half")
    clock = [each for each in times if each not in units]
    if times and not (3 if moment.get("second") else 2) <= len(clock) <= 3:
        return None
    units |= zip(clock, ("hour", "minute", "second"), strict=False)
    return [units[part] for part in parts]


def text_for(part: Node, unit: str, moment: dict[str, int], has_halves: bool) -> str:
    if unit == "half":
        return "PM" if moment["hour"] >= 12 else "AM"
    number = moment.get(unit, 0)
    if unit == "hour" and has_halves:
        number = number % 12 or (0 if part.note == "0 to 11" else 12)
    return f"{number:0{4 if unit == 'year' else 2}}" if unit else ""


def _date_units(parts: list[Node], moment: dict[str, int]) -> list[str]:
    if not parts:
        return []
    ends = parts[0], parts[-1]
    year = max(ends, key=lambda each: (_is_year(each), each.bounds.width if each.bounds else 0))
    units = [unit for unit in ("week", "month", "day") if unit in moment]
    if year is parts[0]:
        return ["year", *units]
    if len(units) == 2:
        is_day = [max(_top(each), _number(each)) > 12 for each in parts[:2]]
        # A month that the field's limits have fixed has no range.
        is_day = is_day if any(is_day) else [bool(_top(each)) for each in parts[:2]]
        if is_day[0] == is_day[1]:
            return ["day or month", "day or month", "year"]
        units = ["day", "month"] if is_day[0] else units
    return [*units, "year"]


async def _tell_day_from_month(work: Work, parts: list[Node], units: list[str]) -> list[str]:
    """Firefox tells no range, but End gives a part its highest value."""
    index = units.index("day or month")

    def highest() -> int:
        return _number(work.snapshot.with_key(parts[index].key) or parts[index])

    await focus(work, parts[index])
    await work.hands.press(Chord("end"))
    await work.refresh_until(lambda: highest() >= 12 and highest() != _number(parts[index]))
    pair = ["day", "month"] if highest() > 12 else ["month", "day"]
    return [*units[:index], *pair, *units[index + 2 :]]


def _parts(field: Node) -> list[Node]:
    return [each for each in field.walk() if each.role in ("spinbox", "entry")]


def _top(part: Node) -> int:
    limits = re.fullmatch(r"\d+ to (\d+)", part.note)
    return int(limits[1]) if limits else 0


def _number(part: Node) -> int:
    return int(part.value) if part.value and part.value.isdecimal() else 0


def _is_year(part: Node) -> bool:
    return part.role == "spinbox" and (_top(part) > 999 or len(part.value or "") == 4)


def _shows(part: Node, text: str) -> bool:
    value = part.value or ""
    if text.isdecimal():
        return value.isdecimal() and int(value) == int(text)
    if not text:
        return not _number(part)
    return value not in ("", "0", "--", *(("2", "PM") if text == "AM" else ("1", "AM")))


def _iso(moment: dict[str, int]) -> str:
    def joined(mark: str, *units: str) -> str:
        return mark.join(f"{moment[unit]:02}" for unit in units if unit in moment)

    day = f"W{moment['week']:02}" if "week" in moment else joined("-", "month", "day")
    parts = (day and f"{moment['year']:04}-{day}", joined(":", "hour", "minute", "second"))
    return "T".join(filter(None, parts))


def _wrong_form(node: Node) -> ToolError:
    return ToolError(
        Code.INVALID_ARGUMENT,
        f"The text is no date or time that the {mention(node)} can hold.",
        "Fill it with YYYY-MM-DD, HH:MM or both, as its parts call for, or fill each of them.",
    )
