"""Desktops on this machine. Blocking and light to import, because `deskhand call` runs on it."""

import os
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from deskhand.backend.platform import A, DidNotStart, StartOptions
from deskhand.config.advice import command
from deskhand.config.paths import DesktopPaths, desktops_folder
from deskhand.config.settings import Settings, check_desktop_name, load_settings
from deskhand.errors import Code, DesktopDown, ToolError, Unavailable
from deskhand.ipc import protocol
from deskhand.ipc.shares import AddShare
from deskhand.locks import exclusive, within
from deskhand.platforms import current_platform
from deskhand.reply import Reply

if TYPE_CHECKING:
    from deskhand.ipc.reach import AskKeeper
    from deskhand.ipc.work import OpenWork

START_SECONDS = 30
STOP_SECONDS = 10


class Attachment(NamedTuple):
    socket: socket.socket
    greeting: protocol.Greeting


class DesktopStatus(NamedTuple):
    name: str
    home: Path
    pid: int | None


def attach(
    name: str, settings: Settings | None = None, report: Callable[[str], None] = lambda _: None
) -> Attachment:
    """Connects to a desktop. One that is not running is started first, with these settings."""
    check_desktop_name(name)
    settings = settings or load_settings()
    options = StartOptions(*(getattr(settings, field) for field in StartOptions._fields))
    with _failures_explained(name):
        attachment = _connect(DesktopPaths(name)) or _start(name, options, report)
    set_network(name, attachment, settings)
    return _with_shares(name, attachment, settings)


def find(name: str, settings: Settings | None = None) -> Attachment | None:
    """Connects to a desktop if it is running. It gets the shares of `settings` that it lacks."""
    with _failures_explained(name):
        attachment = _connect(DesktopPaths(name))
    return _with_shares(name, attachment, settings) if attachment and settings else attachment


def set_network(name: str, attachment: Attachment, settings: Settings) -> None:
    """Opens what `reach` lists, and checks the proxy. A failure closes the attachment."""
    if (settings.reach or settings.proxy) and (ask := keeper_of(name, attachment)):
        from deskhand.ipc import reach

        try:
            if settings.proxy and not ask(reach.UsesProxy(settings.proxy)):
                raise Unavailable(
                    f"Desktop {name} was not started with the proxy that is set now.",
                    f"Save its work, run {command(f'stop --desktop {name}')}, then try again.",
                )
            reach.open_setting(ask, settings.reach)
        except ToolError:
            attachment.socket.close()
            raise


def keeper_of(name: str, attachment: Attachment) -> "AskKeeper | None":
    def ask(request: protocol.Message[A]) -> A:
        with _failures_explained(name):
            return current_platform().ask_keeper(DesktopPaths(name), request, START_SECONDS)

    return None if attachment.greeting["why_unconfined"] else ask


def _with_shares(name: str, attachment: Attachment, settings: Settings) -> Attachment:
    seen = attachment.greeting
    writable = {*settings.share} - {*seen["share"]}
    readable = {*settings.share_read_only} - {*writable, *seen["share"], *seen["share_read_only"]}
    if not (writable or readable):
        return attachment
    with ExitStack() as on_failure, _failures_explained(name):
        on_failure.callback(attachment.socket.close)
        _check_shares(name, (*writable, *readable))
        # A read-only one first, or it would be writable for a moment within a wider one.
        for folder in (*sorted(readable), *sorted(writable)):
            added = AddShare(folder, folder in readable)
            if ask := keeper_of(name, attachment):  # Else it only lets `open_app` take its files.
                ask(added)
            _ask(attachment, added)
            seen["share_read_only" if added.read_only else "share"].append(folder)
        on_failure.pop_all()
    return attachment


def _check_shares(name: str, folders: Iterable[str]) -> None:
    for folder in folders:
        if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises where access is denied)
            problem = "is not a folder"
        elif (real := Path(folder).resolve()) == Path("/"):
            problem = "would leave nothing confined"
        elif real.is_relative_to(DesktopPaths(name).state.parent.resolve()):
            problem = "holds the sockets that control desktops"
        else:
            continue
        raise ToolError(Code.INVALID_ARGUMENT, f"{folder} cannot be shared: it {problem}.")


def _ask(attachment: Attachment, message: protocol.Message[object]) -> object:
    with attachment.socket.makefile("rb") as lines:
        attachment.socket.sendall(protocol.request_line(message, 1))
        if not (line := lines.readline()):
            raise ConnectionResetError("it hung up")
    return protocol.answer_in(protocol.decode(line))


def open_work(name: str) -> "OpenWork":
    """What `stop` would end."""
    from deskhand.ipc.messages import answer_to
    from deskhand.ipc.work import LISTING_SECONDS, NO_ANSWER, ListWork, OpenWork

    check_desktop_name(name)
    try:
        if not (attachment := _connect(DesktopPaths(name), LISTING_SECONDS)):
            return OpenWork()
        with attachment.socket:
            request = ListWork.under_the_settings()
            return answer_to(request, _ask(attachment, request))
    except ToolError as error:
        return OpenWork(why_unknown=error.cause)
    except TimeoutError:
        return OpenWork(why_unknown=NO_ANSWER)
    except OSError as error:
        return OpenWork(why_unknown=f"It cannot be reached: {error}.")


@contextmanager
def _failures_explained(name: str) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise DesktopDown(
            f"Desktop {name} has not answered for {START_SECONDS:g} s.",
            protocol.stop_advice(name),
        ) from None
    except OSError as error:
        raise DesktopDown(f"Desktop {name} cannot be reached: {error}.") from None


