"""Whether an app only reformatted a value, or changed what it means."""

import re
from decimal import Decimal

from deskhand.text import fold

_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_WITH_A_POINT = re.compile(r"([^\d.,]*(?:\d*|\d{1,3}(?:,\d{3})+))\.(\d+[^\d,]*)")
_CODES = "aud|brl|cad|chf|cny|czk|dkk|eur|gbp|inr|jpy|kr|nok|pln|sek|usd|zł"
_CURRENCY = rf"(?:[a-z]{{0,2}}[$€£¥₹₩₽₺₪]|(?:{_CODES}) )"
_MEASURES = "[ckm]m|[km]g|ml|p[tx]|em|in|ft|lbs?|oz|min|sec|ms|hrs?|pcs|[kmgt]b"
# An attached k or m is a multiplier.
_UNIT = rf"(?:[$€£¥₹₩₽₺₪%°\"\u2032]+[cf]?|(?<= )[ghlms]|{_MEASURES}|{_CODES})\.?"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?)(?P<currency>{_CURRENCY})? ?(?P<late_sign>-?)"
    rf"(?P<digits>[\d.,' ]*\d[.,]?) ?(?P<unit>{_UNIT})?"
)
_MILLIMETRES = {
    "mm": Decimal(1),
    "cm": Decimal(10),
    "pt": Decimal("25.4") / 72,
    **dict.fromkeys(("in", '"', "\u2032\u2032"), Decimal("25.4")),
}
_TIME = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d))?(?!\d)")
_HALVES = re.compile(
    r"(?P<am>(?<![a-z])a\.? ?m\b\.?|午前|上午|오전)|(?<![a-z])p\.? ?m\b\.?|午後|下午|오후"
)
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
# How each begins in the languages of western Europe, and in Polish, Russian and Turkish.
_MONTHS = (
    "jan|ene|gen|sty|янв|oca",
    "f[eé][bv]|lut|фев|şub",
    "m[aä]r|maart|mrt|мар",
    "a[pvb]r|kwi|апр|nis",
    "ma[yig]|mei|maj|ма[йя]",
    "jun|juin|giu|cze|июн|haz",
    "jul|juil|lug|lip|июл|tem",
    "aug|ao[uû]|ago|sie|авг|ağu",
    "se[pt]|wrz|сен|eyl",
    "o[ck]t|ott|out|paź|окт|eki",
    "nov|lis|ноя|kas",
    "d[eéi][cz]|des|gru|дек|ara",
)
_MASK_MARKS = re.compile(r"[ ()\-\u2010–/_+]")
_COUNTRY_CODE = re.compile(r"\+\d{1,3}[ (-]")
_SHORTEST_CODE = 3
_SHORTEST_PHONE_NUMBER = 7
_LONGEST_FORMATTED = 200


def is_same(entered: str, shown: str) -> bool:
    """An emptied rich editor keeps a line break, and writes spaces that must stay as U+00A0."""
    return entered.replace("\xa0", " ").rstrip("\n") == shown.replace("\xa0", " ").rstrip("\n")


def means_the_same(entered: str, shown: str) -> bool:
    """Case, spacing, a mask's punctuation and the way to write a number or a date may differ."""
    if "\n" in entered.strip():
        return any(_lines(entered, tab) == _lines(shown, tab) for tab in (4, 2, 8))
    entered, shown = (fold(each).replace("−", "-") for each in (entered, shown))
    if entered == shown or max(len(entered), len(shown)) > _LONGEST_FORMATTED:
        return entered == shown
    if _ISO_DATE.match(entered) or _TIME.match(entered):
        return _is_same_moment(entered, shown)
    one, other = _AMOUNT.fullmatch(entered), _AMOUNT.fullmatch(shown)
    if one and other and _numbers(one) and _numbers(other):
        return _is_same_amount(one, other)
    return _differs_by_mask(entered, shown)


def with_decimal_comma(entered: str) -> str:
    """What to type for 1,234.5 or 2.5 cm where a point would be dropped, or group thousands."""
    number = _WITH_A_POINT.fullmatch(entered)
    return f"{number[1].replace(',', '')},{number[2]}" if number else entered


def with_all_decimals(entered: str, shown: str) -> str | None:
    """What to enter where digits come in from the right, as at a till: 25.00 if 25 gave 0.25."""
    decimals = re.search(r"([.,])(\d+)\D*$", shown)
    if not (decimals and _PLAIN_NUMBER.fullmatch(entered)):
        return None
    whole, _, fraction = entered.partition(".")
    digits = (re.sub(r"\D", "", each).lstrip("0") for each in (entered, shown))
    if len(set(digits)) > 1 or len(fraction) >= len(decimals[2]):
        return None
    return whole + decimals[1] + fraction.ljust(len(decimals[2]), "0")


def _lines(text: str, tab: int) -> list[tuple[int, str]]:
    """Indentation counts. Empty lines do not, since rich editors put them between paragraphs."""
    lines = (line.expandtabs(tab) for line in text.split("\n") if line.strip())
    return [(len(line) - len(line.lstrip()), fold(line)) for line in lines]


