"""Breaks things at seeded moments. It signals only descendants of this process."""

import os
import random
import time
from contextlib import suppress

import psutil
from e2e.stress.causes import KILLS

from deskhand.config.paths import DesktopPaths, chosen_home
from deskhand.linux.process import presence
from deskhand.linux.process.presence import ProcessRole

_GAP_SECONDS = (2, 18)
# Long enough for SQLite to use up the room that its journal already has.
_OUTAGE_SECONDS = {"full disk": (40, 90), "stall": (10, 40)}
_DECK = (*KILLS, *KILLS, "app", "app", "Gateway", "Gateway", "full disk", "stall")
_COMMANDS = {
    "app": "gtk3_ledger.py",
    "X server": "Xvnc",
    "session bus": "dbus-daemon --session",
    "accessibility bus": "accessibility.conf",
}


def process_of(desktop, role):
    pid = presence.holders(DesktopPaths(desktop).life_lock).get(role)
    return next((p for p in psutil.Process().children(recursive=True) if p.pid == pid), None)


class Faults:
    def __init__(self, seed, desktops, gateway, model, record):
        self._chance = random.Random(seed)
        self._desktops = desktops
        self._gateway = gateway
        self._model = model
        self._record = record
        self._filler = chosen_home() / "filler"
        self._full_until = 0

    def run(self, seconds):
        """So that a leak has time to show, the first desktop loses only its app, and the Gateway
        is killed only in the first half."""
        chance, deck, start, moment = self._chance, [], time.monotonic(), 0
        while (moment := moment + chance.uniform(*_GAP_SECONDS)) < seconds:
            if not deck:
                is_long_enough = seconds - moment > 400
                deck = [*_DECK, *(["unanswered request"] if is_long_enough else [])]
                chance.shuffle(deck)
            kind = deck.pop()
            outage = chance.uniform(*_OUTAGE_SECONDS.get(kind, (0, 0)))
            desktop = chance.choice(self._desktops[0 if kind == "app" else 1 :])
            self._pass_time(start + moment)
            if kind in KILLS:
                self._kill(kind, desktop)
            elif kind != "Gateway" or moment < seconds / 2:
                self._disturb(kind, time.monotonic() + outage)
        self._pass_time(start + seconds)
        self._model.stalled_until = 0
        self._filler.unlink(missing_ok=True)

    def _disturb(self, kind, until):
        self._record.fault(kind)
        if kind == "full disk":
            self._full_until = until
        elif kind == "stall":
            self._model.stalled_until = until
        elif kind == "unanswered request":
            self._model.to_ignore = 1
        else:
            self._restart_gateway()

    def _restart_gateway(self):
        self._gateway.kill()
        self._model.asked_at.clear()
        try:
            self._gateway.start()
        except AssertionError as failure:
            self._record.check(False, f"the Gateway did not start: {str(failure)[:3000]}")
            self._full_until = 0
            self._filler.unlink(missing_ok=True)
            self._gateway.start()

    def _kill(self, kind, desktop):
        with suppress(psutil.NoSuchProcess):
            victim = process_of(
                desktop, ProcessRole.KEEPER if kind == "keeper" else ProcessRole.DESKTOP
            )
            if victim and kind in _COMMANDS:
                parts = victim.children(recursive=True)
                victim = next((p for p in parts if _COMMANDS[kind] in " ".join(p.cmdline())), None)
            if victim:
                self._record.fault(kind, desktop)
                victim.kill()

    def _pass_time(self, until):
        while time.monotonic() < until:
            if time.monotonic() < self._full_until:
                # Again and again, since a desktop that ends gives some room back.
                with self._filler.open("ab", buffering=0) as filler, suppress(OSError):
                    while filler.write(bytes(2**20)):
                        pass
            else:
                self._filler.unlink(missing_ok=True)
            self.reap()
            time.sleep(0.2)

    def reap(self):
        """As process 1, we get each keeper and every orphan."""
        for child in psutil.Process().children():
            with suppress(psutil.NoSuchProcess, ChildProcessError):
                if child.pid != self._gateway.process.pid:
                    os.waitpid(child.pid, os.WNOHANG)
