"""What a client can ask of a desktop."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass

from deskhand.config.settings import Settings
from deskhand.daemon.state import Daemon
from deskhand.daemon.workspace.read import read
from deskhand.desktop import target
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.observer import Observer
from deskhand.desktop.read import screenshot
from deskhand.errors import Code, TakenOver, ToolError
from deskhand.ipc import protocol
from deskhand.ipc.protocol import Frame
from deskhand.routines.record.compiler import compile_routine
from deskhand.routines.record.recorder import Recorder
from deskhand.routines.replay.player import PLAY
from deskhand.text import brief
from deskhand.tools import TOOLS

CALLABLE = {**TOOLS, PLAY.name: PLAY}
_HANDBACK_SECONDS = 300


@dataclass(frozen=True)
class DesktopRequest:
    daemon: Daemon
    conversation: Conversation
    params: Frame


Method = Callable[[DesktopRequest], Awaitable[Frame]]
METHODS: dict[str, Method] = {}


def _method(handler: Method) -> Method:
    METHODS[handler.__name__] = handler
    return handler


def _gives_way(handler: Method) -> Method:
    """To a person who takes over."""

    @functools.wraps(handler)
    async def guarded(request: DesktopRequest) -> Frame:
        async with request.daemon.desktop.takeover.giving_way():
            return await handler(request)

    return guarded


@_method
@_gives_way
async def call(request: DesktopRequest) -> Frame:
    conversation, params = request.conversation, request.params
    tool = CALLABLE.get(params["tool"])
    if not tool:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no tool {brief(params['tool'])}. The tools are {', '.join(TOOLS)}.",
        )
    arguments = tool.parse(params["arguments"])
    conversation.settings = Settings(**params["rules"])
    conversation.allowed_apps = None if conversation.desktop.is_confined else params.get("allowed")
    if not tool.read_only:
        if conversation.takeovers_known not in (None, conversation.desktop.takeover.count):
            raise TakenOver("A person had control meanwhile, so nothing ran.")
        await request.daemon.mirror.refresh()
    try:
        async with asyncio.timeout(tool.deadline_seconds):
            return protocol.reply_frame(await tool.run(conversation, arguments))
    except TimeoutError:
        raise ToolError(
            Code.NOT_RESPONDING,
            f"{tool.name} was stopped after {tool.deadline_seconds:g} s and may have run in part. "
            "Read the window to see how far it got.",
        ) from None


@_method
async def begin_task(request: DesktopRequest) -> Frame:
    """Pins the window that calls with no target go to."""
    conversation = request.conversation
    conversation.preview = target.frontmost(conversation.windows())
    conversation.guided.clear()  # Each task's model starts with an empty history.
    conversation.takeovers_known = conversation.desktop.takeover.count
    return {}


@_method
async def end_task(request: DesktopRequest) -> Frame:
    request.conversation.preview = request.conversation.takeovers_known = None
    request.conversation.observer = Observer()
    return {}


@_method
async def begin_recording(request: DesktopRequest) -> Frame:
    request.conversation.observer = Recorder(request.conversation)
    return {}


@_method
async def end_recording(request: DesktopRequest) -> Frame:
    recorder, request.conversation.observer = request.conversation.observer, Observer()
    if not isinstance(recorder, Recorder):
        raise ToolError(Code.UNAVAILABLE, "The recording was ended by a task or a restart.")
    goal, values, passwords = (request.params[key] for key in ("goal", "values", "passwords"))
    return {"draft": asdict(compile_routine(recorder, goal, values, passwords))}


@_method
async def await_handback(request: DesktopRequest) -> Frame:
    conversation, takeover = request.conversation, request.daemon.desktop.takeover
    with suppress(TimeoutError):
        await asyncio.wait_for(takeover.handed_back.wait(), _HANDBACK_SECONDS)
    if conversation.takeovers_known is not None:
        conversation.takeovers_known = takeover.count
    return {"held": not takeover.handed_back.is_set()}


@_method
async def redact(request: DesktopRequest) -> Frame:
    secrets = request.daemon.desktop.secrets
    texts = [secrets.scrub(text) for text in request.params["texts"]]
    return {"texts": texts, "count": secrets.count}


@_method
@_gives_way
async def picture(request: DesktopRequest) -> Frame:
    request.conversation.settings = Settings(**request.params["rules"])
    take = screenshot.of_browser if request.params["of"] == "browser" else screenshot.of_target
    return await take(request.conversation, request.params["since"])


@_method
async def paste(request: DesktopRequest) -> Frame:
    """For the person who has taken over, so no block list applies."""
    backend = request.daemon.backend
    if not (window := next((each for each in backend.windows() if each.active), None)):
        raise ToolError(
            Code.NOT_DELIVERED, "No window has the keyboard. Click where the text goes."
        )
    async with request.daemon.desktop.input_lock, backend.hands(window) as hands:
        await hands.type(request.params["text"].replace("\r\n", "\n"))
    return {}


@_method
async def list_files(request: DesktopRequest) -> Frame:
    return request.daemon.files.listing(request.params["path"])


@_method
@_gives_way
async def read_file(request: DesktopRequest) -> Frame:
    return _text(request, read(request.daemon.files, **request.params))


@_method
@_gives_way
async def write_file(request: DesktopRequest) -> Frame:
    with request.daemon.files.create(request.params["path"], replace=True) as file:
        return {"text": f"Wrote {file.write(request.params['content'].encode())} bytes."}


@_method
@_gives_way
async def bash(request: DesktopRequest) -> Frame:
    commands = request.daemon.commands
    if request.params["only_if_confined"] and not request.daemon.desktop.is_confined:
        raise ToolError(Code.DENIED, "The desktop is no longer confined, so this needs approval.")
    await request.daemon.mirror.refresh()
    match request.params:
        case {"process": str(name), "stop": True}:
            return _text(request, await commands.stop(name))
        case {"process": str(name), "seconds": seconds}:
            return _text(request, await commands.check(name, seconds))
        case {"background": True, "command": line}:
            return _text(request, await commands.start(line))
        case params:
            return _text(request, await commands.run(params["command"], params["seconds"]))


def _text(request: DesktopRequest, text: str) -> Frame:
    return {"text": request.daemon.desktop.secrets.scrub(text)}
