"""Recording and replay. Their code is imported at first use, so that a desktop starts sooner."""

from itertools import filterfalse

from deskhand.config.secrets import REFERENCE
from deskhand.daemon.handlers.table import Incoming, handler, working
from deskhand.desktop.steps.course import Course
from deskhand.errors import Unavailable
from deskhand.routines.messages import (
    BeginRecording,
    BeginReplay,
    EndRecording,
    EndReplay,
    Played,
    PlayStep,
    PrepareReplay,
    VerifyStep,
)
from deskhand.routines.model import TIMEOUT_SECONDS, Draft
from deskhand.routines.record.recorder import begin, let_settle
from deskhand.routines.replay.playback import Playback

_STEP_SECONDS = 600


@handler
async def _begin_recording(request: Incoming, message: BeginRecording) -> None:
    request.client.recording = begin(request.context)


@handler
async def _end_recording(request: Incoming, message: EndRecording) -> Draft:
    from deskhand.routines.record.compiler import compile_routine
    from deskhand.routines.replay.leftovers import after_recording

    recording, request.client.recording = request.client.recording, None
    if not recording:
        raise Unavailable("The recording was ended by a task or a restart.")
    await let_settle(request.context, recording)
    passwords = list(message.passwords)
    draft = compile_routine(request.context, recording, message.goal, message.values, passwords)
    if draft.routine:
        last = await after_recording(request.context, recording)
        request.services.last_runs[draft.routine.steps].append(last)
    return draft


@handler
async def _begin_replay(request: Incoming, message: BeginReplay) -> None:
    async with request.context.desktop.takeover.giving_way():
        windows = {each.stable_id for each in request.context.guard.windows()}
        request.client.playback = Playback(message.routine, windows)
        for password in filterfalse(REFERENCE.fullmatch, message.passwords):
            request.context.desktop.passwords.remember(
                request.context.conversation.occupant, password
            )


@handler
async def _prepare_replay(request: Incoming, message: PrepareReplay) -> None:
    from deskhand.routines.replay.start import prepare

    async with working(request, "routine_step", _STEP_SECONDS):
        playback = _playback(request)
        course = Course(request.context, playback.trail, message.values, TIMEOUT_SECONDS)
        await prepare(course, playback, request.services.last_runs)


@handler
async def _end_replay(request: Incoming, message: EndReplay) -> None:
    from deskhand.routines.replay.leftovers import after_replay

    async with working(request, "routine_step", _STEP_SECONDS):
        playback = _playback(request)
        last = await after_replay(request.context, playback)
        request.services.last_runs[playback.routine.steps].append(last)


@handler
async def _play_step(request: Incoming, message: PlayStep) -> Played:
    from deskhand.routines.replay.player import play

    async with working(request, "routine_step", _STEP_SECONDS):
        return await play(*_replay(request, message), message.step)


@handler
async def _verify_step(request: Incoming, message: VerifyStep) -> bool:
    from deskhand.routines.replay.player import check

    async with working(request, "routine_step", _STEP_SECONDS):
        return await check(*_replay(request, message), message.step, message.optional)


def _replay(request: Incoming, message: PlayStep | VerifyStep) -> tuple[Course, Playback]:
    playback = _playback(request)
    return Course(request.context, playback.trail, message.values, message.step.timeout), playback


def _playback(request: Incoming) -> Playback:
    if not request.client.playback:
        raise Unavailable("The replay was ended by a task or a restart.")
    return request.client.playback
