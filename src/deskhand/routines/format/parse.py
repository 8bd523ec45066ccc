"""From a routine's file to the routine, or to the line that is wrong."""

import re
from dataclasses import replace

from deskhand.backend.keys import parse_modifiers
from deskhand.backend.types import Direction
from deskhand.desktop.action import make_action
from deskhand.desktop.steps.model import Check, parse_check, parse_element
from deskhand.errors import Code, ToolError
from deskhand.routines import model
from deskhand.routines.format.document import Mistake, Value, choices, load
from deskhand.routines.model import CONTEXT_KEYS, MAX_SECONDS, VERBS, Routine, RoutineStep
from deskhand.text import brief
from deskhand.tools.launch import OPEN_URLS
from deskhand.tools.parameters import MAX_TEXT
from deskhand.tree.patterns import GAP, NAME, Values, fill, names_in
from deskhand.tree.selectors import CELL, Description

_KEYS = ("version", "about", "parameters", "passwords", "creates", "steps")
_VERSIONS = {"1": 1, "1.0": 1, "2": 2, "2.0": 2}
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def parse(text: str, source: str) -> Routine:
    """Raises ToolError."""
    try:
        if len(text.encode(errors="replace")) > model.MAX_BYTES:
            raise too_big(source)
        return _routine(load(text))
    except Mistake as mistake:
        problem = str(mistake) if str(mistake).endswith("?") else f"{mistake}."
        raise ToolError(
            Code.INVALID_ARGUMENT, f"{source}, line {mistake.line}: {problem}"
        ) from None


def too_big(source: str) -> ToolError:
    limit = model.MAX_BYTES // 1024
    return ToolError(Code.INVALID_ARGUMENT, f"{source} is over a routine's limit of {limit} KB.")


def _routine(document: Value) -> Routine:
    version = document.table("a routine").get("version")
    if version and version.text("version") not in _VERSIONS:
        raise Mistake(version.line, "this Deskhand reads only versions 1 and 2")
    table = document.table("a routine", _KEYS)
    if not version:
        raise Mistake(document.line, f"a routine begins with version: {model.FORMAT_VERSION}")
    nothing = Value(document.line, None)
    about, listed = table.get("about", nothing), table.get("steps", nothing)
    known: dict[str, None] = {}
    parameters = {
        _new_name(name, value.line, known): _default(name, value)
        for name, value in table.get("parameters", nothing).table("parameters").items()
    }
    passwords = tuple(
        _new_name(_password_name(each), each.line, known)
        for each in table.get("passwords", nothing).items()
    )
    if not 0 < len(listed.items()) <= model.MAX_STEPS:
        raise Mistake(listed.line, f"a routine needs 1 to {model.MAX_STEPS} steps")
    number = _VERSIONS[version.text("version")]
    creates = table.get("creates", nothing)
    if number == 1 and "creates" in table:
        raise _too_new("creates", creates)
    _check_names({"creates": creates}, known)
    steps = tuple(_step(each, known, number) for each in listed.items())
    if steps[0].verb not in model.OPENINGS:
        raise Mistake(
            steps[0].line, "the first step names the app: open, open-file, visit or switch"
        )
    files = tuple(each.whole_text("creates") for each in creates.items())
    return Routine(
        steps, about.text("about") if about.content else "", parameters, passwords, files
    )


def _too_new(key: str, value: Value) -> Mistake:
    return Mistake(value.line, f"{key} needs version: 2 at the top of the file")


def _default(name: str, value: Value) -> str | None:
    return None if value.content is None else value.whole_text(name)


def _password_name(value: Value) -> str:
    if not isinstance(value.content, str):
        raise Mistake(value.line, "passwords lists only names. Their values are never in a file")
    return value.content


def _new_name(name: str, line: int, known: dict[str, None]) -> str:
    if not NAME.fullmatch(name):
        raise Mistake(line, "a parameter's name is a letter, then letters, digits, _ or -")
    if name in known:
        raise Mistake(line, f"there are two parameters called {name}")
    known[name] = None
    return name


def _step(value: Value, known: dict[str, None], version: int) -> RoutineStep:
    table = value.table("a step")
    if version == 1 and (newer := [key for key in table if key in model.SINCE_VERSION_2]):
        raise _too_new(newer[0], table[newer[0]])
    verbs = [key for key in table if key in VERBS]
    if len(verbs) > 1:
        raise Mistake(table[verbs[1]].line, f"{verbs[1]} is a step of its own: put - before it")
    if not verbs:
        first = next(iter(table), "")
        raise Mistake(value.line, f"there is no step {brief(first)}. {choices(first, VERBS)}")
    name, verb = verbs[0], VERBS[verbs[0]]
    keys = [verb.text, verb.element, *verb.options, *(CONTEXT_KEYS if verb.element else ())]
    keys += ["optional"] if verb.element and name != "read" else []
    optional = "optional" in keys and _flag(table, "optional")
    keys += ["near"] if optional and not table.keys() & CONTEXT_KEYS else []
    value.table(name, [*filter(None, keys), "expect", "app", "timeout"])
    needed = [verb.text, "to" * (name == "drag")]
    needed += (
        [verb.element] if verb.needs_element or optional or table.keys() & CONTEXT_KEYS else []
    )
    if missing := [key for key in needed if key and key not in table]:
        raise Mistake(value.line, f"{name} needs {missing[0]}:")
    element = _target(table, verb.element, "", is_read=name == "read", is_optional=optional)
    _check_names(table, known)
    if element and name == "read":
        known |= dict.fromkeys(_names_read(element, known, value.line))
    texts = {key: _text(table, key) for key in (verb.text, "window", "app", "around")}
    if verb.text and not names_in(texts[verb.text]):
        try:
            check_text(name, texts[verb.text], {})
        except ValueError as error:
            raise Mistake(table[verb.text].line, str(error)) from None
    checks = table["expect"].items() if "expect" in table else []
    return RoutineStep(
        name,
        texts[verb.text],
        element=element,
        destination=_target(table, "to", "to-"),
        window=texts["window"],
        optional=optional,
        app=texts["app"],
        around=texts["around"],
        opener=_text(table, "with") if name == "open-file" else "",
        modifiers=_modifiers(table),
        pages=_number(table, "pages", 1, 60),
        expect=tuple(_check(each, name, element) for each in checks),
        timeout=_number(table, "timeout", model.TIMEOUT_SECONDS, model.MAX_SECONDS),
        line=value.line,
    )


