"""A terminal's latest output, from which a new viewer can draw what the old one showed."""

import re

KEPT_CHARACTERS = 200_000
_MODES = re.compile(r"\x1b\[\?([0-9;]{1,40})([hl])")
_MOST_MODES = 64
_LONGEST_SEQUENCE = 4096


class Scrollback:
    def __init__(self) -> None:
        self._text = ""
        self._modes: dict[str, str] = {}
        """As the dropped output left them: the second screen, mouse reports and the like."""

    def add(self, text: str) -> None:
        self._text += text
        if len(self._text) > 2 * KEPT_CHARACTERS:
            cut = len(self._text) - KEPT_CHARACTERS
            # Never inside an escape sequence, whose rest would show as text.
            if boundary := re.search(r"\x1b(?!\\)|\n", self._text[cut : cut + _LONGEST_SEQUENCE]):
                cut += boundary.start()
            for numbers, state in _MODES.findall(self._text, 0, cut):
                for number in numbers.split(";"):
                    self._modes.pop(number, None)
                    self._modes[number] = state
            self._modes = dict(list(self._modes.items())[-_MOST_MODES:])
            self._text = self._text[cut:]

    def replay(self) -> str:
        return (
            "".join(f"\x1b[?{number}{state}" for number, state in self._modes.items()) + self._text
        )
