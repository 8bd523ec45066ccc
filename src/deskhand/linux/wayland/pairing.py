"""Native windows, as the accessibility bus and the compositor each know them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from deskhand.linux.top_levels import TopLevel


class Pairing:
    """A window keeps the number that it was first listed with, whichever of the two knew it."""

    def __init__(self, numbers: Iterator[int], is_proxy: Callable[[int], bool]) -> None:
        """`numbers` is where the bus's come from. A proxy is on the bus for a sandboxed app."""
        self._numbers = numbers
        self._is_proxy = is_proxy
        self._from_stack: dict[int, int] = {}
        self._from_bus: dict[int, int] = {}

    def on_bus(self, number: int) -> int:
        return next((bus for bus, ours in self._from_bus.items() if ours == number), number)

    def in_stack(self, number: int) -> int | None:
        return next((its for its, ours in self._from_stack.items() if ours == number), None)

    def of_bus(self, number: int) -> int:
        return self._from_bus.get(number, number)

    def of_stack(self, number: int) -> int:
        return self._from_stack.get(number, number)

    def windows(self, on_bus: list[TopLevel], stacked: list[TopLevel] | None) -> list[TopLevel]:
        """`stacked` is None while the compositor does not answer."""
        if stacked is None:
            return [self._renumbered(each, self.of_bus) for each in on_bus]
        self._pair(on_bus, stacked)
        pids = {each.pid for each in stacked}
        # An app describes a window a moment before it shows.
        on_bus = [each for each in on_bus if each.pid in pids or self._is_proxy(each.pid)]
        found = {e.number: e for e in (self._renumbered(each, self.of_bus) for each in on_bus)}
        for each in (self._renumbered(each, self.of_stack) for each in stacked):
            described = found.get(each.number, each)
            found[each.number] = replace(
                described,
                app_names=tuple(dict.fromkeys((*each.app_names, *described.app_names))),
                owner=each.owner or described.owner,
                minimised=each.minimised,
                elsewhere=each.elsewhere,
            )
        return list(found.values())

    def _pair(self, on_bus: list[TopLevel], stacked: list[TopLevel]) -> None:
        self._from_bus = {e.number: n for e in on_bus if (n := self._from_bus.get(e.number))}
        self._from_stack = {
            each.number: self._from_stack.get(each.number) or next(self._numbers)
            for each in stacked
        }
        for pid in {each.pid for each in stacked}:
            # Both number their windows in the order of creation.
            theirs, ours = (
                sorted((each for each in some if each.pid == pid), key=lambda each: each.number)
                for some in (stacked, on_bus)
            )
            paired = {self.of_stack(e.number) for e in theirs} & {
                self.of_bus(e.number) for e in ours
            }
            theirs = [each for each in theirs if self.of_stack(each.number) not in paired]
            ours = [each for each in ours if self.of_bus(each.number) not in paired]
            for window in list(theirs):
                if twin := next((each for each in ours if each.title == window.title), None):
                    self._join(twin, window)
                    theirs.remove(window)
                    ours.remove(twin)
            if len(theirs) == len(ours) == 1:
                self._join(ours[0], theirs[0])

    def _join(self, on_bus: TopLevel, stacked: TopLevel) -> None:
        older = min(self.of_bus(on_bus.number), self.of_stack(stacked.number))
        self._from_bus[on_bus.number] = self._from_stack[stacked.number] = older

    @staticmethod
    def _renumbered(window: TopLevel, number_of: Callable[[int], int]) -> TopLevel:
        owner = window.owner and number_of(window.owner)
        return replace(window, number=number_of(window.number), owner=owner)
