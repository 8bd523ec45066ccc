"""A private desktop's servers: X, the session bus and the window manager."""

import os
import pwd
import secrets
import shutil
import struct
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from deskhand.config.paths import DesktopPaths
from deskhand.errors import DesktopDown
from deskhand.linux import locales
from deskhand.linux.data_folders import shared_data_path
from deskhand.linux.private.home import SKELETON
from deskhand.linux.private.libreoffice_recovery import forget_empty_recoveries
from deskhand.linux.process.children import Children, ask_to_end

SCREEN = "1440x900"

# Debian's and Ubuntu's package for each program.
SERVERS = {
    "Xvnc": "tigervnc-standalone-server",
    "dbus-daemon": "dbus",
    "openbox": "openbox",
}

# Each toolkit has its own switch.
ACCESSIBILITY_VARIABLES = {
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "SAL_USE_VCLPLUGIN": "gtk3",
}
_APP_VARIABLES = {
    **ACCESSIBILITY_VARIABLES,
    # Fedora and Arch prefer dbus-broker, which asks the person's systemd to start the registry.
    "ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon",
    "XDG_SESSION_TYPE": "x11",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    # There is no GPU, and no portal or volume monitor to wait for.
    "GSK_RENDERER": "cairo",
    "GIO_USE_VFS": "local",
    "GVFS_DISABLE_FUSE": "1",
    "ADW_DISABLE_PORTAL": "1",
    "GTK_OVERLAY_SCROLLING": "0",
}


class PrivateSession:
    def __init__(
        self, paths: DesktopPaths, runtime: Path, children: Children, proxy: str = ""
    ) -> None:
        """Starts X and the bus, which come up while the caller gets on with its imports."""
        self.home = paths.home
        self._children = children
        self._servers: dict[str, subprocess.Popen[bytes]] = {}
        self._workspace = paths.workspace
        self._runtime = runtime
        self.vnc_socket = runtime / "vnc"
        self.vnc_password = secrets.token_bytes(8)
        """In the obscured form of a password file, for which any eight bytes will do."""

        self.cookie = secrets.token_bytes(16)
        self.environment = self._clean_environment() | _proxy_variables(proxy)
        self._x_server_report = self._start_x_server()
        address = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self._bus_report = self._start_reporting(
            ["dbus-daemon", "--session", "--nofork", f"--address={address}", "--print-address"],
            # The services that it starts would print what their apps show.
            log=False,
        )

    def start_app(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        output: int = subprocess.DEVNULL,
        errors: int | None = None,
    ) -> subprocess.Popen[bytes]:
        self._workspace.mkdir(exist_ok=True)
        environment = {**self.environment, **variables}
        return self._children.start(
            command, environment, self._workspace, output=output, errors=errors
        )

    def output_pipe(self) -> tuple[int, int]:
        return os.pipe()

    def finish_starting(self) -> None:
        forget_empty_recoveries(self.home)
        _wait_for_report(self._x_server_report, "The X server")
        self._start(["openbox", "--sm-disable", "--config-file", str(SKELETON / "openbox.xml")])
        _wait_for_report(self._bus_report, "The session bus")

    def ended_server(self) -> str | None:
        """Says which server has ended, if one has."""
        x_server = self._servers["Xvnc"]
        # A dying process has no command line. Its clients may end before it has, and are no cause.
        if x_server.returncode is None and not Path(f"/proc/{x_server.pid}/cmdline").read_bytes():
            return None
        for program, server in self._servers.items():
            if server.returncode is not None and server.returncode < 0:
                return f"{program} was ended by signal {-server.returncode}."
            if server.returncode is not None:
                return f"{program} ended with status {server.returncode}."
        return None

    def end_apps(self) -> None:
        """While X and the buses still run, so that apps leave in order and keep their state."""
        self._children.reap()
        _x_socket(self.environment["DISPLAY"]).unlink(missing_ok=True)  # A killed X leaves it.
        ask_to_end(self._children.pids - {server.pid for server in self._servers.values()})

    def _clean_environment(self) -> dict[str, str]:
        kept = ("PATH", "TZ")
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        environment |= locales.utf8_variables()
        # A container's user may have no account.
        with suppress(KeyError):
            account = pwd.getpwuid(os.getuid())
            environment |= {"USER": account.pw_name, "LOGNAME": account.pw_name}
            environment["SHELL"] = account.pw_shell
        return {
            "PATH": os.defpath,
            **environment,
            **_APP_VARIABLES,
            "HOME": str(self.home),
            "DISPLAY": _free_display(),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self._runtime / 'bus'}",
            "XDG_RUNTIME_DIR": str(self._runtime),
            "XAUTHORITY": str(self._runtime / "Xauthority"),
            "XDG_DATA_DIRS": shared_data_path(),
            # Defaults that suit an agent, below whatever the home folder says.
            "XDG_CONFIG_DIRS": f"{SKELETON / 'config'}:/etc/xdg",
        }

    def _start_x_server(self) -> int:
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", self.cookie)
        any_host = b"\xff\xff"
        entry = any_host + b"".join(struct.pack(">H", len(field)) + field for field in fields)
        (self._runtime / "Xauthority").write_bytes(entry)
        (self._runtime / "vncpasswd").write_bytes(self.vnc_password)
        command = ["Xvnc", self.environment["DISPLAY"], "-geometry", SCREEN, "-depth", "24"]
        command += ["-auth", self.environment["XAUTHORITY"], "-nolisten", "tcp"]
        command += ["-noreset", "-s", "0"]
        command += ["-rfbport", "-1", "-rfbunixpath", str(self.vnc_socket)]
        command += ["-SecurityTypes", "VncAuth", "-PasswordFile", str(self._runtime / "vncpasswd")]
        command += ["-AlwaysShared", "-AcceptSetDesktopSize=0"]
        # Filled text passes through the clipboard, and would replace a viewer's own.
        command += ["-SendCutText=0"]
        return self._start_reporting([*command, "-displayfd"])

    def _start_reporting(self, command: list[str], log: bool = True) -> int:
        """Starts a server whose last option takes the descriptor that it reports to."""
        reader, writer = os.pipe()
        self._start([*command, str(writer)], keep_fds=(writer,), log=log)
        os.close(writer)
        return reader

    def _start(self, command: list[str], keep_fds: tuple[int, ...] = (), log: bool = True) -> None:
        program = command[0]
        if not shutil.which(program):
            raise DesktopDown(f"{program} is missing: install the {SERVERS[program]} package.")
        if program == "dbus-daemon":
            # Anaconda puts its own first on PATH, whose configuration a confined desktop lacks.
            command = [shutil.which(program, path=os.defpath) or program, *command[1:]]
        self._servers[program] = self._children.start(
            command, self.environment, self.home, keep_fds=keep_fds, log=log
        )


def _proxy_variables(proxy: str) -> dict[str, str]:
    """Both browsers heed these too."""
    variables = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "localhost,127.0.0.1,::1"}
    return variables | {name.upper(): value for name, value in variables.items()} if proxy else {}


def _wait_for_report(pipe: int, server: str) -> None:
    with os.fdopen(pipe) as lines:
        if not lines.readline():
            raise DesktopDown(f"{server} ended as it started.")


def _free_display() -> str:
    """Left to choose, X takes :0 from a server that it cannot see in another network namespace."""
    while True:
        display = f":{100 + secrets.randbelow(59_000)}"
        if not _x_socket(display).exists():
            return display


def _x_socket(display: str) -> Path:
    return Path("/tmp/.X11-unix", display.replace(":", "X"))
