"""Checks the tools against generated pages, in one tab that goes from page to page."""

import json
import queue
import random
import re
import time
from collections import Counter
from typing import NamedTuple

from deskhand.errors import ToolError
from support.generated.pages import Page
from support.waiting import eventually

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_WORD = re.compile(r"[^\W\d_]{6,}")
# The tab moves on by itself, so no call has waited for the browser to describe the new page.
_ARRIVAL_SECONDS = 5
_UNTOLD = {"firefox": {"transparent"}, "unpiped": {"transparent", "clipped"}}
"""The kinds of invisible text that a route has no means to tell from visible text."""


class Fault(Exception):
    pass


class Truth(NamedTuple):
    lines: list[str]
    """The visible text, a block to a line."""

    in_view: set[str]
    invisible: dict[str, str]
    """Why, for each word."""

    @property
    def words(self):
        return _WORD.findall("\n".join(self.lines))


def faults_of(seeds, route, visit, desktop, site):
    """Each seed that fails, with its first fault."""
    onward = queue.Queue()
    site.pages["/generated/next"] = onward.get
    try:
        for index, seed in enumerate(seeds):
            page = Page(seed, site)
            site.reports.clear()
            site.pages.update(page.documents)
            if index:
                onward.put(page.path)
            else:
                visit(page.path[1:])
            try:
                _check(page, route, desktop, site)
            except (Fault, ToolError) as fault:
                yield seed, str(fault)
    finally:
        onward.put("#")


def _check(page, route, desktop, site):
    eventually(lambda: page.documents.keys() <= site.state.keys())
    truth = _truth(site.state, page.path)
    whole = _patiently(lambda: _check_whole(page, truth, route, desktop))
    _patiently(lambda: _check_view(truth, desktop))
    _check_query(page, truth, desktop)
    _check_controls(page, whole, desktop, site)


def _patiently(check):
    deadline = time.monotonic() + _ARRIVAL_SECONDS
    while True:
        try:
            return check()
        except Fault:
            if time.monotonic() > deadline:
                raise


def _truth(reports, path):
    def pieces(path, is_top):
        for piece in reports[path]:
            if "frame" in piece:
                yield from pieces(piece["frame"], False)
            else:
                yield piece["text"], piece.get("invisible"), is_top and piece.get("inView")

    found = list(pieces(path, True))
    visible = "".join(text for text, why, _ in found if not why)
    truth = Truth([line.strip() for line in visible.split("\n") if line.strip()], set(), {})
    for text, why, in_view in found:
        if why:
            truth.invisible.update(dict.fromkeys(_WORD.findall(text), why))
        elif in_view:
            truth.in_view.update(_WORD.findall(text))
    truth.in_view.intersection_update(truth.words)
    return truth


def _check_whole(page, truth, route, desktop):
    whole = reply = desktop.read(scope="all")
    if route == "unpiped" and "a frame that is not drawn" in whole:
        desktop.call("scroll", pages=30)
        desktop.call("scroll", pages=30, direction="up")
        whole = reply = desktop.read(scope="all")
    while cursor := re.search(r'cursor "(\w+)"', reply):
        whole += "\n" + (reply := desktop.read(cursor=cursor[1]))
    _require(f'document "{page.title}"' in whole, "the page is not there", whole)
    read, visible = _words_read(whole), truth.words
    shown = {word: why for word, why in truth.invisible.items() if word in read}
    shown = {word: why for word, why in shown.items() if why not in _UNTOLD.get(route, ())}
    _require(not shown, f"invisible words pass for visible: {shown}", whole)
    counts = Counter(read)
    wrong = {word: counts[word] for word in visible if counts[word] != 1}
    _require(not wrong, f"words are not read once: {wrong}", whole)
    in_order = zip((word for word in read if word in visible), visible, strict=True)
    moved = next((due for word, due in in_order if word != due), None)
    _require(not moved, f"{moved} is read out of order", whole)
    return whole


def _words_read(reply):
    """A control's line only refers to words that the line which holds it has said."""
    words, holders = [], []
    for line in reply.splitlines():
        depth = len(line) - len(line.lstrip())
        own = [word for text in _QUOTED.findall(line) for word in _WORD.findall(json.loads(text))]
        holders = [(level, said) for level, said in holders if level < depth]
        is_reference = re.search(r"@\w+$", line) and any(set(own) <= said for _, said in holders)
        if not is_reference and "invisible" not in _QUOTED.sub("", line):
            words += own
        holders.append((depth, set(own)))
    return words


def _check_view(truth, desktop):
    view = desktop.read()
    missing = truth.in_view - set(_words_read(view))
    _require(not missing, f"words in view are not read: {missing}", view)
    is_whole = set(truth.words) <= set(_words_read(view))
    _require(is_whole or "Left out" in view, "words are left out in silence", view)


def _check_query(page, truth, desktop):
    chance = random.Random(page.seed)
    words = chance.choices(truth.lines, weights=[len(line) for line in truth.lines])[0].split()
    start = chance.randrange(max(len(words) - 3, 1))
    phrase = " ".join(words[start : start + 4])
    found = desktop.read(query=phrase)
    is_found = "No match" not in found and set(_WORD.findall(phrase)) <= set(_words_read(found))
    _require(is_found, f"a query does not find {phrase!r}", found)


def _check_controls(page, whole, desktop, site):
    steps = []
    for control in page.controls:
        ids = re.findall(rf'^ *(?!row|item)\w+ "{control.name}".*@(\w+)$', whole, re.MULTILINE)
        _require(len(ids) == 1, f"{control.name} has {len(ids)} IDs", whole)
        steps.append({"action": control.action, "elementID": ids[0], "text": control.text})
    # The last on its own, so that it cannot be answered by the late news of a frame.
    reply = desktop.call("perform_sequence", steps=steps[:-1]) if steps[1:] else ""
    _patiently(lambda: _check_reports(page, page.controls[:-1], site, reply))
    reply += desktop.call("perform", **steps[-1])
    _patiently(lambda: _check_reports(page, page.controls, site, reply))
    untold = [control.news for control in page.controls if control.news not in reply]
    _require(not untold, f"changes are not told: {untold}", reply)


def _check_reports(page, controls, site, reply):
    expected = {control.name: control.text or True for control in controls}
    done = {name: value for name, value in site.state.items() if name not in page.documents}
    _require(done == expected, f"the page reports {done}, not {expected}", reply)


def _require(condition, fault, reply):
    if not condition:
        raise Fault(f"{fault}\n{reply}")