def call_once(
    name: str,
    tool: str,
    arguments: Mapping[str, object],
    settings: Settings | None = None,
    on_wait: Callable[[str], None] = lambda _: None,
    even_unconfined: bool = False,
) -> Reply:
    """One call in the conversation that all `deskhand call` commands on a desktop share."""
    call = protocol.Call(tool, arguments)
    request = protocol.request_line(call, 1, "call")
    attachment = attach(name, settings)
    with attachment.socket as connection, connection.makefile("rb") as lines:
        if not even_unconfined:
            protocol.require_confinement(name, attachment.greeting)
        if tool == "open_urls" and (ask := keeper_of(name, attachment)):
            from deskhand.ipc import reach

            reach.open_given(ask, reach.addresses_opened_by(call))
        connection.settimeout(protocol.ANSWER_SECONDS)
        with suppress(OSError):
            connection.sendall(request)
            while (line := lines.readline()).endswith(b"\n"):
                if "waiting" in (frame := protocol.decode(line)):
                    on_wait(str(frame["waiting"]))
                elif "secret" in frame:
                    from deskhand.ipc.secrets import secret_line, the_owners

                    connection.sendall(secret_line(1, frame, call, the_owners))
                else:
                    return protocol.reply_from(protocol.answer_in(frame))
    raise protocol.connection_lost(name, why_stopped(name))


def list_desktops() -> list[DesktopStatus]:
    names = sorted(home.parent.name for home in desktops_folder().glob("*/home"))
    return [DesktopStatus(name, DesktopPaths(name).home, _running_pid(name)) for name in names]


def stop(name: str) -> bool:
    """Returns once the desktop and all its apps have ended; False if it was not running."""
    check_desktop_name(name)
    paths = DesktopPaths(name)
    try:
        if current_platform().pid(paths) is None:
            return False
        # Else a client could start the next desktop while we wait for this one to end.
        with exclusive(paths.start_lock, 2 * START_SECONDS):
            current_platform().end(paths, STOP_SECONDS)
    except OSError as error:
        raise Unavailable(f"Desktop {name} cannot be stopped: {error}.") from None
    return True


@contextmanager
def scratch_desktop(purpose: str) -> Iterator[str]:
    """The name of a new desktop, which is stopped and deleted afterwards."""
    name = f"{purpose}-{os.urandom(4).hex()}"
    try:
        yield name
    finally:
        with suppress(OSError):
            remove(name)


def remove(name: str) -> None:
    """Stops it, and deletes its home. Raises OSError too."""
    import shutil

    paths = DesktopPaths(name)
    if os.path.exists(paths.state):  # noqa: PTH110 (Path's raises where access is denied)
        stop(name)
    for folder, subfolders, _ in os.walk(paths.folder):
        for each in (Path(folder, name) for name in subfolders):
            if not each.is_symlink():
                each.chmod(0o700)  # Some tools leave folders that cannot be written to.
    for doomed in (paths.folder, paths.state):
        with suppress(FileNotFoundError):
            shutil.rmtree(doomed)


def why_stopped(name: str) -> str:
    """For one that has hung up."""
    with suppress(OSError):
        if cause := current_platform().why_stopped(DesktopPaths(name), STOP_SECONDS):
            return cause
    return "It was killed, or the machine was restarted."


def interrupt(name: str) -> None:
    """Ends a desktop even in the middle of its start, which `stop` would wait for."""
    with _failures_explained(name):
        current_platform().end(DesktopPaths(name), STOP_SECONDS)


def _running_pid(name: str) -> int | None:
    with _failures_explained(name):
        return current_platform().pid(DesktopPaths(name))


def _connect(paths: DesktopPaths, seconds: float | None = None) -> Attachment | None:
    with (
        suppress(FileNotFoundError, ConnectionError),
        current_platform().connect(paths, seconds or START_SECONDS) as connection,
        connection.makefile("rb") as lines,
    ):
        # A desktop that is just leaving hangs up without a greeting.
        if line := lines.readline():
            greeting = protocol.greeting_from(line, paths.state.name)
            return Attachment(connection.dup(), greeting)
    return None


def _start(name: str, options: StartOptions, report: Callable[[str], None]) -> Attachment:
    _check_shares(name, (*options.share, *options.share_read_only))
    paths = DesktopPaths(name)
    paths.state.mkdir(mode=0o700, parents=True, exist_ok=True)
    paths.state.chmod(0o700)
    with exclusive(paths.start_lock, 2 * START_SECONDS):
        if attachment := _connect_unless_gone(paths, START_SECONDS):
            return attachment
        with suppress(FileNotFoundError):
            paths.log.replace(paths.earlier_log)
        problem = current_platform().spawn(name, options, report, START_SECONDS)
        if attachment := _connect_unless_gone(paths, 0 if problem else START_SECONDS):
            return attachment
    raise DidNotStart(
        f"Desktop {name} did not start. {problem or why_stopped(name)}",
        f"Run {command('doctor')}, or see {paths.log}.",
    )


def _connect_unless_gone(paths: DesktopPaths, seconds: float) -> Attachment | None:
    """Sees a desktop through its start or its exit. One that gets through neither is ended."""
    attachment = None

    def is_decided() -> bool:
        nonlocal attachment
        attachment = _connect(paths)
        return bool(attachment or current_platform().pid(paths) is None)

    if not within(seconds, is_decided):
        current_platform().end(paths, STOP_SECONDS)
    return attachment
