"""Finding a password in a text, in any case and encoding, and taking it out. Pure functions.

A distinctive password is masked wherever it stands. An ordinary word or number also stands where
it is no password. Masking it there would spoil the text and tell what the password is.
"""

import html.entities
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import groupby
from urllib.parse import quote_plus

from deskhand.text import escape, fold

MASK = "[password]"
SHORTEST = 4
"""Anything shorter is masked only where a label calls it a password."""

Span = tuple[int, int]

_MASK = re.escape(MASK)
# Generated app passwords are 16 letters, and hardly a word is.
_WORDS = re.compile(r"[^\W\d_]{1,14}[.!?]?|(?=.{,12}\Z)[^\W\d_]+([ '-][^\W\d_]+)+[.!?]?")
_NUMBER = re.compile(r"[-+]?\d([.,:/ -]?\d){,7}")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}|\\|&#?\w+;")
_BACKSLASH = r"(?:\\|%5c)"
_LONGEST_SPELLED = 200
PASSWORD_WORDS = (
    "pass(?:word|phrase|wort)|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|heslo|jelszó"
    "|lösenord|passord|adgangskode|salasana|parola|şifre|пароль|パスワード|パスフレーズ|暗証番号"
    "|密码|密碼|口令|비밀번호|암호"
)
_LABEL = (
    rf"(?<![a-z])(?:(?:{PASSWORD_WORDS}|pass(?:code|wd)?|pwd?|pin|secret|code|key|typed|entered)"
    r"(?: is| was)?[\s:\uff1a=\"'“‘„«「`(]{1,5})"
)
_CUE = (
    r"\b(?:pass(?:word|code|phrase)|pin|code|(?:log|sign)\w*[ -]?(?:in|on)|unlock\w*|typ(?:e|ed)"
    r"|enter\w*|use|used|using|try|tried|with|again|answered|it is|it's)\b[^.!?\n]{,40}?"
)
_NOT_AS_A_NAME = "".join(
    rf"(?<!\b{word} )" for word in ("the", "my", "your", "a", "as", "user", "username", "for", "of")
)
_LOOKALIKES = str.maketrans("01i|!58", "ollllsb", " ")
_TELLING_RUN = 5


