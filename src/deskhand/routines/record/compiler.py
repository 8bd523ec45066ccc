"""From a recording to a routine."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from urllib.parse import urlsplit

from deskhand.backend.types import Window
from deskhand.config.secrets import REFERENCE
from deskhand.desktop.context import Context
from deskhand.desktop.steps.model import Check
from deskhand.desktop.steps.survey import is_as_it_was
from deskhand.routines.model import MAX_SECONDS, TIMEOUT_SECONDS, WAITS, Draft, Routine, RoutineStep
from deskhand.routines.premises import in_its_app
from deskhand.routines.record.checks import effects, focus_check, foreseen, title_check
from deskhand.routines.record.parameters import Wording, holds
from deskhand.routines.record.recorder import Aim, Event, Recording, note_made
from deskhand.routines.record.selectors import Unrepeatable, describe, describe_cell
from deskhand.routines.record.sources import source, unexplained
from deskhand.routines.record.start import overwrite_answers, start_checks
from deskhand.text import brief
from deskhand.tree.diff import diff
from deskhand.tree.node import Node
from deskhand.tree.patterns import GAP, fill, literal, match, names_in
from deskhand.tree.selectors import Description

_TYPED = ("fill", "type")


def compile_routine(
    context: Context, recording: Recording, goal: str, named: Mapping[str, str], secret: list[str]
) -> Draft:
    try:
        if recording.takeovers != context.desktop.takeover.count:
            raise Unrepeatable("a person took over, and what they did was not recorded")
        if recording.obstacle or not all(event.is_done for event in recording.events):
            raise Unrepeatable(recording.obstacle or "a step was cut off")
        note_made(recording)
        return _Compiler(context, recording, Wording(goal, named, secret)).draft()
    except Unrepeatable as why:
        return Draft(None, (f"This cannot be a routine: {why}.",))


class _Compiler:
    """Follows the windows just as a replay will, and names one only where that would go wrong."""

    def __init__(self, context: Context, recording: Recording, wording: Wording) -> None:
        self._passwords = context.desktop.passwords
        self._sightings = recording.sightings
        self._events = recording.events
        self._made, self._there_before = recording.made, recording.windows
        self._beginnings: dict[int, tuple[int, list[Event]]] = {}
        """By window, the index of the step that first goes to it, and the events in it."""

        self._at_end = context.windows()
        self._wording = wording
        self._steps: list[RoutineStep] = []
        self._visited: list[Window] = []
        self._reads: dict[int, list[tuple[Window, RoutineStep]]] = defaultdict(list)
        """By how many events come before them."""

        self._notes = list(recording.notes)
        self._steady_titles: set[str] = set()
        """Those seen before any value went in, which so cannot be made from one."""

    def draft(self) -> Draft:
        wording = self._wording
        self._find_passwords()
        for answer in overwrite_answers(self._events):
            answer.optional = True
            self._notes.append(
                f"It answers {brief(answer.path[0].title)}, and so writes over files."
            )
        for event in self._events:
            if event.verb in (
                *_TYPED,
                "choose",
                "select-text",
                "upload",
                "export",
                "open-file",
            ) and not REFERENCE.fullmatch(event.text):
                label = event.aim.spot.node.name if isinstance(event.aim, Aim) else ""
                label = "" if event.verb == "export" else label
                wording.guess_parameters(event.text, label)
        parameters = dict(wording.values)
        texts = self._find_sources()
        dead = dead_ends(self._events, {position - 1 for position in self._reads})
        # Only typed text may use what was read. Other texts would, before it has been.
        wording.values, everything = dict(parameters), wording.values
        for index, event in enumerate(self._events):
            self._add_reads(index, everything)
            if index not in dead:
                self._add(index, event, texts.get(index))
        if not any(step.verb != "switch" for step in self._steps):
            raise Unrepeatable("nothing was done on the desktop")
        self._add_start_checks()
        used = {name for step in self._steps for name in step.names()}
        made = (wording.typed(name) for name in self._made.values())
        apps = dict.fromkeys(e.path[0].app.name for e in self._events if e.path)
        routine = Routine(
            tuple(self._steps),
            f"Works {' and '.join(apps)}.",
            {name: value for name, value in parameters.items() if name in used},
            tuple(name for name in wording.passwords if name in used),
            tuple(each for each in made if used & parameters.keys() >= set(names_in(each))),
        )
        unused = [name for name in wording.named if name not in used]
        self._notes += [f"No step uses the value of {name}, so it is left out." for name in unused]
        return Draft(routine, tuple(self._notes))

    def _add_start_checks(self) -> None:
        for index, events in self._beginnings.values():
            step = self._steps[index]
            if step.verb in ("visit", "open-file") or any(e.word == "new" for e in step.expect):
                continue
            checks = start_checks(step, in_its_app(self._steps, index), events, self._wording)
            self._steps[index] = replace(step, expect=(*step.expect, *checks))
            if any(each.element and each.element.value for each in checks):
                self._notes.append(f"Step {index + 1} begins on whatever text a field holds then.")

    def _begin_in(self, window: Window) -> None:
        """With the step that was just added."""
        events = [e for e in self._events if e.before and e.path[0].number == window.number]
        if not window.owner:
            self._beginnings.setdefault(window.number, (len(self._steps) - 1, events))

    def _find_passwords(self) -> None:
        known = list(self._passwords.distinctive)
        for event in self._events:
            in_address = urlsplit(event.text).password if event.verb == "visit" else None
            for password in (*event.passwords, *(p for p in known if p in event.text), in_address):
                self._wording.note_password(password or "")
            event.passwords += [in_address] if in_address else []
        # Those that were typed earlier may still be on screen, or within a named value.
        for password in known:
            self._wording.note_password(password)
        values = self._wording.values
        for name in [n for n, value in values.items() if self._wording.masked(value) != value]:
            del values[name]

    def _find_sources(self) -> dict[int, str]:
        """The pattern of each typed text."""
        wording, texts, given = self._wording, dict[int, str](), self._wording.goal
        for index, event in enumerate(self._events):
            if event.verb not in _TYPED:
                continue
            if REFERENCE.fullmatch(event.text):
                texts[index] = event.text
                continue
            seen = [each for each in self._sightings if each.position <= index]
            typed = {name for text in texts.values() for name in names_in(text)}
            pattern = wording.typed(event.text, event.passwords)
            for value in unexplained(pattern, given, seen):
                is_open = holds(GAP.sub("\n", pattern), value)
                if is_open and (found := source(value, seen, wording, typed)):
                    self._reads[found[0].position].append((found[0].window, found[1]))
                    pattern = wording.typed(event.text, event.passwords)
            texts[index] = pattern
            fixed = GAP.sub("\n", pattern)
            if [n for n in re.findall(r"(?<![\w$])\d[\d.]*\d", fixed) if not holds(given, n)]:
                self._notes.append(
                    f"{brief(pattern)} holds a figure from neither the goal nor the screen. "
                    "It is typed just so every time, whatever the parameters are."
                )
            given += f"\n{fixed}"  # When it shows up later, that is only an echo.
        return texts

    def _add_reads(self, index: int, values: Mapping[str, str]) -> None:
        for window, step in self._reads.get(index, ()):
            self._go_to(window, self._events[index].windows)
            self._steps.append(step)
            self._wording.values |= {name: values[name] for name in step.names()}

    def _add(self, index: int, event: Event, pattern: str | None) -> None:
        wording = self._wording
        if event.verb in WAITS:
            return self._add_wait(event)
        if event.verb in ("open", "open-file", "visit"):
            return self._add_opening(index, event)
        if not event.optional or self._was_there(index):
            self._go_to(event.path[0], event.windows)
        if self._steps[-1].verb not in ("read", *WAITS) and not self._steps[-1].optional:
            last = self._steps[-1]
            focus = focus_check(event, wording)
            self._steps[-1] = replace(last, expect=(*last.expect, *focus))
        if pattern is None:
            is_fixed = event.verb in ("press", "scroll")
            pattern = literal(event.text) if is_fixed else self._text(event)
        element, destination = (self._describe(event, a) for a in (event.aim, event.destination))
        pages = round(event.amount, 2) or 1
        step = RoutineStep(
            event.verb,
            pattern,
            element=element,
            destination=destination,
            modifiers=event.modifiers,
            pages=pages,
        )
        if event.around:
            step = replace(step, around=wording.typed(event.around, event.passwords))
        if event.optional:
            return self._add_optional(index, step)
        self._steps.append(step)
        checks, app = self._window_effects(index)
        if not checks:
            checks = effects(event, element, wording)
            if any(each.optional for each in self._events[index + 1 : index + 2]):
                # What came up may be just what does not always come.
                checks = [each for each in checks if each.is_on_own_element]
        if surer := [*self._title_effect(index), *foreseen(event, element, wording)]:
            checks = [*(each for each in checks if each.word != "change"), *surer]
        self._steps[-1] = replace(step, expect=tuple(dict.fromkeys(checks)), app=app)
        return None

    def _was_there(self, index: int) -> bool:
        """Whether an optional step's window is one that the step before did not bring up."""
        event = self._events[index]
        earlier = [e for e in self._events[:index] if not e.optional and e.verb not in WAITS]
        listings = [each.windows for each in (*earlier[-1:], event)]
        return not self._steps or all(_is_among(event.path[0], each) for each in listings)

    def _add_optional(self, index: int, step: RoutineStep) -> None:
        """What it does to other windows counts for the step before, as if it had not been there."""
        event, wording, element = self._events[index], self._wording, step.element
        window, checks = event.path[0], foreseen(event, element, wording)
        if sought := event.sought:
            name, near = (wording.name(fill(e, {}), False) for e in (sought.name, sought.near))
            element = Description(sought.role, name, near=near)
        elif element and not (self._visited and _is_among(window, self._visited[-1:])):
            if not (element.row or element.within or element.after):
                # Lest it answer another question, or take a button of the window below.
                element = replace(element, near=wording.title(window.title))
            is_closed = not _is_among(window, self._windows_after(index))
            following = self._events[index + 1 : index + 2]
            if is_closed and not any(_is_among(window, each.windows) for each in following):
                checks = [Check("closed")]
        self._steps.append(replace(step, element=element, optional=True, expect=tuple(checks)))

    def _text(self, event: Event) -> str:
        if event.verb == "menu":
            return self._wording.name(event.text, is_data=False)
        return self._wording.typed(event.text, event.passwords)

    def _describe(self, event: Event, aim: Aim | str | None) -> Description | None:
        if not isinstance(aim, str):
            return describe(aim, self._wording) if aim else None
        window = event.path[0].number
        rows = [s.node for s in self._sightings if s.window.number == window]
        typed = {n for s in self._steps if s.verb in _TYPED for n in names_in(s.text)}
        typed |= set(names_in(self._wording.typed(event.text)))
        return describe_cell(aim, rows, self._wording, typed)

    def _add_opening(self, index: int, event: Event) -> None:
        path = event.path
        if any(each.optional for each in self._events[index + 1 : index + 2]):
            path = [each for each in path if not each.dialog] or path
        window = path[0]
        text = literal(event.text) if event.verb == "open" else self._text(event)
        fixed = GAP.sub(" ", text)
        if event.verb == "visit" and self._wording.masked(fixed) != fixed:
            raise Unrepeatable("an address holds an encoded password")
        was_used = any(each.app == window.app for each in self._visited)
        is_derived = names_in(text) or (
            was_used and event.verb == "open" and self._has_used_values()
        )
        later = (each for each in self._windows_after(index) if each.number == window.number)
        title = next(later, window).title
        checks = title_check("", self._wording.title(title, bool(is_derived)))
        if title == window.app.name:
            checks = []  # It says no more than the step does, and may only be a stand-in.
        for each in reversed(path):
            self._enter(each)
        following = self._events[index + 1 : index + 2]
        if following and following[0].windows is event.windows:
            checks = []  # Of several pages, only the last one's title was seen.
        elif late := self._window_effects(index, {each.number for each in event.path})[0]:
            checks = late
        step = RoutineStep(event.verb, text, opener=literal(event.opener), expect=tuple(checks))
        if event.verb == "open" and not was_used and path[-1].stable_id in self._there_before:
            step = replace(step, window=self._wording.title(path[-1].title) or "*")
        self._steps.append(step)
        if not was_used:
            self._begin_in(window)

    def _add_wait(self, event: Event) -> None:
        if not self._visited:
            return
        if event.verb == "pause":
            self._steps.append(RoutineStep("pause", f"{event.amount:g}"))
            return
        timeout = min(max(math.ceil(event.amount), TIMEOUT_SECONDS), MAX_SECONDS)
        if self._steps[-1].expect:
            self._steps[-1] = replace(self._steps[-1], timeout=timeout)
        wording = self._wording
        text = wording.awaited(event.text) if event.verb == "wait-for" else wording.name(event.text)
        if (text := text.strip("* ")) and event.path:
            is_open = any(each.number == event.path[0].number for each in event.windows)
            if is_open and event.path[0].pid != self._visited[-1].pid:
                self._go_to(event.path[0], event.windows)
            self._steps.append(RoutineStep(event.verb, text, timeout=timeout))

    def _window_effects(self, index: int, known: set[int] | None = None) -> tuple[list[Check], str]:
        event, checks = self._events[index], []
        later = self._sure_after(index)
        at_end, after = self._at_end, self._windows_after(index)
        while self._visited and all(each.number != self._visited[-1].number for each in after):
            self._visited.pop()
            checks.append(Check("closed"))
        old, own = {each.number for each in event.windows} | (known or set()), event.path[0]
        used = [each.path[0].number for each in later]
        used += [w.number for position, reads in self._reads.items() for w, _ in reads]
        used += [w.number for w in at_end if w.pid == own.pid or w.owner == own.number]
        new = [each for each in after if each.number not in old and each.number in used]
        if not new:
            return checks, ""
        window = min(new, key=lambda each: used.index(each.number))
        self._enter(window)
        title = self._wording.title(window.title, self._has_used_values() and not window.dialog)
        is_own = window.pid == own.pid or window.owner == own.number
        app = "" if is_own else literal(window.app.bundle_id)
        return [*checks, *title_check("new", title)], app

    def _windows_after(self, index: int) -> list[Window]:
        """As the next action began, since windows may come, go and be retitled late."""
        return next((each.windows for each in self._sure_after(index)), self._at_end)

    def _sure_after(self, index: int) -> list[Event]:
        return [e for e in self._events[index + 1 :] if e.verb not in WAITS and not e.optional]

    def _title_effect(self, index: int) -> list[Check]:
        """On the window that the routine goes on in, if that was there before."""
        numbers = [each.number for each in self._visited[-1:]]
        old, new = (
            next((each.title for each in windows if each.number in numbers), "")
            for windows in (self._events[index].windows, self._windows_after(index))
        )
        if not self._has_used_values():
            self._steady_titles |= {old, new}
        if not old or old in (new, new.replace("*", "")):  # A star only marks it as modified.
            return []
        is_steady = new in self._steady_titles
        wording = self._wording
        title = wording.title(new) if is_steady else wording.title_by_value(new)
        return title_check("", title) or [Check("retitled")]

    def _go_to(self, window: Window, windows: list[Window]) -> None:
        if self._visited and self._visited[-1].number == window.number:
            return
        others = [w for w in windows if w.app == window.app and w.number != window.number]
        is_known = any(each.number == window.number for each in self._visited)
        title = "" if is_known and not others else self._wording.title(window.title)
        if any(match(title, each.title, {}) is not None for each in others):
            title = self._wording.name(window.title)
        self._steps.append(RoutineStep("switch", literal(window.app.bundle_id), window=title))
        if not is_known and window.stable_id in self._there_before:
            self._begin_in(window)
        self._enter(window)

    def _enter(self, window: Window) -> None:
        self._visited = [*(w for w in self._visited if w.number != window.number), window]

    def _has_used_values(self) -> bool:
        return any(any(step.names()) for step in self._steps)


