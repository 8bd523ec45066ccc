"""What to type into each part of a date or time field, whose order depends on the locale."""

import re

from deskhand.text import fold

_MOMENT = re.compile(
    r"((?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d))?[ T]?"
    r"((?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d))?\s?(?P<half>[AP]M)?)?",
    re.IGNORECASE,
)
_UNITS = {
    "year": "year",
    "month": "month",
    "day": "day",
    "hour": "hour",
    "minute": "minute",
    "second": "second",
    "am/pm": "half",
}


def texts_for(part_names: list[str], text: str) -> list[str] | None:
    """None unless the text gives these very parts."""
    units = [next((_UNITS[w] for w in _UNITS if w in fold(name)), "") for name in part_names]
    if not (found := _MOMENT.fullmatch(text.strip())):
        return None
    given = {unit: value for unit, value in found.groupdict().items() if value}
    if "hour" in given:
        hour, half = int(given["hour"]), given.pop("half", "").upper()
        if hour not in (range(1, 13) if half else range(24)) or int(given["minute"]) > 59:
            return None
        hour = hour % 12 + 12 * (half == "PM") if half else hour
        if "half" in units:
            hour, given["half"] = hour % 12 or 12, "PM" if hour >= 12 else "AM"
        given["hour"] = f"{hour:02}"
        if "second" in units:
            given.setdefault("second", "00")
    return [given[unit] for unit in units] if units and sorted(units) == sorted(given) else None
