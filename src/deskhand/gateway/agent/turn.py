"""Runs the chat agent for a turn, and writes what it does into the session."""

import asyncio
import base64
import importlib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from deskhand import logs
from deskhand.agent import summaries
from deskhand.agent.briefing import briefing, without_desktop
from deskhand.agent.chat.events import Happening, Heard
from deskhand.agent.outcome import Ended, Outcome, Stop, Usage
from deskhand.agent.routines import readings
from deskhand.agent.toolset import ROUTINE, Toolset
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.gateway.agent.redaction import Redactor, conversation_of
from deskhand.gateway.agent.results import MOST_FILES, TurnFiles
from deskhand.gateway.agent.task import ChatTask
from deskhand.gateway.chat.run import Run
from deskhand.gateway.chat.transcripts import ChatMessage
from deskhand.gateway.protocol.frames import Json
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.toolset import chat_tools
from deskhand.gateway.tools.workspace import WORKSPACE_TOOLS
from deskhand.ipc.messages import ReadPicture
from deskhand.ipc.surroundings import LookAround, SumUp
from deskhand.reply import Reply
from deskhand.routines.format.dump import write
from deskhand.routines.model import Routine
from deskhand.tools.declaration import AnyTool

_BRIEFING_SECONDS = 3

_Work = Callable[[Toolset], Awaitable[Reply]]


async def load_agent() -> None:
    """The import takes seconds, in which everything else must go on working."""
    await asyncio.to_thread(importlib.import_module, "deskhand.agent.chat.loop")


async def chat(gateway: Gateway, run: Run) -> None:
    turn = _Turn(gateway, run)
    settings = gateway.settings()
    if not settings.model:
        raise Unavailable("No model is set.", "Choose one in Settings.")
    await load_agent()
    from deskhand.agent.chat.loop import converse

    try:
        await converse(turn, settings)
        assert run.last_said
        run.last_said = await turn.show_files(run.last_said)
    except Ended as ended:
        raise Unavailable(turn.redactor.said(ended.summary)) from None
    finally:
        await turn.show_files_left()


async def play_routine(
    gateway: Gateway, run: Run, name: str, routine: Routine, values: Mapping[str, str]
) -> None:
    """A turn with no chat agent."""
    turn = _Turn(gateway, run)
    try:
        reply = await turn.show_job(
            ROUTINE, {"name": name}, f"Routine {name}", lambda tools: tools.replay(routine, values)
        )
        assert isinstance(reply, Outcome)
        if not reply.achieved:
            raise Unavailable(reply.summary)
        # If an agent took over, its summary says what it did.
        found = reply.summary if reply.input_tokens else readings(reply.values)
        # Not as the assistant, whose words are Markdown: these hold screen text.
        notice = f"The routine {name} is done. {found}".strip()
        await turn.show_files(run.add("notice", "done", notice))
    finally:
        await turn.show_files_left()


