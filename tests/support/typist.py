"""A person who types and moves the pointer without a pause."""

import itertools
import random
import threading

from support.person import CONTROL, SHIFT

KEYCODES = dict(zip("qwertyuiop", range(24, 34), strict=True))


class Typist(threading.Thread):
    """Types until stopped, a third of the time with Shift held and a third with Ctrl."""

    def __init__(self, person, at_least):
        super().__init__()
        self.person, self.at_least = person, at_least
        self.typed = []
        self.may_stop = threading.Event()

    def run(self):
        chance = random.Random(3)
        for modifier in itertools.cycle((None, SHIFT, CONTROL)):
            if self.may_stop.is_set() and len(self.typed) >= self.at_least:
                return
            if modifier:
                self.person.key(modifier, True)
            for letter in chance.choices(list(KEYCODES), k=60):
                self.person.tap(KEYCODES[letter])
                self.typed.append(
                    {None: letter, SHIFT: letter.upper(), CONTROL: f"^{letter}"}[modifier]
                )
                self.person.move(chance.randrange(1440), chance.randrange(900))
                self.may_stop.wait(0.004)  # The pace of the typing, not a wait for anything.
            if modifier:
                self.person.key(modifier, False)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.may_stop.set()
        self.join()
