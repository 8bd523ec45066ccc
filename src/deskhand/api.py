"""The Python API: one typed method for each tool."""

from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from pydantic import ValidationError

from deskhand.agent import routines
from deskhand.agent.approvals import ApprovalPolicy, ApprovalRequest, Approve, Decision
from deskhand.agent.context import Watcher
from deskhand.agent.outcome import Ask, OnProgress, Outcome, Progress, Question, Stop
from deskhand.agent.routines import Naming
from deskhand.agent.toolset import TASK, Toolset, open_toolset
from deskhand.config.settings import load_settings
from deskhand.environments.local_provider import local_client
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from deskhand.routines import store
from deskhand.routines.format.dump import write
from deskhand.routines.model import Draft, Routine
from deskhand.text import fold_label
from deskhand.tools import actions, launch, reads
from deskhand.tools.actions import StepArguments as Step
from deskhand.tools.declaration import Arguments, Tool

__all__ = [
    "ApprovalRequest",
    "Decision",
    "Desktop",
    "Draft",
    "Outcome",
    "Progress",
    "Question",
    "Step",
    "Stop",
    "connect",
    "element_id",
    "save_routine",
]

P = ParamSpec("P")
A = TypeVar("A", bound=Arguments)


def _method(
    tool: Tool[Any, A, Any], arguments: Callable[P, A]
) -> Callable[Concatenate["Desktop", P], Coroutine[Any, Any, Reply]]:
    """`arguments` is `tool.arguments` again, since only the class itself shows its signature."""

    async def method(self: "Desktop", /, *args: P.args, **kwargs: P.kwargs) -> Reply:
        if args:
            raise TypeError(f"{tool.name}() takes keyword arguments only")
        try:
            given = arguments(*args, **kwargs)
        except ValidationError as error:
            raise tool.invalid(error) from None
        return await self.call(tool.name, given.model_dump(by_alias=True, exclude_unset=True))

    method.__name__, method.__qualname__ = tool.name, f"Desktop.{tool.name}"
    method.__doc__ = tool.description
    return method


@dataclass
class Recorded:
    draft: Draft = field(default_factory=lambda: Draft(None, ("It is still being recorded.",)))


class Desktop:
    """One conversation with a desktop, from `connect`. A call that fails raises ToolError."""

    def __init__(self, toolset: Toolset) -> None:
        self._toolset = toolset

    list_windows = _method(reads.LIST_WINDOWS, reads.ListWindowsArguments)
    open_app = _method(launch.OPEN_APP, launch.OpenAppArguments)
    open_urls = _method(launch.OPEN_URLS, launch.OpenUrlsArguments)
    read_screen_ax = _method(reads.READ_SCREEN_AX, reads.ReadArguments)
    perform = _method(actions.PERFORM, actions.PerformArguments)
    perform_sequence = _method(actions.PERFORM_SEQUENCE, actions.SequenceArguments)
    scroll = _method(actions.SCROLL, actions.ScrollArguments)
    wait = _method(reads.WAIT, reads.WaitArguments)
    computer_use_screenshot = _method(reads.SCREENSHOT, reads.ScreenshotArguments)
    get_active_app_context = _method(reads.APP_CONTEXT, reads.ContextArguments)

    async def computer_use_task(
        self,
        goal: str,
        *,
        on_progress: OnProgress | None = None,
        ask: Ask | None = None,
        approve: Approve | None = None,
        record: bool = False,
    ) -> Outcome:
        """Has the model pursue `goal`.

        With no `ask`, a question for the person ends the task. With no `approve`, so does an app
        or an address that needs approval.
        With `record`, an achieved outcome has a `draft` for `save_routine`.
        """
        goal = TASK.parse({"goal": goal}).goal
        toolset = self._watched(Watcher(on_progress, ask), approve)
        return await toolset.task(goal, Naming(goal) if record else None)

    async def routine(
        self,
        routine: str | Routine,
        values: Mapping[str, str] | None = None,
        *,
        on_progress: OnProgress | None = None,
        approve: Approve | None = None,
        mend: bool = True,
    ) -> Outcome:
        """Replays a saved routine, or a draft's. With `mend`, a named model may take over."""
        loaded = store.find(routine).load() if isinstance(routine, str) else routine
        return await self._watched(Watcher(on_progress), approve).replay(loaded, values or {}, mend)

    @asynccontextmanager
    async def recording(
        self, values: Mapping[str, str] | None = None, *, goal: str = ""
    ) -> AsyncIterator[Recorded]:
        """Records your own calls. `values` become parameters, as does what is typed from `goal`."""
        client, naming = self._toolset.client, Naming(goal, dict(values or {}))
        recording = Recorded()
        await routines.begin_recording(client)
        try:
            yield recording
        finally:
            if client.is_connected:
                recording.draft = await routines.end_recording(client, naming)

    async def call(self, tool: str, arguments: Mapping[str, object] | None = None) -> Reply:
        """Any tool by name, with its arguments as a model would send them."""
        return await self._toolset.call(tool, arguments or {})

    def _watched(self, watcher: Watcher, approve: Approve | None) -> Toolset:
        approvals = ApprovalPolicy(self._toolset.settings.allow, approve)
        return replace(self._toolset, watcher=watcher, approvals=approvals)


@asynccontextmanager
async def connect(
    desktop: str | None = None,
    *,
    model: str | None = None,
    model_url: str | None = None,
    model_key: str | None = None,
    text_only: bool | None = None,
    max_steps: int | None = None,
    max_seconds: int | None = None,
    max_cost: float | None = None,
    allow: list[str] | None = None,
    share: list[str] | None = None,
    reach: list[str] | None = None,
) -> AsyncIterator[Desktop]:
    """What is left out comes from the DESKHAND_* variables, then from config.toml."""
    settings = load_settings(
        desktop=desktop,
        model=model,
        model_url=model_url,
        model_key=model_key,
        text_only=text_only,
        max_steps=max_steps,
        max_seconds=max_seconds,
        max_cost=max_cost,
        allow=allow,
        share=share,
        reach=reach,
    )
    approvals = ApprovalPolicy(settings.allow, trusts_caller=True)
    async with open_toolset(
        local_client(settings.desktop, settings), settings, approvals
    ) as toolset:
        yield Desktop(toolset)


def save_routine(name: str, draft: Draft | None, *, replace: bool = False) -> Path:
    """Raises ToolError if there is nothing to save, or if the name is taken."""
    if not (draft and draft.routine):
        why = " ".join(draft.notes) if draft else "Nothing was recorded."
        raise ToolError(Code.INVALID_ARGUMENT, why)
    return store.save(name, write(draft.routine), replace=replace)


def element_id(reply: Reply, name: str | None = None, *, role: str | None = None) -> str:
    """The ID of the one element in `reply` with this name and role. Raises LookupError.

    When no name is exactly the same, case, spacing and a closing colon or ellipsis are ignored.
    """
    names = {each.id: each.name for each in reply.elements if each.id and role in (None, each.role)}
    found = [each for each in names if name in (None, names[each])]
    if name and not found:
        found = [each for each in names if fold_label(names[each]) == fold_label(name)]
    if len(found) == 1:
        return found[0]
    wanted = (role or "element") + ("" if name is None else f" named {name!r}")
    if found:
        raise LookupError(f"The reply has more than one {wanted}: {', '.join(found)}.")
    raise LookupError(f"The reply has no {wanted}. Try read_screen_ax(query=...).")
