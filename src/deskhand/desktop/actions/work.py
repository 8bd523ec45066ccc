"""A window being worked on: the latest look at it, and how to learn what an input did."""

import asyncio
import math
import time
from collections.abc import Callable

from deskhand.backend.looks import Noise
from deskhand.backend.protocols import Controls
from deskhand.backend.types import Window
from deskhand.desktop.action import Place
from deskhand.desktop.actions.hands import SharedHands
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Focus
from deskhand.desktop.policy.guard import GuardedTree
from deskhand.desktop.read.look import POLL_SECONDS, look_again
from deskhand.desktop.response import Part
from deskhand.desktop.sheets import block_named
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.tree.cells import Block
from deskhand.tree.diff import diff, ticking
from deskhand.tree.node import CONTROLS, Node

_MOST_WAITS_FOR_TOOLBARS = 10
_STATUS_HEIGHT = 30


class Work:
    def __init__(self, context: Context, snapshot: Snapshot, hands: SharedHands) -> None:
        self.context = context
        self.conversation = context.conversation
        self.apps = context.apps
        self.hands = hands
        self.snapshot = snapshot
        self._baseline = snapshot
        self.is_open = True
        self.is_busy = False
        """The app was still at work when it was last looked at."""

        self.acted_at = math.inf
        """When the latest step began to send its input."""

        self.was_needless = False
        """The latest step found its work done, and said so."""

        self.refuses_twins = False
        self.typed_in: Node | None = None
        """The field as it was before a text that has yet to be read back."""

        self.remarks: list[str] = []
        self.readout: list[Part] = []
        """What the steps learned that the tree does not tell."""

        _, last_seen = context.conversation.seen.get(snapshot.window.number, ("", []))
        self._ticking = ticking(last_seen, snapshot.lines)
        self._windows_at_start = {each.number for each in context.guard.windows()}
        self._own_at_start = {each.number for each in context.own_windows()}
        number = snapshot.window.number
        left = context.conversation.focus.get(number)
        self._lost_focus = (
            left if left and left.inputs != context.desktop.owners.inputs[number] else None
        )
        self._focused_at_start = snapshot.focused

    @property
    def baseline(self) -> Snapshot:
        """The window just before the input, once it had been scrolled or otherwise prepared."""
        return self._baseline

    @baseline.setter
    def baseline(self, snapshot: Snapshot) -> None:
        if snapshot is self.snapshot and snapshot is not self._baseline:
            self.start_watching()
        self._baseline = snapshot

    def start_watching(self) -> None:
        """Changes count from now, in the tree and in the pixels."""
        self._baseline = self.snapshot
        self.apps.keep_looks(self.window)

    @property
    def lost_focus(self) -> Focus | None:
        """Where we left it, if it is still where another conversation's input has since put it."""
        before, now = self._focused_at_start, self.snapshot.focused
        return None if before and now and before.key != now.key else self._lost_focus

    def take_focus(self) -> None:
        """Wherever it is from now on, we put it there."""
        self._lost_focus = None

    @property
    def window(self) -> Window:
        return self.snapshot.window

    @property
    def tree(self) -> GuardedTree:
        return self.snapshot.required_tree

    @property
    def controls(self) -> Controls:
        return self.tree.controls

    @property
    def latest(self) -> Snapshot | None:
        """None once the window has closed."""
        return self.snapshot if self.is_open else None

    def block_named(self, place: Place | None) -> Block | None:
        return block_named(self.context, self.snapshot, place)

    def start_editing(self, node: Node) -> None:
        """Until the next step, new text in this field's row does not make it another row."""
        siblings = node.parent.children if node.parent else []
        index = siblings.index(node) if siblings else 0
        holders = (
            *node.ancestors(),
            *siblings[index : index + (1 if "prose" in node.states else 5)],
        )
        self.conversation.ids.being_edited = {each.key for each in holders}

    def new_windows(self) -> list[Window]:
        windows = self.context.own_windows()
        return [each for each in windows if each.number not in self._windows_at_start]

    async def refresh(self) -> Snapshot | None:
        """Lets the app settle, then looks again."""
        self.is_busy = not await self.apps.settle(self.window)
        await self._look()
        return self.latest

    async def let_toolbars_follow(self) -> None:
        """LibreOffice updates them on a timer, and until then is as quiet as if it had."""
        for _ in range(_MOST_WAITS_FOR_TOOLBARS):
            tree = self.snapshot.tree if self.is_open else None
            if not tree or (lag := tree.controls.lags_until - time.monotonic()) <= 0:
                return
            await asyncio.sleep(lag)
            await self.refresh()

    async def give_way(self) -> None:
        """To a call on another window, unless that would close a menu here."""
        tree = self.snapshot.tree
        if self.hands.is_due() and not (tree and tree.controls.is_behind_menu(self.snapshot.root)):
            await self.hands.give_way()
            await self.refresh()

    async def glance_until(self, condition: Callable[[], object]) -> bool:
        """For a step on the way, which is over as soon as it shows: the app need not settle."""
        await self.apps.check_responding(self.window)
        await self._look()
        return bool(condition()) or await self.refresh_until(condition)

    async def _look(self) -> None:
        try:
            with self.apps.failures_explained():
                self.snapshot = await look_again(self.context, self.window)
        except ToolError as error:
            if error.code is not Code.WINDOW_NOT_FOUND:
                raise
            self.is_open = False

    async def refresh_until(
        self, condition: Callable[[], object], seconds: float = 0, at_most: float = math.inf
    ) -> bool:
        """For as long as this app may take to react, unless the window closes first."""
        await self.refresh()
        deadline = time.monotonic() + min(max(seconds, self.apps.patience(self.window)), at_most)
        while not condition():
            remaining = deadline - time.monotonic()
            if remaining <= 0 or not self.is_open:
                return False
            since = self.apps.activity(self.window)
            await self.apps.wait_for_activity(self.window, since, min(remaining, POLL_SECONDS))
            await self.refresh()
        return True

    async def look_until(self, test: Callable[[Node], bool], seconds: float) -> bool:
        """As `refresh_until`, until any element passes the test."""
        return await self.refresh_until(
            lambda: any(test(line.node) for line in self.snapshot.lines), seconds
        )

    async def looks_different(self, acted_on: Node | None) -> bool:
        """Than at the baseline, other than by hovering, the focus, a caret or a clock."""
        before, now = self.baseline, self.snapshot
        if before.window.active != self.window.active:
            return False  # Themes redraw all of it for that.
        nodes = [line.node for line in now.lines]
        focused = [each for each in (before.focused, now.focused) if each]
        has_moved = len({each.key for each in focused}) != 1 or len(focused) == 1
        ignored = [each for each in nodes if each.key in self._ticking or each.role == "link"]
        ignored += [
            each
            for each in focused
            if ("editable" in each.states and (each.role != "document" or each.selection))
            or (has_moved and each.role in CONTROLS and each.key != (acted_on and acted_on.key))
        ]
        areas = [each.bounds for each in ignored if each.bounds]
        if (page := self.conversation.pages.get(self.window.number)) and page.is_in_browser:
            whole = self.window.bounds  # At its foot shows where the link under the pointer leads.
            areas.append(whole._replace(y=whole.bottom - _STATUS_HEIGHT, height=_STATUS_HEIGHT))
        noise = Noise(areas, [each.bounds for each in nodes if each.bounds and each.actionable])
        return await self.apps.looks_different(self.window, noise)

    def has_changed(self, *, counting_focus: bool) -> bool:
        before = self.baseline
        steady = (
            [line for line in snapshot.lines if line.node.key not in self._ticking]
            for snapshot in (before, self.snapshot)
        )
        difference = diff(*steady)
        return (
            (bool(difference) and (counting_focus or not difference.is_only_focus))
            or not self.is_open
            or before.window.title != self.window.title
            or bool(self.new_windows())
            or not self._own_at_start <= {each.number for each in self.context.guard.windows()}
        )
