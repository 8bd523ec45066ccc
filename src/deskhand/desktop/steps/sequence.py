"""Running a call's steps from window to window, and telling truly what came of them."""

from collections.abc import Hashable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from deskhand.backend.types import Window
from deskhand.desktop.action import Action
from deskhand.desktop.actions.locate import check_current, locate
from deskhand.desktop.actions.perform import act, free_for_input, holding, ready_for_input
from deskhand.desktop.actions.work import Work
from deskhand.desktop.context import Context
from deskhand.desktop.read.changes import account, let_app_go_on, note_opener
from deskhand.desktop.read.news import has_news
from deskhand.desktop.read.tables import id_for
from deskhand.desktop.response import Part, Read, Response, Unfinished
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps import find
from deskhand.desktop.steps.checks import left_alone, verify
from deskhand.desktop.steps.course import Course, NotYet, Trail, dialogs_in, page_of
from deskhand.desktop.steps.edits import Edits
from deskhand.desktop.steps.effect import Effect
from deskhand.desktop.steps.model import ToolStep
from deskhand.desktop.steps.observer import StepObserver
from deskhand.desktop.target import target
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.text import brief
from deskhand.tree.cells import parse_block
from deskhand.tree.node import FIELDS, Node
from deskhand.tree.render import mention
from deskhand.tree.selectors import Description, Spot, likeness

_TARGET_SECONDS = 3
_EXPECT_SECONDS = 10
_LONGEST_MESSAGE = 120
_STEPS_TOLD = 6
_ABSENT = (Code.ELEMENT_NOT_FOUND, Code.WINDOW_NOT_FOUND)


class SentButUnseen(ToolError):
    """All the input was sent, and then the window could not be read."""


async def perform(
    context: Context, window_id: str | None, steps: list[ToolStep], numbered: bool = False
) -> Response:
    actions = [step.action for step in steps]
    entered = frozenset(each.text for each in actions if each.action in ("fill", "type"))
    context = replace(context, entered=entered)
    ids = context.conversation.ids
    first_id = next((each for _, each in _first_ids(steps)), None)
    window = target(context, window_id, first_id)
    async with AsyncExitStack() as turns, AsyncExitStack() as hands:
        turns.callback(ids.pinned.clear)
        remarks = await turns.enter_async_context(holding(context, window))
        window = free_for_input(context, window, first_id)
        work = await hands.enter_async_context(ready_for_input(context, window, remarks))
        await _check_ids(work, steps if numbered else [])
        try:
            return await _Sequence(work, turns, hands, steps, numbered).run()
        finally:
            ids.being_edited = set()


def _first_ids(steps: list[ToolStep]) -> list[tuple[int, str]]:
    """With their steps' numbers, up to where the steps may have left the first window."""
    found: list[tuple[int, str]] = []
    for number, step in enumerate(steps, 1):
        if step.element:
            break
        found += [(number, each) for each in step.element_ids]
        if step.expect:
            break
    return found


async def _check_ids(work: Work, steps: list[ToolStep]) -> None:
    """One of a window under this dialog, or a cell that comes later, is checked in its turn."""
    context = work.context
    below = {each.number for each in context.heirs()} - {work.window.number}
    first = _first_ids(steps)
    for number, step in enumerate(steps, 1):
        for element_id in step.element_ids:
            binding = context.conversation.ids.get(element_id)
            is_later = binding.window in below if binding else bool(parse_block(element_id))
            if is_later and ((number, element_id) not in first or (below and number > 1)):
                continue
            try:
                await check_current(work, await id_for(context, work.snapshot, element_id))
            except ToolError as error:
                raise ToolError(
                    error.code, f"Step {number}: {error.sentences} No step ran."
                ) from None