class Password:
    def __init__(self, text: str) -> None:
        self.text = text
        self._core = core = text.strip()
        is_natural = core in (core.lower(), core.upper(), core.title(), core.capitalize())
        self.is_ordinary = bool(
            len(core) < SHORTEST
            or (len(core) < 6 and core.isalnum())
            or _NUMBER.fullmatch(core)
            or (is_natural and _WORDS.fullmatch(core))
        )
        self._needle = max(re.findall(r"[!-\[\]-~]+", core.lower()), key=len, default="")

    def may_be_in(self, text: str) -> bool:
        """Much quicker than the search itself."""
        return bool(self._core and (self._needle in text.casefold() or _ESCAPE.search(text)))

    def spans(self, text: str) -> list[Span]:
        """An ordinary one never within a longer word or number."""
        return [each.span() for each in self._anywhere.finditer(text) if self._core]

    def labelled(self, text: str) -> list[Span]:
        """As in `PIN: 2024`. With those that are masked already."""
        return [each.span(1) for each in self._labelled.finditer(text)]

    def parameters(self, text: str) -> dict[Span, str]:
        """Where it is all of a value in an address, with that parameter's name."""
        return {each.span(2): each[1] for each in self._parameter.finditer(text)}

    def spoken_of(self, text: str) -> list[Span]:
        """As in "sign in with 2024". With those that are masked already."""
        cued = (each.span(1) for pattern in self._cued for each in pattern.finditer(text))
        return [*self.labelled(text), *cued]

    def cut_at(self, text: str, end: int) -> list[Span]:
        """Its first characters, where a text was cut short within it."""
        for form in () if self.is_ordinary else (self._core, escape(self._core)):
            for length in range(min(len(form), end, _LONGEST_SPELLED), SHORTEST - 1, -1):
                if text[end - length : end].lower() == form[:length].lower():
                    return [(end - length, end)]
        return []

    def overlaps(self, text: str) -> bool:
        """Whether the text could be cut from one that holds it, with a part of it."""
        text, core = text.casefold(), self._core.casefold()
        lengths = range(2, len(core))
        at_edge = (text.startswith(core[-n:]) or text.endswith(core[:n]) for n in lengths)
        return text in core or (not self.is_ordinary and any(at_edge))

    def resembles(self, recognised: str) -> bool:
        """Text from pixels is misread, wrapped and cut."""
        seen = _shape(recognised)
        return any(_resembles(seen, _shape(e)) for e in {self._core, quote_plus(self._core)})

    @cached_property
    def _source(self) -> str:
        core = self._core
        runs = groupby(core[:_LONGEST_SPELLED])
        source = "".join(_run(character, len(list(run))) for character, run in runs)
        if rest := core[_LONGEST_SPELLED:]:
            source += f"(?:{re.escape(rest)}|\\S*)"
        if not self.is_ordinary:
            return source
        start = r"(?:(?<!\w)|(?<=%3D))" + r"(?<!\d[-.,:/])" * core[:1].isdigit()
        return start + source + r"(?!\w)" + r"(?![-.,:/]\d)" * core[-1:].isdigit()

    @cached_property
    def _anywhere(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    @cached_property
    def _labelled(self) -> re.Pattern[str]:
        return re.compile(f"{_LABEL}({_MASK}|{self._source})", re.IGNORECASE)

    @cached_property
    def _parameter(self) -> re.Pattern[str]:
        return re.compile(rf"[?&;#]([^\s=&?;#]*)=({self._source})(?![^\s&#;\"'])", re.IGNORECASE)

    @cached_property
    def _cued(self) -> list[re.Pattern[str]]:
        itself = f"{_NOT_AS_A_NAME}({_MASK}|{self._source})"
        sources = _CUE + itself, itself + r"\W? (?:is|as) (?:my|the|our) (?:pass|pin|code)"
        return [re.compile(each, re.IGNORECASE) for each in sources]


def _run(character: str, count: int) -> str:
    """Pages collapse spaces, and each round of escaping doubles a backslash."""
    if character == " ":
        return f"{_spellings(character)}{{1,{count}}}"
    if character == "\\":
        return f"{_spellings(character)}{{{count},{4 * count}}}"
    return _spellings(character) * count


@cache
def _spellings(character: str) -> str:
    """In lower case and each once, or a failing search would try every combination of twins."""
    literals = {character, character.upper(), unicodedata.normalize("NFD", character)}
    forms = {re.escape(each.lower()) for each in literals}
    if len(character.lower()) > 1:  # İ does not match its own lower case.
        forms.add(character)
    for each in (e for e in {character, character.lower(), character.upper()} if len(e) == 1):
        code, units = ord(each), each.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        # A page that names no encoding sends its forms in Windows-1252, and the rest as &#N;.
        for encoded in (each.encode(errors="surrogatepass"), each.encode("cp1252", "ignore")):
            forms.add("".join(f"%(?:25)*{byte:02x}" for byte in encoded))
        forms.add("".join(f"(?:{_BACKSLASH}{{1,2}}|%)u{unit}" for unit in units))
        forms |= {rf"\\x{code:02x}", f"&#0*{code};", f"&#x0*{code:x};", f"%26%23{code}%3b"}
        forms |= {f"&(?:amp;)?{name}" for name in _entities().get(each, ())}
    if character in "\"'/":
        forms.add(f"{_BACKSLASH}{{1,3}}(?:{character}|%{ord(character):02x})")
    if character == " ":
        forms |= {r"\+", "%2b", "\xa0", "\n"}
    return f"(?:{'|'.join(sorted(filter(None, forms), key=lambda form: (-len(form), form)))})"


@cache
def _entities() -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for name, character in html.entities.html5.items():
        if name.endswith(";"):
            names.setdefault(character, set()).add(name.lower())
    return names


def masked(text: str, find: Callable[[str], Iterable[Span]]) -> str:
    """Masking the result again changes nothing."""
    while spans := _outside_masks(text, find(text)):
        parts, position = [], 0
        for start, end in sorted(spans):
            if start >= position:
                parts += [text[position:start], MASK]
            position = max(position, end)
        text = "".join((*parts, text[position:]))
    return text


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Every character keeps its offset."""
    for start, end in _outside_masks(text, spans):
        text = text[:start] + "•" * (end - start) + text[end:]
    return text


def _outside_masks(text: str, spans: Iterable[Span]) -> list[Span]:
    if not (spans := list(spans)) or MASK not in text:
        return spans
    masks = [each.span() for each in re.finditer(_MASK, text)]
    inside = {position for start, end in masks for position in range(start + 1, end)}
    return [span for span in spans if inside.isdisjoint(span) and text[slice(*span)] != MASK]


def distinctive_spans(text: str, passwords: Iterable[Password]) -> list[Span]:
    candidates = (each for each in passwords if not each.is_ordinary and each.may_be_in(text))
    return [span for password in candidates for span in password.spans(text)]


def mask_written(text: str, passwords: Sequence[Password]) -> str:
    """An ordinary one is masked only where an address calls it a password."""

    def find(text: str) -> list[Span]:
        ordinary = (each for each in passwords if each.is_ordinary and each.may_be_in(text))
        spans = (s for e in ordinary for s in e.labelled(text) if s in e.parameters(text))
        return [*distinctive_spans(text, passwords), *spans]

    return masked(text, find)


def mask_said(text: str, passwords: Sequence[Password], gave_them: bool = False) -> str:
    """For the words of a person or a model, in the conversation that the passwords belong to."""

    def find(text: str) -> list[Span]:
        spans = distinctive_spans(text, passwords)
        for password in (each for each in passwords if each.is_ordinary and each.may_be_in(text)):
            if len(password.text.strip()) < SHORTEST:
                spans += password.labelled(text)
            elif found := password.spoken_of(text):
                spans += found
            elif gave_them or not _has_other_words(text, password):
                spans += password.spans(text)
        return spans

    return masked(text, find)


def _has_other_words(text: str, password: Password) -> bool:
    return any(map(str.isalnum, blanked(text, password.spans(text))))


def _shape(text: str) -> str:
    return fold(text).translate(_LOOKALIKES)


def _resembles(seen: str, password: str) -> bool:
    if len(seen) >= 3 and seen in password:
        return True
    if any(run in seen for run in _runs(password, _TELLING_RUN)):
        return True
    stretches = _runs(seen, len(password))
    return any(SequenceMatcher(None, each, password).ratio() >= 0.75 for each in stretches)


def _runs(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(max(len(text) - length, 0) + 1)]
