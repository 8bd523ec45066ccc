"""What a filled text is to a cell: a number, a date, a formula or just that text."""

import math
import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥]?)(?P<whole>\d+|[1-9]\d{0,2}(?:,\d{3})+|(?=\.\d))"
    r"(?:\.(?P<decimals>\d+))?(?P<exponent>[eE][-+]?\d{1,3})?(?P<percent> ?%)?",
    re.ASCII,
)
_WITH_A_COMMA = re.compile(r"-?\d+,\d+(?: ?%)?", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[ T]\d\d:\d\d(?P<seconds>:\d\d)?)?", re.ASCII)
_TIME = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", re.ASCII)
_LIKE_A_VALUE = re.compile(r"\s*[-+$€£¥]?\s*\d[\d.,/\s-]*[%$€£¥]?\s*|\{=.+\}")
_MOST_DIGITS = 15
# Before this, Calc counts by the Julian calendar.
_FIRST_YEAR = 1583


class Entry(NamedTuple):
    source: str
    """For `setFormulaArray`."""

    number_format: str = ""
    """In English codes. It shows the value as it was given."""

    surprise: str = ""
    """`number` if the cell drops a part of the text, and `text` if it looks like a value."""


class Conventions(NamedTuple):
    day_zero: datetime
    has_decimal_comma: bool


def entry_for(text: str, conventions: Conventions, is_text_cell: bool = False) -> Entry:
    if not text:
        return Entry("")
    if is_text_cell:
        return Entry(f"'{text}", surprise="text" * (is_formula(text) or _is_like_a_value(text)))
    if is_formula(text):
        return Entry(text)
    if value := _value(text, conventions):
        return value
    rest = text[1:]
    if text[0] == "'" and (is_formula(rest) or _value(rest, conventions) or _is_like_a_value(rest)):
        return Entry(text)
    return Entry(f"'{text}", surprise="text" if _is_like_a_value(text) else "")


def is_formula(text: str) -> bool:
    return text.startswith("=") and bool(text.strip("= "))


def _is_like_a_value(text: str) -> bool:
    return bool(_LIKE_A_VALUE.fullmatch(text))


def _value(text: str, conventions: Conventions) -> Entry | None:
    if text in ("TRUE", "FALSE"):
        return Entry(str(int(text == "TRUE")), "BOOLEAN")
    if date := _DATE.fullmatch(text):
        with suppress(ValueError):
            if (moment := datetime.fromisoformat(text)).year >= _FIRST_YEAR:
                days = (moment - conventions.day_zero) / timedelta(days=1)
                clock = " HH:MM" * bool(date["time"]) + ":SS" * bool(date["seconds"])
                return Entry(repr(days), f"YYYY-MM-DD{clock}")
    if time := _TIME.fullmatch(text):
        seconds = int(time[1]) * 3600 + int(time[2]) * 60 + int(time[3] or 0)
        return Entry(repr(seconds / 86400), "HH:MM:SS" if time[3] else "HH:MM")
    # There, 1,250 is what a read shows for one and a quarter.
    if conventions.has_decimal_comma and _WITH_A_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    return _number(match) if (match := _NUMBER.fullmatch(text)) else None


def _number(match: re.Match[str]) -> Entry | None:
    sign, currency, grouped, decimals, exponent, percent = match.groups("")
    whole = grouped.replace(",", "")
    number = float(f"{sign}{whole or 0}.{decimals or 0}{exponent or 'e-2' * bool(percent)}")
    loses_digits = len(whole.lstrip("0")) > _MOST_DIGITS
    if loses_digits or not math.isfinite(number) or (percent and (exponent or currency)):
        return None
    digits = ("0" if whole == grouped else "#,##0") + f".{'0' * len(decimals)}" * bool(decimals)
    shown = ""
    if currency or percent or whole != grouped:
        shown = (f"[${currency}]" if currency else "") + digits + "%" * bool(percent)
    is_altered = sign == "+" or bool(exponent) or (len(whole) > 1 and whole.startswith("0"))
    return Entry(repr(number), shown, "number" if is_altered else "")