class _Sequence:
    def __init__(
        self,
        work: Work,
        turns: AsyncExitStack,
        hands: AsyncExitStack,
        steps: list[ToolStep],
        numbered: bool,
    ) -> None:
        self._work = work
        self._context = context = work.context
        observer = context.observer
        self._observer = observer if isinstance(observer, StepObserver) else StepObserver()
        self._turns, self._hands = turns, hands
        self._steps, self._numbered = steps, numbered
        self._first = work.window
        self._held = {context.main_of(work.window).number}
        self._has_hands = True
        self._course = Course(context, Trail(context.heirs()[::-1]), {}, 0, is_lenient=True)
        self._course.note_start(None)
        self._at_start = set(self._course.trail.titles_before)
        self._edits = Edits()
        self._ran = 0
        self._last: ToolStep | None = None
        """The latest that sent input."""

        self._summary = ""
        self._summaries: list[str] = []
        self._skipped: list[int] = []
        self._unseen: list[int] = []
        self._in_pixels: list[int] = []
        self._passed: dict[Hashable, str] = {}
        """The windows and dialogs that came up and were worked, by their numbers or keys."""

    async def run(self) -> Response:
        effect, was_seen = None, True
        for number, step in enumerate(self._steps, 1):
            try:
                with self._context.apps.failures_explained():
                    effect, was_seen = None, True
                    if action := await self._aim(step, number):
                        effect, was_seen = await self._do(step, action, number)
                    self._ran = number
                    self._summaries.append(self._summary)
                    self._unseen += [] if was_seen else [number]
                    self._in_pixels += [number] if effect and effect.is_in_pixels else []
            except SentButUnseen:
                raise
            except ToolError as error:
                raise await self._explained(error) from None
        return await self._reply(effect, was_seen)

    async def _aim(self, step: ToolStep, number: int) -> Action | None:
        """Makes ready for the step in the window that it is for. None if it is not to be done."""
        action, course = step.action, self._course
        self._work.hands.has_sent = False
        if not step.element and self._last:
            is_named = isinstance(action.place, str) or action.action in ("select", "select_text")
            self._refuse_surprise(self._last, is_named)
            await self._go_to(await course.until(self._present_window))
        if self._last and self._has_hands and self._work.is_open and not course.newcomer():
            await self._work.give_way()
        if step.element:
            if not (found := await self._find(step, step.element, action.action, number)):
                await self._observer.passed_over(self._work.snapshot, step, None)
                return None
            action = replace(action, place=found)
        if step.destination:
            end = await self._find(replace(step, optional=False), step.destination, "drop", number)
            action = replace(action, destination=end)
        work = self._work
        place, destination = [
            await id_for(self._context, work.snapshot, each) if isinstance(each, str) else each
            for each in (action.place, action.destination)
        ]
        if isinstance(place, str) and any(each.is_on_own_element for each in step.expect):
            node = await locate(work, place, enabled=False)
            if "untold" in node.states and any("checked" in each.word for each in step.expect):
                raise ToolError(
                    Code.NOT_ACTIONABLE,
                    f"The {mention(node)} does not tell whether it is ticked, so nothing was sent.",
                    "Take a screenshot, and leave expect out.",
                )
            if summary := left_alone(step, action.action, node):
                self._summary = summary
                work.remarks += [f"Step {number}: {summary}."] if self._numbered else []
                await self._observer.passed_over(work.snapshot, step, place)
                return None
        return replace(action, place=place, destination=destination)

    def _refuse_surprise(self, last: ToolStep, is_named: bool) -> None:
        """Keys and coordinates land in whatever is there. An ID or a menu path must be found."""
        work, course = self._work, self._course
        before = course.trail.snapshot_before
        assert before
        code = Code.NOT_DELIVERED
        if course.newcomer() or (work.is_open and course.new_dialogs(work.snapshot)):
            did = "opened a dialog or a window"
        elif is_named or last.expect:
            return
        elif not work.is_open:
            did, code = "closed the window", Code.WINDOW_NOT_FOUND
        elif dialogs_in(before) - dialogs_in(work.snapshot):
            did = "closed a dialog"
        elif page_of(before) != page_of(work.snapshot):
            did = "loaded another page"
        else:
            return
        raise ToolError(code, f"The step before it {did}, which no expect or target foresaw.")

    async def _present_window(self) -> Window:
        return self._course.window()

    async def _find(self, step: ToolStep, wanted: Description, verb: str, number: int) -> str:
        """Empty if the step is optional and its element absent."""
        course, work = self._course, self._work

        async def attempt(snapshot: Snapshot | None = None) -> tuple[Snapshot, find.Found]:
            snapshot = snapshot or await course.snapshot(ahead=True)
            return snapshot, await find.the_place(course, snapshot, wanted, verb)

        result = None
        if self._has_hands and work.is_open and not course.newcomer():
            with suppress(NotYet):
                result = await attempt(work.snapshot)
        if not result:
            await self._put_down()
            course.timeout = work.apps.patience(work.window) if step.optional else _TARGET_SECONDS
            try:
                result = await course.until(attempt)
            except ToolError as error:
                if not step.optional or error.code not in _ABSENT:
                    raise
                self._skipped.append(number)
                self._summary = f"Skipped: there is no {find.spelled(course, wanted.in_full())}"
                if work.is_open:
                    await work.refresh()
                return ""
        snapshot, (place, spot) = result
        course.trail.dialogs |= course.new_dialogs(snapshot)
        await self._go_to(snapshot.window)
        if spot and not self._work.snapshot.with_id(place) and not spot.element_id:
            await self._work.refresh()  # A plain text has only now been given its ID.
        if spot and (remark := _remark_on(wanted, spot, self._numbered)):
            self._work.remarks.append(
                f"Step {number} took {remark}." if self._numbered else f"It took {remark}."
            )
        return place

    async def _put_down(self) -> None:
        """For a wait, in which calls on other windows may go on."""
        self._has_hands = False
        await self._work.hands.put_down()

    async def _go_to(self, window: Window) -> None:
        context, left = self._context, self._work
        if self._has_hands and window.number == left.window.number:
            return
        await self._hands.aclose()
        self._note_arrival(window)
        if (main := context.main_of(window).number) not in self._held:
            self._held.add(main)
            left.remarks += await self._turns.enter_async_context(holding(context, window))
        context.track(window)
        entering = ready_for_input(context, window, left.remarks)
        self._work, self._has_hands = await self._hands.enter_async_context(entering), True
        self._work.readout = left.readout

    def _note_arrival(self, window: Window) -> None:
        context, course = self._context, self._course
        if window.number not in self._at_start | context.conversation.openers.keys():
            earlier = (context.guard.window(e.number) for e in reversed(course.trail.visited))
            heir = next((each for each in earlier if each and each.number != window.number), None)
            note_opener(context, window, self._work.window, heir)
        course.enter(window)

    async def _do(self, step: ToolStep, action: Action, number: int) -> tuple[Effect, bool]:
        work, course = self._work, self._course
        following = self._steps[number].action if number < len(self._steps) else None
        self._note_passage(action)
        self._edits.note(work.snapshot)
        course.note_start(work.snapshot)
        course.trail.acted_on = next(iter(action.element_ids), "")
        effect = Effect(work, action)
        self._summary = await act(work, action)
        pinned = self._context.conversation.ids.pinned
        is_unread = bool(pinned) and action.action == "export"
        pinned.clear()
        if is_unread:
            await work.refresh()  # Or the reply would give an ID that has just ended.
        if self._numbered and action.action == "export":
            work.remarks.append(f"Step {number}: {self._summary}.")
        self._last, self._ran, work.hands.has_sent = step, number, False
        if not following:
            # The input is all sent, so calls on other windows need not wait while this app settles.
            await self._put_down()
        try:
            with work.apps.failures_explained():
                was_seen = await effect.seen(following)
                if not work.is_open and (following or step.expect):
                    await self._put_down()
                    await let_app_go_on(self._context, work.window)
        except ToolError as error:
            raise error if following else self._unseen_after(error) from None
        self._edits.note(work.baseline)  # Where the step went to find its element.
        self._edits.note(work.snapshot)
        if step.expect:
            await self._verify(step, number)
            was_seen = was_seen or work.has_changed(counting_focus=False)
        if told := effect.requests_told():
            work.remarks.append(f"Step {number}: {told}" if self._numbered else told)
            was_seen = True
        await self._observer.checked(step, next(reversed(course.trail.visited), None))
        return effect, was_seen

    async def _verify(self, step: ToolStep, number: int) -> None:
        work, course = self._work, self._course
        await self._put_down()
        course.timeout = _EXPECT_SECONDS
        try:
            await verify(course, step)
        except ToolError as error:
            self._ran, work.hands.has_sent = number - 1, True
            if not isinstance(error, AppNotAllowed):
                error.cause = f"{self._summary}, but: {error.cause}"
            raise
        if course.trail.visited:
            self._note_arrival(course.trail.visited[-1])
        if work.is_open:
            await work.refresh()

    def _note_passage(self, action: Action) -> None:
        snapshot = self._work.snapshot
        if snapshot.window.number not in self._at_start:
            told = _passage(snapshot.window.title, snapshot.root)
            self._passed.setdefault(snapshot.window.number, told)
        node = snapshot.with_id(action.place) if isinstance(action.place, str) else None
        for each in node.ancestors() if node else ():
            if each.key in self._course.trail.dialogs:
                self._passed.setdefault(each.key, _passage(each.name, each))

    def _way(self) -> list[str]:
        """What came up and is gone again, which no account of the net change would tell."""
        still = {each.number for each in self._context.guard.windows()}
        still_in_page = dialogs_in(self._work.snapshot) if self._work.is_open else set()
        gone = [told for key, told in self._passed.items() if key not in still | still_in_page]
        return [f"Went through {', then '.join(gone)}."] if gone else []

    def _unseen_after(self, error: ToolError) -> SentButUnseen:
        self._context.observer.acted(self._work.latest)
        return SentButUnseen(error.code, f"{self._summary}, but then: {error.cause}", error.advice)

    async def _reply(self, effect: Effect | None, was_seen: bool) -> Response:
        work, context, total = self._work, self._context, len(self._steps)
        await self._put_down()
        try:
            with work.apps.failures_explained():
                await work.let_toolbars_follow()
                changes = await self._account(work.latest)
                looks_the_same = effect and not work.has_changed(counting_focus=False)
                did_more = looks_the_same and await has_news(context, work.window)
        except ToolError as error:
            raise self._unseen_after(error) if self._last else error from None
        summary, verdict = self._summary, []
        has_changes = bool(changes) and not isinstance(changes[0], Read)
        if self._numbered:
            summary = f"Ran all {total} steps" if total > 1 else "Ran the step"
            if self._skipped:
                summary = f"Ran {total - len(self._skipped)} of {total} steps"
                verdict = [f"Skipped optional step {_numbers(self._skipped)}."]
            if self._in_pixels:
                verdict.append(f"Only pixels changed after step {_numbers(self._in_pixels)}.")
            if unseen := [each for each in self._unseen if each < total or not did_more]:
                verdict.append(f"No change seen after step {_numbers(unseen)}.")
                verdict += ["Changed before that:"] * (has_changes and len(unseen) == total)
        elif effect and not did_more:
            verdict = effect.verdict(was_seen, has_changes)
        if work.is_busy:
            verdict.append("The app is still changing.")
        outcome = " ".join((f"{summary}.", *self._way(), *work.remarks, *verdict))
        in_view = (line for _, lines in context.conversation.seen.values() for line in lines)
        left = self._edits.left_behind(in_view) if self._numbered else []
        return Response([outcome, *changes, *work.readout, *left], _in_a_line(self._summaries))

    async def _account(self, snapshot: Snapshot | None) -> list[Part]:
        context, window = self._context, self._work.window
        if context.guard.window(window.number):
            context.track(window)  # A search for a target may have looked elsewhere.
        visited = self._course.trail.visited
        if (
            visited
            and visited[-1].number != window.number
            and context.guard.window(visited[-1].number)
        ):
            context.track(window := visited[-1])
            snapshot = None
        return await account(context, window, snapshot, self._first)

    async def _explained(self, error: ToolError) -> ToolError:
        """With which steps ran, and with what they and the failed one changed."""
        work, ran = self._work, self._ran
        await self._context.observer.failed(error, work.refresh)
        await self._put_down()
        self._context.conversation.ids.being_edited = set()
        if isinstance(error, AppNotAllowed):
            # Under its own class the call would be sent again, and act twice.
            cause = (
                f"A window of {brief(error.app_name)} came up, which needs the person's approval."
            )
            error = ToolError(Code.NOT_ACTIONABLE, cause, "Go on there in a new call, which asks.")
        cause, advice = error.cause, error.advice
        if self._numbered:
            which = {0: "No step ran", 1: "Step 1 ran"}.get(ran, f"Steps 1-{ran} ran")
            which += f" (optional step {_numbers(self._skipped)} skipped)" if self._skipped else ""
            if work.hands.has_sent:
                landed = f"{ran + 1}'s input landed"
                which = f"{which}, and step {landed}" if ran else f"Step {landed}"
            if self._unseen:
                which += f". No change seen after step {_numbers(self._unseen)}"
            cause = f"Stopped at step {ran + 1} of {len(self._steps)}: {error.sentences}"
            advice = " ".join((f"{which}.", *self._way(), *work.remarks))
        changes: list[Part] = []
        if error.code not in (Code.NOT_RESPONDING, Code.BLOCKED_APP):
            with suppress(ToolError), work.apps.failures_explained():
                changes = await self._account(None)
        return Unfinished(error.code, cause, advice, changes)


