"""All that one call works with."""

from dataclasses import dataclass, field

from deskhand.backend.protocols import Activity
from deskhand.backend.types import Window
from deskhand.desktop.conversation import Conversation, DesktopState
from deskhand.desktop.observer import Observer
from deskhand.desktop.policy.guard import Guard


@dataclass(frozen=True)
class Context:
    """Made for each call, so that no call runs under another's rules."""

    desktop: DesktopState
    conversation: Conversation
    guard: Guard
    apps: Activity
    observer: Observer = field(default_factory=Observer)

    def track(self, window: Window) -> None:
        """Makes it the conversation's target."""
        by_number = {each.number: each for each in self.guard.windows()}
        tracked = [window]
        while owner := by_number.pop(tracked[-1].owner or 0, None):
            tracked.append(owner)
        self.conversation.tracked = tracked

    def note_windows(self) -> tuple[list[Window], list[Window]]:
        """Those that opened and those that closed since this was last called."""
        conversation = self.conversation
        before, now = conversation.known_windows, {w.number: w for w in self.guard.windows()}
        conversation.known_windows = now
        conversation.seen = {n: lines for n, lines in conversation.seen.items() if n in now}
        opened = [window for number, window in now.items() if number not in before]
        return opened, [self.guard.shown(w) for number, w in before.items() if number not in now]
