"""All that one call works with."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from deskhand.backend.protocols import Activity
from deskhand.backend.types import Window
from deskhand.desktop.conversation import Conversation, DesktopState, Focus
from deskhand.desktop.observer import Observer
from deskhand.desktop.policy.guard import Guard
from deskhand.desktop.sharing.holds import Waited, Waiting
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.ipc.secrets import SecretRequest

AskSecret = Callable[[SecretRequest], Awaitable[str]]
"""Gets a value from the caller, who refuses it for any other site or app."""


async def no_secrets(request: SecretRequest) -> str:
    raise ToolError(Code.DENIED, f"Nobody can be asked for the secret {request.name}.")


@dataclass(frozen=True)
class Context:
    """Made for each call, so that no call runs under another's rules."""

    desktop: DesktopState
    conversation: Conversation
    guard: Guard
    apps: Activity
    observer: Observer = field(default_factory=Observer)
    waiting: Waiting = field(default_factory=Waiting)
    ask_secret: AskSecret = no_secrets
    entered: frozenset[str] = frozenset()
    """The texts that this call puts in, which its reply need not repeat."""

    details: bool = False
    """Whether this call shows formatting and geometry."""

    def windows(self) -> list[Window]:
        """Front to back, without the browser windows in which others have their tabs."""
        return [window for window in self._noted_windows() if not self._has_others_tabs(window)]

    def own_windows(self) -> list[Window]:
        """Without any that another conversation's input brought up, which are no effect of ours."""
        return [window for window in self._noted_windows() if not self.is_others(window)]

    def is_others(self, window: Window) -> bool:
        occupant = self.conversation.occupant
        is_used = window.number in occupant.used
        return not is_used and self.desktop.owners.opener(window) not in (None, occupant)

    def turn_in(self, window: Window) -> AbstractAsyncContextManager[Waited | None]:
        """A dialog goes with the window that owns it. See `Holds.turn`."""
        main = self.main_of(window)
        name = f"window {main.stable_id}"
        return self.desktop.holds.turn(self.conversation.occupant, main.number, name, self.waiting)

    def main_of(self, window: Window) -> Window:
        return self._with_owners(window)[-1]

    def note_focus(self, snapshot: Snapshot) -> None:
        number, focused = snapshot.window.number, snapshot.focused
        inputs = self.desktop.owners.inputs[number]
        self.conversation.focus[number] = Focus(focused and focused.key, inputs)

    def track(self, window: Window) -> None:
        """Makes it the conversation's target."""
        self.conversation.tracked = self._with_owners(window)
        self.conversation.occupant.used.update(each.number for each in self.conversation.tracked)
        self.desktop.owners.users[self.conversation.tracked[-1].number].add(
            self.conversation.occupant
        )

    def heirs(self) -> list[Window]:
        """The target, then each window that takes its place if those before have closed."""
        chain, openers = list(self.conversation.tracked), dict(self.conversation.openers)
        while chain and (opener := openers.pop(chain[-1].number, None)):
            chain.append(opener)
        if chain and chain[-1].dialog:
            # It names no owner, or a hidden one. Only its app's one other window can be meant.
            mains = [e for e in self.own_windows() if e.is_akin(chain[-1]) and not e.dialog]
            chain += mains if len(mains) == 1 else []
        return chain

    def hidden_windows(self) -> list[Window]:
        """Those that this conversation has known, and that their apps have put away for now."""
        known = self.conversation.hidden_windows | self.conversation.known_windows
        listed = {each.number for each in self.guard.windows()}
        return [e for e in known.values() if e.number not in listed and self.apps.is_hidden(e)]

    def note_windows(self) -> tuple[list[Window], list[Window]]:
        """Those that came and those that went since this was last called."""
        conversation = self.conversation
        before, now = conversation.known_windows, {w.number: w for w in self._noted_windows()}
        conversation.hidden_windows = {each.number: each for each in self.hidden_windows()}
        conversation.known_windows = now
        conversation.seen = {n: lines for n, lines in conversation.seen.items() if n in now}
        conversation.focus = {n: focus for n, focus in conversation.focus.items() if n in now}
        for number in conversation.pages.keys() - now.keys():
            del conversation.pages[number]
            conversation.told_alerts.pop(number, None)
        conversation.openers = {n: w for n, w in conversation.openers.items() if w.number in now}
        conversation.occupant.used.intersection_update(now)
        opened = [window for number, window in now.items() if number not in before]
        return opened, [self.guard.shown(w) for number, w in before.items() if number not in now]

    def _has_others_tabs(self, window: Window) -> bool:
        is_free = self.desktop.owners.is_unclaimed(window)
        return window.app.is_agents_browser and not is_free and self.is_others(window)

    def _noted_windows(self) -> list[Window]:
        self.desktop.owners.note(windows := self.guard.windows())
        return windows

    def _with_owners(self, window: Window) -> list[Window]:
        chain = [window]
        by_number = {each.number: each for each in self.guard.windows()} if window.owner else {}
        while owner := by_number.pop(chain[-1].owner or 0, None):
            chain.append(owner)
        return chain
