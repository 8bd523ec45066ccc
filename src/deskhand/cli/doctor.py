"""`deskhand doctor`."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable

from deskhand.backend.doctor import Checklist, CheckSkipped, Doctor
from deskhand.cli.checks import installation
from deskhand.cli.checks.host_desktop import host_calls
from deskhand.cli.checks.private_desktop import PrivateTrial
from deskhand.config.paths import HOST
from deskhand.config.settings import Settings, load_settings
from deskhand.environments import local
from deskhand.errors import ToolError
from deskhand.platforms import current_platform


def main(arguments: Namespace) -> int:
    def settings() -> Settings:
        return load_settings(**vars(arguments))

    # The scratch desktop has windows open, so it would never leave by itself.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    checklist, doctor = Checklist(), current_platform().doctor()
    checklist.check("command", installation.command)
    checklist.check("settings", lambda: installation.settings(arguments))
    checklist.check("variables", installation.variables)
    checklist.check("guidance", installation.guidance_files)
    checklist.check("folders", installation.folders)
    if _is_for_host(arguments):
        _try_host(checklist, doctor, settings)
    else:
        _try_private_desktop(checklist, doctor, settings)
    checklist.check("libreoffice", doctor.libreoffice)
    checklist.check("model", lambda: _try_model(settings()), needs=("settings",))
    print(f"\nFailed: {', '.join(checklist.failed)}." if checklist.failed else "\nNothing failed.")
    return 1 if checklist.failed else 0


def _is_for_host(arguments: Namespace) -> bool:
    try:
        return load_settings(**vars(arguments)).desktop == HOST
    except ToolError:
        return bool(arguments.desktop == HOST)


def _try_private_desktop(
    checklist: Checklist, doctor: Doctor, settings: Callable[[], Settings]
) -> None:
    checklist.check("programs", lambda: doctor.programs(for_host=False))
    with local.scratch_desktop("doctor") as name:
        trial = PrivateTrial(name, doctor)
        checklist.check("desktop", trial.start, needs=("settings", "folders", "programs"))
        checklist.check("confinement", trial.confinement, needs=("desktop",))
        checklist.check("accessibility", trial.read, needs=("desktop",))
        checklist.check("input", trial.give_input, needs=("accessibility",))
        checklist.check("screenshot", trial.capture, needs=("accessibility",))
        checklist.check("browser", lambda: trial.browse(settings().browser), needs=("desktop",))


def _try_host(checklist: Checklist, doctor: Doctor, settings: Callable[[], Settings]) -> None:
    checklist.check("programs", lambda: doctor.programs(for_host=True))
    if "programs" not in checklist.failed:
        with host_calls() as call:
            doctor.try_host(checklist, call, settings)


def _try_model(settings: Settings) -> str:
    if not (settings.model or settings.model_url):
        raise CheckSkipped("none is named, and only tasks need one (--model provider:name)")
    from deskhand.cli.checks import model  # Slow to import.

    return model.tool_call(settings)
