"""One turn at a time in each session, and what becomes of a message that arrives meanwhile."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from deskhand import logs
from deskhand.agent.outcome import Usage
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.people import Actor, Requester
from deskhand.gateway.chat.run import Chats, Run, Work
from deskhand.gateway.chat.sessions import Session
from deskhand.gateway.chat.transcripts import INTERRUPTED, ChatMessage
from deskhand.gateway.connections import SESSION_LIST, Connection
from deskhand.gateway.database import transaction
from deskhand.gateway.protocol.events import SessionChanged
from deskhand.gateway.protocol.frames import Fault, RpcError, explain
from deskhand.gateway.protocol.shapes import Obstacle, SessionInfo, State

QueueMode = Literal["steer", "followup", "collect", "interrupt"]
SendStatus = Literal["started", "steering", "queued", "duplicate"]

MOST_WAITING = 100


@dataclass
class _Lane:
    """A session with a turn going."""

    running: Run
    task: asyncio.Task[None]
    waiting: deque[Run] = field(default_factory=deque)
    stopped: tuple[State, str] | None = None

    @property
    def runs(self) -> list[Run]:
        return [self.running, *self.waiting]


class Turns:
    def __init__(self, chats: Chats, work: Work) -> None:
        self._chats = chats
        self._work = work
        self._lanes: dict[str, _Lane] = {}
        self.is_closing = False
        self._unstored: deque[Callable[[], None]] = deque(
            partial(self._store_cut_off, *each) for each in chats.transcripts.open_runs()
        )
        with suppress(sqlite3.Error):
            self.store_held_up()

    def store(self, write: Callable[[], None]) -> None:
        """For what must not be lost. Raises sqlite3.Error if it has to wait for room."""
        self._unstored.append(write)
        self.store_held_up()

    def store_held_up(self) -> None:
        """What a full disk has held up, in order. Raises sqlite3.Error while it still is."""
        while self._unstored:
            self._unstored[0]()
            self._unstored.popleft()

    def running(self, key: str) -> Run | None:
        return self._lanes[key].running if key in self._lanes else None

    def describe_session(self, actor: Actor, session: Session) -> SessionInfo:
        run = self.running(session.key)
        run_id, delay = (run.id, run.delay) if run else (None, None)
        return self._chats.sessions.describe(actor, session, run_id, delay)

    def count(self, run: Run, usage: Usage) -> None:
        """At once, so that the tokens show live and outlast a crash."""
        run.usage += usage
        run.delay = None
        with suppress(sqlite3.Error):
            self.store(partial(self._chats.sessions.add_usage, run.session_key, usage))
        self.announce_session(run.session_key)

    def note_delay(self, run: Run, delay: str | None) -> None:
        if delay != run.delay:
            run.delay = delay
            self.announce_session(run.session_key)

    def announce_session(self, key: str) -> None:
        chats = self._chats
        listening = chats.connections.subscribers(SESSION_LIST)
        if not (listening and (session := chats.sessions.find(key))):
            return
        for connection in chats.connections:
            if connection.id in listening and chats.access.to_chat(connection.actor, key):
                described = self.describe_session(connection.actor, session)
                changed = SessionChanged(session_key=key, session=described)
                chats.connections.publish(changed, to=[connection.id])

    def send(
        self,
        connection: Connection,
        key: str,
        text: str,
        idempotency_key: str,
        mode: QueueMode,
        work: Work | None = None,
        **details: object,
    ) -> tuple[SendStatus, ChatMessage]:
        """Nothing changes unless the message has reached the disk."""
        chats, sender, lane = self._chats, connection.as_requester(), self._lanes.get(key)
        chats.access.require_chat(connection.actor, key, Right.USE)
        if earlier := chats.transcripts.sent_before(key, sender.id, idempotency_key):
            for run in lane.runs if lane else ():
                run.senders |= {connection.id} if run.id == earlier.run_id else set()
            return "duplicate", earlier
        self._check_room(lane)
        self.store_held_up()
        joined, obstacle = self._run_to_join(lane, sender, mode) if lane else (None, None)
        run = joined or Run(chats, key, sender)
        if work:
            run.work, run.takes_steering = work, False
        status: SendStatus = (
            "started" if not lane else "steering" if run is lane.running else "queued"
        )
        environment_id = chats.sessions.environment_of(key, sender.id)
        with transaction(chats.database):
            chats.sessions.ensure(key, sender.id, environment_id)
            chats.transcripts.open_run(key, run.id)
            message = chats.transcripts.add(
                key,
                run.id,
                "user",
                "steering" if status == "steering" else "queued",
                text,
                sender={"id": sender.id, "name": sender.name},
                idempotencyKey=idempotency_key,
                **details,
                **({"obstacle": obstacle} if obstacle else {}),
            )
        run.party.join(sender)
        run.senders.add(connection.id)
        run.inbox.append(message)
        run.announce(message)
        if not lane:
            self._start(run, deque())
            return status, message
        run.news.set()
        if mode == "interrupt":
            lane.waiting.appendleft(run)
            self._stop(lane, "stopped", "Interrupted by a newer message.")
        elif not joined:
            run.is_collecting = mode == "collect"
            lane.waiting.append(run)
        return status, message

    def abort(self, key: str, run_id: str | None) -> list[str]:
        """With no `run_id`, the running turn and all that wait."""
        lane = self._lanes.get(key)
        if not lane:
            return []
        chosen = [run for run in lane.runs if run_id in (None, run.id)]
        for run in chosen:
            if run is lane.running:
                self._stop(lane, "stopped", "Stopped.")
            else:
                lane.waiting.remove(run)
                self._end(run, "stopped", "")
        return [run.id for run in chosen]

    def withdraw(self, key: str, message_id: int) -> list[str]:
        """Drops one queued message. Returns the run that it waited for, if it still did."""
        for run in self._lanes[key].waiting if key in self._lanes else ():
            others = [message for message in run.inbox if message.id != message_id]
            if not others:
                return self.abort(key, run.id)
            if others != run.inbox:
                run.update(message_id, "dropped")
                run.inbox = others
                return [run.id]
        return []

    def abort_refused(self) -> None:
        """Ends each turn of someone who can no longer take part in its chat."""
        people, access = self._chats.people, self._chats.access
        for key, lane in list(self._lanes.items()):
            for run in lane.runs:
                owner = run.party.owner
                if access.to_chat(people.actor(owner.id, owner.scopes), key) < Right.USE:
                    self.abort(key, run.id)

    async def clear(self, key: str) -> None:
        """Returns at a moment when the session has no turn."""
        while lane := self._lanes.get(key):
            self.abort(key, None)
            await asyncio.wait([lane.task])

    async def close(self) -> None:
        self.is_closing = True
        lanes = list(self._lanes.values())
        for lane in lanes:
            while lane.waiting:
                self._end(lane.waiting.popleft(), "interrupted", "")
            self._stop(lane, "interrupted", INTERRUPTED)
        await asyncio.gather(*(lane.task for lane in lanes), return_exceptions=True)

    def _check_room(self, lane: _Lane | None) -> None:
        if self.is_closing:
            raise RpcError(Fault.UNAVAILABLE, "The Gateway is stopping.", retryable=True)
        if lane and sum(len(run.inbox) for run in lane.runs) >= MOST_WAITING:
            raise RpcError(
                Fault.UNAVAILABLE,
                f"{MOST_WAITING} messages are waiting in this session. Wait, or stop the turn.",
            )

    def _run_to_join(
        self, lane: _Lane, sender: Requester, mode: QueueMode
    ) -> tuple[Run | None, Obstacle | None]:
        running, last = lane.running, lane.runs[-1]
        if mode == "steer" and running.takes_steering and not lane.task.done():
            obstacle = running.party.obstacle(sender, self._chats.connections.get)
            return None if obstacle else running, obstacle
        if mode == "collect" and last is not running and last.is_collecting:
            return last if last.party.may_collect(sender) else None, None
        return None, None

    def _start(self, run: Run, waiting: deque[Run]) -> None:
        logs.note("turn.started", run=run.id, session=run.session_key, person=run.party.owner.id)
        task = asyncio.create_task((run.work or self._work)(run))
        lane = self._lanes[run.session_key] = _Lane(run, task, waiting)
        # Not a `finally`, which a task that is cancelled before its first step never reaches.
        task.add_done_callback(lambda _: self._advance(lane))
        self.announce_session(run.session_key)

    def _stop(self, lane: _Lane, state: State, why: str) -> None:
        if not lane.stopped and lane.task.cancel():
            lane.stopped = state, why
            lane.running.takes_steering = False

    def _advance(self, lane: _Lane) -> None:
        key = lane.running.session_key
        error = None if lane.task.cancelled() else lane.task.exception()
        ending: tuple[State, str] = ("failed", explain(error).message) if error else ("done", "")
        del self._lanes[key]
        self._end(lane.running, *(lane.stopped or ending))
        if lane.waiting:
            self._start(lane.waiting.popleft(), lane.waiting)
        else:
            self.announce_session(key)

    def _end(self, run: Run, state: State, why: str) -> None:
        try:
            self.store(partial(run.store_end, state, why))
        except sqlite3.Error as error:
            if state != "failed":
                state, why = "failed", explain(error).message
        tokens = {"input": run.usage.input_tokens, "output": run.usage.output_tokens}
        logs.note("turn.ended", run=run.id, state=state, tokens=tokens)
        run.announce_end(state, why)

    def _store_cut_off(self, key: str, run_id: str) -> None:
        """For a turn of an earlier Gateway."""
        chats = self._chats
        if chats.sessions.find(key):
            with transaction(chats.database):
                chats.transcripts.close_run(key, run_id)
                chats.transcripts.add(key, run_id, "notice", "interrupted", INTERRUPTED)
        logs.note("turn.ended", run=run_id, state="interrupted")
