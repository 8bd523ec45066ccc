"""Which texts are passwords, whose they are, and where an app reveals or repeats them."""

import re
from collections import Counter, deque
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from deskhand.backend.types import Window
from deskhand.desktop.policy.masking import (
    MASK,
    SHORTEST,
    Password,
    Span,
    blanked,
    distinctive_spans,
    masked,
)
from deskhand.desktop.sharing.occupant import Occupant
from deskhand.tree.node import PRESSABLE, Node

_MOST_WATCHED = 200
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_TITLE = "title"
# A browser's tab is named by its page's title.
_LABELLED = PRESSABLE - {"tab"} | {"entry", "password"}


@dataclass(eq=False)
class _Watch:
    """An ordinary password, and the window in which it may be echoed."""

    password: Password
    window: Window
    field_key: Hashable
    others: set[int]
    """The windows that were open already."""

    old_texts: set[str] = field(default_factory=set)
    is_familiar: bool = False
    """The window has the word for another reason too: as a user's name, or in a field's label."""

    is_fresh: bool = True
    """Until work goes on after the field has gone. What comes up later is no answer to it."""

    echoes: set[tuple[Hashable, str]] = field(default_factory=set)
    parameters: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    """Controls' names that hold it. A mask in a text that repeats one would give it away."""

    def covers(self, window: Window) -> bool:
        if window.number == self.window.number or window.owner == self.window.number:
            return True
        # The browser's other windows hold other conversations' pages.
        is_new = window.pid == self.window.pid and window.number not in self.others
        return is_new and not window.app.is_agents_browser

    def note_labels(self, labels: list[str]) -> None:
        password = self.password
        self.labels |= {
            each
            for each in labels
            if password.may_be_in(each) and password.spans(each) and not password.labelled(each)
            if each.strip().casefold() != password.text.strip().casefold()
        }

    def spans(self, text: str, place: Hashable, is_label: bool) -> list[Span]:
        password = self.password
        if text in self.old_texts or not password.may_be_in(text):
            return []
        labelled, parameters = password.labelled(text), password.parameters(text)
        is_plain = is_label or self.is_familiar or any(each in text for each in self.labels)
        if self.is_fresh and not is_plain and password.spans(text):
            self.echoes.add((place, text))
        if self.is_fresh and not (self.is_familiar and labelled):
            self.parameters.update(parameters.values())
        if (place, text) in self.echoes:
            return labelled or password.spans(text)
        return [*labelled, *(span for span, name in parameters.items() if name in self.parameters)]


class Passwords:
    """Those of all conversations on a desktop. They are held in memory only."""

    def __init__(self) -> None:
        self.distinctive: dict[str, Password] = {}
        self.pids_with_secrets: set[int] = set()
        """The apps that were given a password which no model has seen."""

        self._entered: WeakKeyDictionary[Occupant, Counter[str]] = WeakKeyDictionary()
        self._watches: deque[_Watch] = deque(maxlen=_MOST_WATCHED)
        self._fields: set[Hashable] = set()
        self._contents: dict[Hashable, str] = {}
        self._given_whole: set[str] = set()

    def entered_by(self, occupant: Occupant) -> Counter[str]:
        """Each password, however short, and how often it was noted."""
        return self._entered.setdefault(occupant, Counter())

    def remember(self, occupant: Occupant, text: str, by_name: bool = False) -> Password:
        password = self.distinctive.get(text) or Password(text)
        # No chat gave a secret, so an ordinary one would be masked only where it is data.
        if text.strip() and not (by_name and password.is_ordinary):
            self.entered_by(occupant)[text] += 1
        if not password.is_ordinary:
            self.distinctive[text] = password
        return password

    def content_of(self, field_key: Hashable) -> str:
        """What was last put into that password field."""
        return self._contents.get(field_key, "")

    def watch(
        self,
        password: Password,
        field_key: Hashable,
        window: Window,
        before: list[Node],
        windows: list[Window],
    ) -> None:
        """`before` is what the window held until the password went into that field."""
        self._contents[field_key] = password.text
        if not password.is_ordinary or not password.text.strip():
            return
        watch = _Watch(password, window, field_key, {each.number for each in windows})
        texts = (window.title, *(text for node in before for text in _texts(node)))
        watch.old_texts = {text for text in texts if password.may_be_in(text)}
        fields = (node for node in before if node.role in ("entry", "password"))
        words = ["password", *(text for node in fields for text in _texts(node))]
        is_short = len(password.text.strip()) < SHORTEST
        watch.is_familiar = is_short or any(map(password.spans, words))
        self._watches.append(watch)

    def keep(self, text: str) -> None:
        """It did not come key by key, so the app may have repeated it before any further key."""
        self._given_whole.add(text)

    def forget_prefix(self, occupant: Occupant, text: str) -> None:
        """Key by key, each start of a password would count as one."""
        if text in self._given_whole:
            return
        self.entered_by(occupant).pop(text, None)
        if not any(text in entered for entered in self._entered.values()):
            self.distinctive.pop(text, None)
            for watch in [each for each in self._watches if each.password.text == text]:
                self._watches.remove(watch)

    def note_plain(self, window: Window, text: str, field_key: Hashable = None) -> None:
        """It went into a field that takes no password, so where it shows it is data."""
        for watch in self._watches:
            if watch.covers(window) and watch.password.spans(text):
                watch.is_familiar = True
                watch.echoes = {each for each in watch.echoes if each[0] != field_key}

    def note_input(self, window: Window, root: Node | None) -> None:
        """`root` is the window's tree just before. None for a page that takes its place."""
        for watch in self._watches:
            if watch.is_fresh and watch.covers(window) and not window.dialog:
                watch.is_fresh = bool(root and any(n.key == watch.field_key for n in root.walk()))

    def may_show_in(self, window: Window) -> bool:
        is_watched = any(watch.covers(window) for watch in self._watches)
        return is_watched or bool(self.distinctive) or window.pid in self.pids_with_secrets

    def in_window(self, window: Window, passed: set[Password] | None = None) -> "Masker":
        return Masker(self, [watch for watch in self._watches if watch.covers(window)], passed)

    def scrub(self, text: str, quoting: Collection[Password] = ()) -> str:
        """For Deskhand's own words, which may repeat an argument or cut a text short.

        Ordinary passwords stay, but for those that what it quotes may hold unmasked.
        """

        def find(text: str) -> list[Span]:
            spans = distinctive_spans(text, self.distinctive.values())
            for cut in re.finditer('…"', text):
                spans += [s for e in self.distinctive.values() for s in e.cut_at(text, cut.start())]
            return spans

        def mask_quoted(quoted: re.Match[str]) -> str:
            return masked(quoted[0], lambda text: [s for e in quoting for s in e.spans(text)])

        text = masked(text, find) if self.distinctive else text
        return _QUOTED.sub(mask_quoted, text) if quoting else text

    def hide_fields(self, root: Node) -> None:
        for node in root.walk():
            if node.children or node is root:
                self._recognise_fields(node)
            if node.role == "password":
                node.value, node.extent, node.children, node.selection = None, None, [], ""

    def _recognise_fields(self, holder: Node) -> None:
        """A field stays a password after "Show password", for which Firefox makes a new object."""
        has_password = any(node.role == "password" for node in holder.children)
        for node in (holder, *holder.children):
            place = (holder.key, node.name)
            is_successor = place in self._fields and (node.name or not has_password)
            if node.role == "entry" and (node.key in self._fields or is_successor):
                node.role = "password"
                node.states.update(["revealed", "filled"] if node.length else ["revealed"])
            if node.role == "password":
                self._fields |= {node.key, place}


