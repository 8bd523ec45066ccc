"""Runs checks, and prints a line for each as it ends."""

from collections.abc import Callable


class Failure(Exception):
    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.fix = fix


class Skip(Exception):
    """The part is optional and not in use."""


class Report:
    def __init__(self) -> None:
        self.failed: list[str] = []
        self._passed: set[str] = set()

    def check(self, part: str, attempt: Callable[[], str], needs: tuple[str, ...] = ()) -> None:
        try:
            if unmet := [each for each in needs if each not in self._passed]:
                raise Skip(f"needs {' and '.join(unmet)}")
            _print("ok", part, attempt())
            self._passed.add(part)
        except Skip as reason:
            _print("skip", part, str(reason))
        except Failure as failure:
            _print("FAIL", part, f"{failure}\nFix: {failure.fix}")
            self.failed.append(part)


def _print(verdict: str, part: str, text: str) -> None:
    head = f"{verdict:5}{part:15}"
    print(head + text.replace("\n", "\n" + " " * len(head)), flush=True)