def _in_a_line(summaries: list[str]) -> str:
    """The last step is always told, since it is what the others lead to."""
    if (untold := len(summaries) - _STEPS_TOLD) > 1:
        summaries = [*summaries[: _STEPS_TOLD - 1], f"Did {untold} more steps", summaries[-1]]
    return ". ".join(summaries)


def _numbers(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))


def _remark_on(wanted: Description, spot: Spot, numbered: bool) -> str:
    """Which one it was, where the step named only a part. A single step's reply has its name."""
    is_row_exact = not wanted.near or likeness(wanted.near, spot.surroundings) < 2
    if not is_row_exact and spot.row_as_shown:
        return f"the one by {brief(spot.row_as_shown, 100)}"
    is_part = "*" in wanted.name and spot.node.name not in ("", wanted.name)
    return mention(spot.node) if numbered and is_part else ""


def _passage(title: str, root: Node) -> str:
    """A message box is told with its message, since the steps answered it unread."""
    is_form = any(each.role in FIELDS or each.role == "tab" for each in root.walk())
    texts = (each.name for each in root.walk() if each.role in ("text", "heading"))
    message = "" if is_form else " ".join(each for each in texts if each and each != title)
    told = brief(title) if title else "a dialog"
    return f"{told} ({brief(message, _LONGEST_MESSAGE)})" if message else told
