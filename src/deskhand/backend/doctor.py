"""`deskhand doctor`'s checks, and a platform's part in them.

A check returns what it saw, or raises CheckFailed or CheckSkipped.
"""

from collections.abc import Callable
from typing import Literal, Protocol

from deskhand.config.settings import Settings
from deskhand.reply import Reply

Fault = Literal[
    "start", "confinement", "no calculator", "read", "keys", "capture", "no browser", "browser"
]
"""What can go wrong in the trial of a private desktop."""


class CheckFailed(Exception):
    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.fix = fix


class CheckSkipped(Exception):
    """The part is optional and not in use."""


class Checklist:
    """Runs checks, and prints a line for each as it ends."""

    def __init__(self) -> None:
        self.failed: list[str] = []
        self._passed: set[str] = set()

    def check(self, part: str, attempt: Callable[[], str], needs: tuple[str, ...] = ()) -> None:
        try:
            if unmet := [each for each in needs if each not in self._passed]:
                raise CheckSkipped(f"needs {' and '.join(unmet)}")
            _print("ok", part, attempt())
            self._passed.add(part)
        except CheckSkipped as reason:
            _print("skip", part, str(reason))
        except CheckFailed as failure:
            _print("FAIL", part, f"{failure}\nFix: {failure.fix}")
            self.failed.append(part)


class CallTool(Protocol):
    def __call__(self, tool: str, **arguments: object) -> Reply:
        """Raises ToolError."""


class Doctor(Protocol):
    calculator: str
    """The bundle ID of the app in which reading, input and capture are tried."""

    def programs(self, for_host: bool) -> str:
        """The check that what a desktop needs from the system is installed."""

    def libreoffice(self) -> str:
        """The check that its own model can be reached, if it is installed."""

    def fix(self, fault: Fault) -> str: ...

    def try_host(
        self, checklist: Checklist, call: CallTool, settings: Callable[[], Settings]
    ) -> None:
        """Checks the person's own desktop, which `call` reaches. Their apps are only read."""


def _print(verdict: str, part: str, text: str) -> None:
    head = f"{verdict:5}{part:15}"
    print(head + text.replace("\n", "\n" + " " * len(head)), flush=True)