def _text(table: dict[str, Value], key: str) -> str:
    if key not in table:
        return ""
    holds_no_hash = key in ("open", "switch", "app", "visit", "press", "scroll", "pause")
    return table[key].text(key) if holds_no_hash else table[key].whole_text(key)


def _names_read(element: Description, known: dict[str, None], line: int) -> list[str]:
    name = "" if element.role == CELL else element.name
    taken = [each for each in names_in(f"{name} {element.value}") if each not in known]
    if not taken or (element.role == CELL and set(names_in(element.name)) - known.keys()):
        raise Mistake(line, 'read needs a new name, as in text "Total: ${total}"')
    return taken


def _check_names(table: dict[str, Value], known: dict[str, None]) -> None:
    for key, value in table.items():
        for each in value.items():
            text = each.text(key)
            if "${" in GAP.sub("_", text):
                raise Mistake(each.line, "a parameter is written ${name}, and a plain ${ as ${$}{")
            for name in names_in(text) if key != "read" else ():
                if name not in known:
                    raise Mistake(
                        each.line, f"there is no parameter {name}. {choices(name, known)}"
                    )


def _flag(table: dict[str, Value], key: str) -> bool:
    text = table[key].text(key).lower() if key in table else "false"
    if text not in _FLAGS:
        raise Mistake(table[key].line, f"{key} is true or false")
    return _FLAGS[text]


def _modifiers(table: dict[str, Value]) -> str:
    try:
        return "+".join(parse_modifiers(_text(table, "modifiers")))
    except ValueError as error:
        raise Mistake(table["modifiers"].line, str(error)) from None


def _number(table: dict[str, Value], key: str, default: float, most: float) -> float:
    if key not in table:
        return default
    text = table[key].text(key)
    if not is_number_up_to(text, most):
        raise Mistake(table[key].line, f"{key} must be a number above 0, up to {most:g}")
    return float(text)


def _target(
    table: dict[str, Value], key: str, prefix: str, is_read: bool = False, is_optional: bool = False
) -> Description | None:
    if key not in table:
        return None
    text, line = table[key].text(key), table[key].line
    if is_optional and not table.keys() & CONTEXT_KEYS:
        near = _text(table, "near")
        if text.strip() and not text[0].islower():  # Only a text: a role is in lower case.
            name = re.sub(r'^"(.+)"$', r"\1", table[key].whole_text(key))
            return Description("", name, near=near)
        element = replace(_element(text, line), near=near)
    else:
        element = _element(text, line)
    if element.state or (element.value is not None and not is_read):
        raise Mistake(line, f"{key} takes a role and a name only")
    context = {
        field: _text(table, prefix + name)
        for name, field in CONTEXT_KEYS.items()
        if prefix + name in table
    }
    return replace(element, **context)


def _element(text: str, line: int) -> Description:
    try:
        return parse_element(text, choices)
    except ValueError as error:
        raise Mistake(line, str(error)) from None


def _check(value: Value, verb: str, own: Description | None) -> Check:
    try:
        check = parse_check(value.text("expect"), choices)
    except ValueError as error:
        raise Mistake(value.line, str(error)) from None
    if check.word == "number" and verb != "read":
        raise Mistake(value.line, "only read can expect a number")
    if check.is_on_own_element and (not own or own.role == CELL or verb == "read"):
        raise Mistake(value.line, f"{check} is said of the control that a step acts on")
    return check


def check_text(verb: str, pattern: str, values: Values) -> None:
    """Raises ValueError, which never repeats the text."""
    text = fill(pattern, values)
    if len(text) > MAX_TEXT:
        raise ValueError(f"{verb} takes at most {MAX_TEXT} characters")
    if verb in ("fill", "type"):
        make_action("fill" if verb == "fill" else "type", "any", text)
    elif not text.strip():
        raise ValueError(f"{verb} needs a text")
    elif verb == "press":
        make_action("shortcut", shortcut=text)
    elif verb in ("choose", "menu"):
        make_action("select", text=text)
    elif verb == "select-text":
        make_action("select_text", text=text)
    elif verb == "upload":
        make_action("upload", "any", text)
    elif verb == "visit":
        try:
            OPEN_URLS.parse({"urls": [text]})
        except ToolError:
            raise ValueError("visit needs a whole http:// or https:// address") from None
    elif verb == "scroll" and text not in list(Direction):
        raise ValueError(f"scroll goes one of these ways: {', '.join(Direction)}")
    elif verb == "pause" and not is_number_up_to(text, MAX_SECONDS):
        raise ValueError(f"pause takes seconds above 0, up to {MAX_SECONDS}")


def is_number_up_to(text: str, most: float) -> bool:
    return bool(re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,20}", text)) and 0 < float(text) <= most
