"""What happened in a run, and what should not have."""

import time
from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    kind: str
    desktop: str | None
    at: float


class Record:
    def __init__(self):
        self.faults = []
        self.violations = []
        self.counts = Counter()
        self.causes = Counter()
        self._start = time.monotonic()

    def say(self, text):
        print(f"{time.monotonic() - self._start:7.1f} {text}\n", end="", flush=True)

    def fault(self, kind, desktop=None):
        self.faults.append(Fault(kind, desktop, time.monotonic()))
        self.say(f"fault: {kind} {desktop or ''}")

    def check(self, holds, violation):
        if not holds:
            self.violations.append(violation)
            self.say(f"VIOLATION: {violation}")
