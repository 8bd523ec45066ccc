"""Starts apps, and waits for their windows."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from deskhand.backend.types import App, Window
from deskhand.errors import Code, LaunchFailed, ToolError
from deskhand.linux.apps import bridges, browsers
from deskhand.linux.apps.entries import AppEntry, InstalledApps
from deskhand.linux.apps.output import StartOutput
from deskhand.linux.machine.packages import how_to_get_a_browser
from deskhand.linux.settle import Pulse
from deskhand.text import quote

_BROWSERS = "Chromium, Google Chrome or Firefox"
_LAUNCH_SECONDS = 60
# A launcher may hand over to another process and end, before that one has its window.
_HANDOVER_SECONDS = 10
# Other apps of a private desktop do without these daemons, and start sooner.
_WITH_TRASH = {"GIO_USE_VFS": "gvfs"}


class AppStarter(Protocol):
    """A private desktop's session, or the person's."""

    @property
    def home(self) -> Path:
        """Where the agent's browser profiles are kept."""

    @property
    def environment(self) -> Mapping[str, str]: ...

    def start_app(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        output: int = ...,
        errors: int | None = ...,
    ) -> subprocess.Popen[bytes]: ...

    def output_pipe(self) -> tuple[int, int]:
        """The end that we read, and the end that an app can print to for as long as it lives."""


class Launcher:
    def __init__(
        self,
        session: AppStarter,
        apps: InstalledApps,
        pulse: Pulse,
        windows: Callable[[], list[Window]],
    ) -> None:
        self._session = session
        self._apps = apps
        self._pulse = pulse
        self._windows = windows

    def browser(self, preference: str) -> App:
        found = [entry for entry in self._apps.entries().values() if browsers.is_browser(entry)]
        if preference:
            found = [entry for entry in found if entry is self._apps.find(preference)]
            if not found:
                problem = f"The browser setting, {quote(preference)}, is none of {_BROWSERS}."
                raise ToolError(Code.APP_NOT_FOUND, problem)
        elif not (found := [entry for entry in found if not browsers.is_snap(entry)]):
            raise ToolError(
                Code.APP_NOT_FOUND,
                f"Install {_BROWSERS}, and not as a snap.",
                f"The person can do that with: {how_to_get_a_browser()}",
            )
        running = {each.app.bundle_id for each in self._windows() if each.app.is_agents_browser}
        order = browsers.CHROMIUMS + browsers.FIREFOXES
        best = min(found, key=lambda e: (e.app.bundle_id not in running, order.index(e.program)))
        return replace(best.app, is_agents_browser=True)

    async def launch(
        self, app: App, urls: list[str], new_window: bool, pipe: int | None = None
    ) -> Window:
        """`pipe` is a socket on which Chromium is to speak the DevTools protocol."""
        entry = self._apps.entries()[app.bundle_id]
        if entry.needs_terminal:
            raise ToolError(
                Code.APP_NOT_FOUND, f"{quote(app.name)} is a terminal program and has no window."
            )
        if new_window and not browsers.is_browser(entry):
            # Whether it then gives one shows only later, and the caller must watch.
            new_window = False
            if command := entry.window_command:
                position = entry.file_position and len(command)
                entry = replace(entry, command=command, file_position=position)
        before = {window.number: window for window in self._windows()}

        def has(window: Window) -> bool:
            # An office suite shows a file in whichever of its apps fits.
            is_of_suite = urls and "Office" in entry.categories
            return app.has(window) or bool(is_of_suite and entry.program in window.app.aliases)

        running = set() if new_window else {each.pid for each in before.values() if has(each)}
        is_java = bridges.starts_java(entry.command)
        java = bridges.java_variables(self._session.environment) if is_java else {}
        process, output = self._start(entry, urls, new_window, pipe, java)

        def its_window() -> Window | None:
            for window in self._windows():
                is_its = has(window)
                if running and is_its and process.returncode is not None and not window.dialog:
                    return window
                # An import dialog may not say which app it belongs to.
                is_its |= window.pid in running or _session_of(window) == process.pid
                if window.number not in before and is_its:
                    return window
            return None

        deadline = time.monotonic() + _LAUNCH_SECONDS
        try:
            while not (window := its_window()):
                if process.returncode and java:
                    # A runtime that the app brings along may lack what the bridge needs.
                    output.forget()
                    java = {}
                    process, output = self._start(entry, urls, new_window, pipe, java)
                if process.returncode is not None:
                    deadline = min(deadline, time.monotonic() + _HANDOVER_SECONDS)
                if process.returncode or time.monotonic() > deadline:
                    raise _no_window(app, process.returncode, await output.last_words())
                await self._pulse.wait(0.1)
        finally:
            output.forget()
        return window

    def _start(
        self,
        entry: AppEntry,
        urls: list[str],
        new_window: bool,
        pipe: int | None,
        java: dict[str, str],
    ) -> tuple[subprocess.Popen[bytes], StartOutput]:
        home = self._session.home
        command = browsers.command_for(entry, home, urls, new_window, is_piped=pipe is not None)
        variables = browsers.VARIABLES | bridges.gtk2_variables(self._session.environment) | java
        variables |= _WITH_TRASH if entry.manages_files else {}
        reader, writer = self._session.output_pipe()
        output = StartOutput(reader)
        try:
            return self._session.start_app(command, variables, pipe or writer, writer), output
        except OSError as error:
            raise LaunchFailed(f"{quote(entry.app.name)} cannot start: {error}.") from None
        finally:
            os.close(writer)


def _session_of(window: Window) -> int | None:
    """Each app leads a process session of its own, which its children stay in."""
    try:
        return os.getsid(window.pid)
    except OSError:
        return None


def _no_window(app: App, status: int | None, last_words: str) -> ToolError:
    said = f" It printed {quote(last_words)}." if last_words else ""
    if status is None:
        return ToolError(
            Code.NOT_RESPONDING,
            f"{quote(app.name)} showed no window in {_LAUNCH_SECONDS} s.{said}",
            "List the windows later.",
        )
    ended = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
    advice = "Mend that, or tell the person." if said else "It gave no reason. Try another app."
    if "No usable sandbox" in last_words:
        advice = "Ask the person to run `deskhand doctor`, which gives the fix."
    return LaunchFailed(f"{quote(app.name)} {ended} and showed no window.{said}", advice)