def _numbers(amount: re.Match[str]) -> set[Decimal]:
    """Both, where a mark could be a decimal point or stand between thousands."""
    digits, sign = amount["digits"].strip(), amount["late_sign"] or amount["sign"]
    found = set()
    for point, marks in ((".", ",' "), (",", ".' ")):
        whole, _, fraction = digits.partition(point)
        grouped = rf"\d*|[1-9]\d{{0,2}}([{marks}])(\d{{2,3}}\1)*\d{{3}}"
        if re.fullmatch(grouped, whole) and re.fullmatch(r"\d*", fraction):
            found.add(Decimal(sign + re.sub(r"\D", "", f"0{whole}") + f".{fraction}"))
    return found


def _is_same_amount(entered: re.Match[str], shown: re.Match[str]) -> bool:
    digits = entered["digits"].strip()
    if len(digits) > 2 and re.fullmatch(r"0\d+", digits):
        return re.sub(r"\D", "", shown["digits"]).endswith(digits) and (
            _numbers(entered) <= _numbers(shown)  # A postcode is nothing without its zeros.
        )
    meant = _numbers(entered)
    if _PLAIN_NUMBER.fullmatch(digits):
        meant = {min(meant, key=abs)}  # Its point is a decimal point.
    units = [(each["unit"] or each["currency"] or "").strip() for each in (entered, shown)]
    if not all(units) or units[0] == units[1]:
        return bool(meant & _numbers(shown))
    if not set(units) <= set(_MILLIMETRES):
        return False
    factor = _MILLIMETRES[units[0]] / _MILLIMETRES[units[1]]
    return any(_is_shortened(one * factor, other) for one in meant for other in _numbers(shown))


def _is_shortened(exact: Decimal, shown: Decimal) -> bool:
    """Rounded, or cut off after the hundredths or later, as LibreOffice does."""
    step = Decimal(1).scaleb(int(shown.as_tuple().exponent))
    is_cut = step <= Decimal("0.01") and int(exact / step) * step == shown
    return is_cut or abs(exact - shown) <= step / 2


def _is_same_moment(entered: str, shown: str) -> bool:
    (time, date), (shown_time, shown_date) = _split_time(entered), _split_time(shown)
    if time != shown_time and (time or shown_time != (0, 0, 0)):
        return False
    if not (iso := _ISO_DATE.fullmatch(date.rstrip(" t"))):
        return date == shown_date
    year, month, day = map(int, iso.groups())
    numbers = [int(each) for each in re.findall(r"\d+", shown_date)]
    words = re.findall(r"[^\W\d]{3,}", shown_date)
    named = [n for n, start in enumerate(_MONTHS, 1) if any(re.match(start, w) for w in words)]
    years = (year, year % 100)
    if len(numbers) == 2 and words:
        return month in named and any(numbers in ([day, y], [y, day]) for y in years)
    orders = (each for y in years for each in ([y, month, day], [day, month, y], [month, day, y]))
    return numbers in orders or shown_date == "".join(iso.groups())


def _split_time(text: str) -> tuple[tuple[int, int, int] | None, str]:
    """The time of day, and the rest."""
    if not (time := _TIME.search(text)):
        return None, text
    hour, minute, second = (int(each or 0) for each in time.groups())
    rest = f"{text[: time.start()]} {text[time.end() :]}"
    if (half := _HALVES.search(rest)) and 1 <= hour <= 12:
        hour, rest = hour % 12 + (0 if half["am"] else 12), rest.replace(half[0], "")
    return (hour, minute, second), rest.strip()


def _differs_by_mask(entered: str, shown: str) -> bool:
    """Only in codes and numbers: in words and addresses, punctuation is part of the value."""
    digits = sum(map(str.isdecimal, entered))
    if (
        digits < _SHORTEST_CODE
        or "@" in entered
        or entered.startswith("-") != shown.startswith("-")
    ):
        return False
    groups = [[int(each) for each in re.findall(r"\d+", text)] for text in (entered, shown)]
    is_short = digits < _SHORTEST_PHONE_NUMBER
    # In a short number or a date, marks that move or go make another one.
    if len(groups[0]) > 1 and groups[0] != groups[1] and (is_short or entered.count("/") == 2):
        return False
    if shown == f"({entered})":
        return False  # An accountant's minus.
    forms = {shown}
    if not is_short:
        if not entered.startswith("+") and (code := _COUNTRY_CODE.match(shown)):
            forms.add(shown[code.end() :])
        # One dot is a decimal point, and dots that move make another address or version.
        if not ("." in entered and "." in shown):
            entered, *others = (_without_dots(each) for each in (entered, *forms))
            forms = set(others)
    return _MASK_MARKS.sub("", entered) in {_MASK_MARKS.sub("", each) for each in forms}


def _without_dots(text: str) -> str:
    return text.replace(".", "") if text.count(".") > 1 else text