class Masker:
    """Masks the text of one window, for whoever reads it."""

    def __init__(
        self, passwords: Passwords, watches: list[_Watch], passed: set[Password] | None
    ) -> None:
        """With `passed` it masks nothing, and notes there which passwords it has let through."""
        self._passed = passed
        self._distinctive = passwords.distinctive.values()
        self._watches = watches

    def text(self, text: str, place: Hashable = _TITLE, is_label: bool = False) -> str:
        if not (text and (self._distinctive or self._watches)):
            return text
        return masked(text, lambda text: self._spans(text, place, is_label))

    def blank(self, text: str, place: Hashable) -> str:
        """Every character keeps its offset."""
        return blanked(text, self._spans(text, place, is_label=False))

    def recognised(self, text: str) -> str:
        """Text from pixels is misread, wrapped and cut, so a likeness hides all of it."""
        is_like = any(password.resembles(text) for password in self._distinctive)
        return MASK if is_like else self.text(text, "pixels")

    def tree(self, root: Node) -> None:
        labels = [node.name for node in root.walk() if _is_label(node)] if self._watches else []
        for watch in self._watches:
            watch.note_labels(labels)
        for node in root.walk() if self._distinctive or self._watches else ():
            said = node.name, node.value
            if node.cells is not None:
                node.cells = {c: self.text(text, (node.key, c)) for c, text in node.cells.items()}
            else:
                node.name = self.text(node.name, node.key, _is_label(node))
            node.value = node.value and self.text(node.value, node.key)
            node.hint = self.text(node.hint, node.key, is_label=True)
            node.details = node.details and self.text(node.details, node.key)
            is_masked = said != (node.name, node.value)
            # These quote pieces of its text, and so could give a password away bit by bit.
            if is_masked and node.states & {"letter", "prose"}:
                node.selection = ""
            if is_masked and node.states & {"editable", "prose"}:
                node.details = None
            if is_masked and "prose" in node.states:
                for child in node.children:
                    child.note, child.name = "", MASK if child.role != "table" else child.name
            if node.value and node.extent and self._passed is None:
                node.value = masked(node.value, self._cut_short)

    def _spans(self, text: str, place: Hashable, is_label: bool) -> list[Span]:
        found = [(each, each.spans(text)) for each in self._distinctive if each.may_be_in(text)]
        found += [(each.password, each.spans(text, place, is_label)) for each in self._watches]
        if self._passed is None:
            return [span for _, spans in found for span in spans]
        self._passed.update(password for password, spans in found if spans)
        return []

    def _cut_short(self, text: str) -> list[Span]:
        return [span for password in self._distinctive for span in password.cut_at(text, len(text))]


def _is_label(node: Node) -> bool:
    """A control's name is the app's own wording, and its ID is made from it."""
    return node.role in _LABELLED or "label" in node.states


def _texts(node: Node) -> list[str]:
    return [node.name, node.value or "", node.hint, *(node.cells or {}).values()]
