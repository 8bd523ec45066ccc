"""The person's session, as found in the environment."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.config.paths import DesktopPaths
from deskhand.errors import DesktopDown
from deskhand.linux.data_folders import shared_data_path
from deskhand.linux.private.session import ACCESSIBILITY_VARIABLES
from deskhand.linux.process.children import Children

_RELAY = ("sh", "-c", "cat; exec cat >/dev/null")
# Only there can an app get keys in the background. With no name at all, it would try wayland-0.
_UNDER_XWAYLAND = {
    "WAYLAND_DISPLAY": "",
    "XDG_SESSION_TYPE": "x11",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    "MOZ_ENABLE_WAYLAND": "0",
    "ELECTRON_OZONE_PLATFORM_HINT": "x11",
    "SDL_VIDEODRIVER": "x11",
}


class HostSession:
    cookie = None

    def __init__(self, paths: DesktopPaths, children: Children) -> None:
        self.home = paths.home
        """Holds only the agent's browser profiles. Apps have the person's own home."""

        self.accessibility_note = paths.folder / "accessibility-was-off"
        self.environment = session_environment()
        self.is_wayland = bool(self.environment.get("WAYLAND_DISPLAY"))
        self._children = children

    def start_app(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        output: int = subprocess.DEVNULL,
        errors: int | None = None,
    ) -> subprocess.Popen[bytes]:
        """It is the person's from then on, and outlives us."""
        environment = {**self.environment, **ACCESSIBILITY_VARIABLES, **variables}
        if self.is_wayland and environment.get("DISPLAY"):
            environment |= _UNDER_XWAYLAND
        return self._children.start(
            command, environment, Path.home(), outlives_us=True, output=output, errors=errors
        )

    def output_pipe(self) -> tuple[int, int]:
        """Through a relay, which reads on once we have gone. Or the app would die as it printed."""
        (source, writer), (reader, output) = os.pipe(), os.pipe()
        try:
            self._children.start(
                _RELAY,
                {"PATH": os.defpath},
                Path("/"),
                outlives_us=True,
                source=source,
                output=output,
            )
        finally:
            os.close(source)
            os.close(output)
        return reader, writer

    def finish_starting(self) -> None:
        """It runs already."""

    def ended_server(self) -> str | None:
        return None

    def end_apps(self) -> None:
        """They stay, with whatever is unsaved in them."""


def session_environment() -> dict[str, str]:
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("DESKHAND_", "PYTHON"))
    }
    if not (environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY")):
        raise DesktopDown(
            "Neither DISPLAY nor WAYLAND_DISPLAY is set, so there is no host desktop here.",
            "An MCP client may need them, and XAUTHORITY, in its settings for this server.",
        )
    runtime = environment.setdefault("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}")
    environment.setdefault("DBUS_SESSION_BUS_ADDRESS", f"unix:path={runtime}/bus")
    return environment | {"XDG_DATA_DIRS": shared_data_path()}