class _Turn:
    def __init__(self, gateway: Gateway, run: Run) -> None:
        self.tools = {tool.name: tool for tool in chat_tools(run.party.is_offered_screen)}
        key, party = run.session_key, run.party
        self._caller = Caller(gateway, party.owner, key, conversation_of(gateway, key), party)
        self._caller.require()
        self.redactor = Redactor(gateway, run)
        self._transcripts = gateway.transcripts
        self._turns = gateway.turns
        self._run = run
        self._files = TurnFiles(self._caller)
        self._is_out_of_money = False
        taken = run.take_messages()
        self._first_position = taken[0].position
        self._unheard = [message.heard() for message in taken]

    def earlier(self) -> Iterable[tuple[int, Happening]]:
        messages = self._transcripts.newest_first(self._run.session_key, self._first_position)
        return ((each.position, happening) for each in messages if (happening := each.happening()))

    def whose_secrets(self) -> str:
        return self._caller.whose_secrets()

    def refuse_pictures(self) -> None:
        self._caller.sees_images = False

    async def briefing(self) -> str:
        standing = self._caller.gateway.instructions.for_agent(self._caller.requester)
        return standing + await self._surroundings()

    async def _surroundings(self) -> str:
        """Talk alone starts no desktop, and does not wait for one."""
        caller = self._caller
        try:
            environment = caller.reach(None)
            if environment.status != "available":
                status = "starts when first used" if environment.starts_at_use else None
                return without_desktop(f"Its environment: {status or environment.status}.")
            async with asyncio.timeout(_BRIEFING_SECONDS), caller.toolset() as tools:
                around = await tools.approvals.request(tools.client, LookAround())
                return briefing(environment.id, await tools.client.greeting(), around)
        except (ToolError, TimeoutError):
            return without_desktop("The environment cannot be looked at now.")

    def take_messages(self) -> list[Heard]:
        self._overhear()
        unheard, self._unheard = self._unheard, []
        return unheard

    async def pictures(self, message: Heard) -> list[bytes]:
        found = []
        for path in message.attachments:
            with suppress(ToolError):  # The agent has its path, and is told why if it reads that.
                if picture := await self._caller.reach(None).ask(ReadPicture(path)):
                    found.append(base64.b64decode(picture.image))
        return found

    def close_unless_addressed(self) -> bool:
        self._overhear()
        if not self._unheard:
            self._run.takes_steering = False
        return not self._unheard

    def stream(self, text: str) -> None:
        self._turns.note_delay(self._run, None)
        # A password cannot be told from its first letters, so that answer comes whole.
        if not self.redactor.is_needed:
            self._run.stream(text)

    async def restart_stream(self, why: str) -> None:
        self._run.restart_stream()
        self._turns.note_delay(self._run, f"{why}.")

    async def say(self, text: str) -> None:
        self._files.note(text := self.redactor.said(text))
        self._run.say(text, **self._listing(await self._files.linked(text)))

    async def show_files(self, answer: ChatMessage) -> ChatMessage:
        """Puts those that the turn wrote under its answer."""
        linked = answer.details.get("files", [])
        known = {(each["environmentId"], each["path"]) for each in linked}
        written = await self._files.written()
        new = [each for each in written if (each["environmentId"], each["path"]) not in known]
        return self._run.amend(answer.id, **self._listing([*linked, *new])) if new else answer

    async def show_files_left(self) -> None:
        """For a turn that has ended with no answer."""
        self._run.takes_steering = False
        if written := await self._files.written():
            self._run.add(
                "notice",
                "done",
                "Files were written before this turn ended.",
                **self._listing(written),
            )

    def _listing(self, files: list[Json]) -> Json:
        shown = {
            "files": self.redactor.written(files[:MOST_FILES]),
            "moreFiles": len(files[MOST_FILES:]),
        }
        return {name: value for name, value in shown.items() if value}

    def count(self, usage: Usage) -> None:
        self._turns.count(self._run, usage)

    async def use(self, tool: AnyTool, arguments: dict[str, Any]) -> Reply:
        parsed = tool.parse(arguments)
        if title := parsed.job_title:
            return await self.show_job(
                tool, parsed.shown(arguments), title, lambda tools: tools.call(tool.name, arguments)
            )
        run, clean = self._run, self.redactor.written
        summary = summaries.attempt(tool, parsed).capitalize()
        shown = clean(parsed.shown(arguments))
        call = run.add("tool", "running", "", name=tool.name, args=shown, summary=summary)
        await self._on_disk()
        try:
            if tool in WORKSPACE_TOOLS and not tool.read_only:
                self._files.note(*(str(arguments.get(each, "")) for each in ("path", "command")))
                await self._files.watch()
            with logs.tool_call(tool.name, run=run.id):
                reply: Reply = await tool.run(self._caller, parsed)
        except ToolError as error:
            summary = summaries.failure(tool, parsed, error.code)
            run.update(call.id, "failed", clean(str(error)), summary=summary)
            raise
        run.update(call.id, "done", clean(reply.text), summary=clean(reply.summary))
        return reply

    async def show_job(
        self, tool: AnyTool, arguments: dict[str, Any], summary: str, work: _Work
    ) -> Reply:
        """A call with steps of its own."""
        run, clean = self._run, self.redactor.written
        shown: dict[str, Any] = clean({"args": arguments, "summary": self.redactor.said(summary)})
        if "goal" in arguments:
            shown["args"]["goal"] = self.redactor.said(arguments["goal"])
        call = run.add("tool", "running", "", name=tool.name, **shown)
        await self._on_disk()
        try:
            if self._is_out_of_money:
                raise ToolError(
                    Code.DENIED,
                    "A task ran out of its budget, so this turn starts no other.",
                    "Tell the person how far it got. They can raise the cap, or ask again.",
                )
            await self._files.watch()
            task = ChatTask(run, self._caller, self.redactor, call.id, self._overhear_task)
            with logs.tool_call(tool.name, run=run.id):
                outcome = await task.pursue(
                    work if tool is not ROUTINE else self._noting_files(work)
                )
        except ToolError as error:
            run.update(call.id, "failed", clean(str(error)))
            raise
        assert isinstance(outcome, Outcome)
        self._is_out_of_money = outcome.stop is Stop.OUT_OF_MONEY
        self._files.note(*outcome.files)
        offer = {}
        if draft := outcome.draft:
            text = draft.routine and write(draft.routine)
            offer = {"draft": {"text": text, "notes": list(draft.notes)}}
        run.update(call.id, "done" if outcome.achieved else "failed", outcome.text, **offer)
        return outcome

    def _noting_files(self, replay: _Work) -> _Work:
        """A replay does not gather the files that its steps saved, as a task does."""

        async def work(tools: Toolset) -> Reply:
            outcome = await replay(tools)
            if tools.client.is_connected:
                with suppress(ToolError):
                    self._files.note(*(await tools.client.request(SumUp(outcome.text, ()))).files)
            return outcome

        return work

    async def _on_disk(self) -> None:
        """Before a call acts, so that even after a power cut the chat shows that it may have."""
        await self._caller.gateway.journal.synced()

    def _overhear_task(self) -> list[Heard]:
        # A routine hears nobody until an agent takes it over.
        self._run.takes_steering = True
        return self._overhear()

    def _overhear(self) -> list[Heard]:
        """What a task hears, the chat agent is told afterwards too."""
        heard = [message.heard() for message in self._run.take_messages()]
        self._unheard += heard
        return heard
