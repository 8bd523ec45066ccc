"""Linux's part of `deskhand doctor`."""

import shutil
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from deskhand.backend.doctor import CallTool, CheckFailed, Checklist, CheckSkipped, Fault
from deskhand.config.settings import Settings
from deskhand.linux.doctor import requirements
from deskhand.linux.machine import apparmor
from deskhand.linux.machine.packages import how_to_get_a_browser, how_to_install
from deskhand.linux.office.link import python_beside
from deskhand.linux.private.session import SERVERS


class LinuxDoctor:
    calculator = "org.gnome.Calculator"

    def programs(self, for_host: bool) -> str:
        if missing := requirements.missing(with_servers=not for_host):
            raise CheckFailed(
                f"Not found: {', '.join(missing)}.", how_to_install(*missing.values())
            )
        return ", ".join(requirements.needed(with_servers=not for_host))

    def libreoffice(self) -> str:
        if not (program := shutil.which("soffice") or shutil.which("libreoffice")):
            raise CheckSkipped("not installed")
        python = python_beside(Path(program).resolve())
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(
                [python, "-I", "-c", "import uno"], check=True, capture_output=True, timeout=30
            )
            return f"{python} has uno, which reads its documents whole"
        raise CheckFailed(
            f"{python} cannot import uno, so only what is in view of a document can be read.",
            how_to_install("python3-uno"),
        )

    def fix(self, fault: Fault) -> str:
        match fault:
            case "start":
                return how_to_install(*SERVERS.values(), "xkb-data", "at-spi2-core", again=True)
            case "no calculator":
                return how_to_install("gnome-calculator")
            case "read":
                return how_to_install("gnome-calculator", "at-spi2-core", again=True)
            case "keys":
                return how_to_install("xkb-data", "x11-xkb-utils", "openbox", again=True)
            case "capture":
                return how_to_install(SERVERS["Xvnc"], again=True)
            case "confinement":
                return _how_to_confine()
            case "no browser":
                return how_to_get_a_browser()
            case "browser":
                if allow := apparmor.how_to_allow():
                    return f"{allow}\nAppArmor keeps a browser's own sandbox from starting in ours."
                return "Reinstall that browser, or name another in DESKHAND_BROWSER."

    def try_host(
        self, checklist: Checklist, call: CallTool, settings: Callable[[], Settings]
    ) -> None:
        # These load libxcb as they are imported.
        from deskhand.linux.doctor import compositor, host, running_apps

        with ExitStack() as cleanup:
            trial = host.HostTrial(call, cleanup)
            checklist.check("session", trial.session)
            checklist.check("desktop", trial.start, needs=("settings", "folders", "session"))
            if trial.is_wayland:
                checklist.check("compositor", compositor.link, needs=("desktop",))
            checklist.check(
                "apps", lambda: running_apps.trees(call, settings()), needs=("desktop",)
            )
            checklist.check("input", trial.give_input, needs=("desktop",))
            checklist.check("screenshot", trial.capture, needs=("desktop",))


def _how_to_confine() -> str:
    if packages := requirements.missing_for_confinement():
        return how_to_install(*packages)
    return apparmor.how_to_allow() or (
        "Let this user make user namespaces and open /dev/net/tun, or use the container "
        "(scripts/container). To go without, set `confine = false`."
    )
