"""Data > Validity. Calc holds only typed entries to its rules, so we have it judge ours."""

from typing import Any, NamedTuple

from .areas import Place, rectangles
from .entries import Entry
from .formulas import moved
from .workbook import Worksheet

_KINDS = {
    "WHOLE": "a whole number",
    "DECIMAL": "a number",
    "DATE": "a date",
    "TIME": "a time",
    "TEXT_LEN": "a length",
}
_OPERATORS = {
    "EQUAL": "=",
    "NOT_EQUAL": "<>",
    "GREATER": ">",
    "GREATER_EQUAL": ">=",
    "LESS": "<",
    "LESS_EQUAL": "<=",
}


class Rule(NamedTuple):
    kind: str
    operator: str
    first: str
    second: str
    origin: Place
    message: str
    is_binding: bool

    def bounds(self, place: Place) -> tuple[str, str]:
        down, across = place[0] - self.origin[0], place[1] - self.origin[1]
        return moved(self.first, down, across), moved(self.second, down, across)

    def words(self, place: Place) -> str:
        first, second = self.bounds(place)
        if self.kind in ("LIST", "CUSTOM"):
            rule = f"one of {first}" if self.kind == "LIST" else f"such that {first}"
        elif self.operator in _OPERATORS:
            rule = f"{_KINDS[self.kind]} {_OPERATORS[self.operator]} {first}"
        else:
            between = self.operator.lower().replace("_", " ")
            rule = f"{_KINDS[self.kind]} {between} {first} and {second}"
        return f"{rule}: {self.message}" if self.message else rule

    def test(self, place: Place, entry: Entry) -> str:
        """A formula that gives `y` or `n`, or an error if it cannot tell."""
        first, second = self.bounds(place)
        value = f"({entry.source.removeprefix('=')})"
        if entry.source.startswith("'"):
            value = '"' + entry.source[1:].replace('"', '""') + '"'
        measure = f"LEN({value})" if self.kind == "TEXT_LEN" else value
        if self.kind == "CUSTOM":
            holds = f"IFERROR({first};0)"
        elif self.kind == "LIST":
            is_listed = first.startswith('"') or not first.strip("0123456789.;-")
            options = f"{{{first}}}" if is_listed else f"({first})"
            holds = f'SUMPRODUCT(UPPER({options}&"")=UPPER({value}&""))'
        elif self.operator in _OPERATORS:
            holds = f"{measure}{_OPERATORS[self.operator]}({first})"
        else:
            holds = f"MEDIAN({measure};{first};{second})={measure}"
            holds = holds if self.operator == "BETWEEN" else f"NOT({holds})"
        if self.kind == "WHOLE":
            holds = f"AND({value}=INT({value});{holds})"
        if self.kind in ("WHOLE", "DECIMAL", "DATE", "TIME"):
            holds = f"IF(ISNUMBER({value});{holds};0)"
        return f'=IF({holds};"y";"n")'


def rule_of(cells: Any) -> Rule | None:
    found = cells.Validation
    if (kind := found.Type.value) == "ANY":
        return None
    origin = found.getSourcePosition()
    return Rule(
        kind,
        found.getOperator().value,
        found.getFormula1(),
        found.getFormula2(),
        (origin.Row, origin.Column),
        found.ErrorMessage,
        found.ShowErrorMessage and found.ErrorAlertStyle.value == "STOP",
    )


def verdicts(
    sheet: Worksheet, entries: dict[Place, Entry], rules: dict[Place, Rule]
) -> dict[Place, bool | None]:
    """None where it cannot tell. It writes in the sheet, and the caller must undo that."""
    sources = {place: entry.source for place, entry in entries.items()}
    # A rule that is a formula looks at the cell, so its test needs another. The rest need none.
    aside = sheet.reach().right + 1 + max(column for _, column in entries)
    has_room = not sheet.model.isProtected() and 2 * aside < sheet.extent.right
    spots = {
        place: (place[0], place[1] + aside) if rule.kind == "CUSTOM" else place
        for place, rule in rules.items()
        if has_room or rule.kind != "CUSTOM"
    }
    found: dict[Place, bool | None] = dict.fromkeys(rules)
    for is_aside in (False, True):
        own = {place: spot for place, spot in spots.items() if (spot != place) == is_aside}
        tests = {spot: rules[place].test(place, entries[place]) for place, spot in own.items()}
        if tests:
            sheet.write(sources | tests)
            shown = sheet.texts(rectangles(tests))
            found |= {p: {"y": True, "n": False}.get(shown.get(s, "")) for p, s in own.items()}
    return found