def _is_among(window: Window, windows: list[Window]) -> bool:
    return any(each.number == window.number for each in windows)


def dead_ends(events: list[Event], read_after: set[int]) -> set[int]:
    """Their indexes. `read_after` are the events that a value was read after."""
    dead: set[int] = set()
    for index, (first, second) in enumerate(pairwise(events)):
        if index in dead or index in read_after or second.optional:
            continue
        if _is_overwritten(first, second):
            dead.add(index)
        elif _is_menu_shut_again(first, second):
            dead |= {index, index + 1}
    return dead


def _node(event: Event) -> Node | None:
    return event.aim.spot.node if isinstance(event.aim, Aim) else None


def _is_overwritten(first: Event, second: Event) -> bool:
    """The same field is filled again, and the first text changed nothing else."""
    one, other = _node(first), _node(second)
    if not (first.verb == second.verb == "fill" and one and other and one.key == other.key):
        return False
    assert first.before
    assert second.before
    change = diff(first.before.lines, second.before.lines)
    return not change.removed and all(new.node.key == one.key for _, new in change.fresh)


def _is_menu_shut_again(first: Event, second: Event) -> bool:
    menu = _node(first)
    if not (first.verb == "click" and menu and menu.role == "menu"):
        return False
    if (second.verb, second.text) != ("press", "escape") or not first.before or not second.after:
        return False
    return is_as_it_was(first.before, second.after)
