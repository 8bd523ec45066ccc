"""`deskhand doctor`."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack

from deskhand.backend.doctor import Report, Skip
from deskhand.cli.checks import installation
from deskhand.cli.checks.desktop import Trial
from deskhand.config.paths import HOST
from deskhand.config.settings import Settings, load_settings
from deskhand.environments import local
from deskhand.errors import ToolError


def main(arguments: Namespace) -> int:
    def settings() -> Settings:
        return load_settings(**vars(arguments))

    # The scratch desktop has windows open, so it would never leave by itself.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    report = Report()
    report.check("settings", lambda: installation.settings(arguments))
    report.check("variables", installation.variables)
    report.check("guidance", installation.guidance_files)
    report.check("folders", installation.folders)
    if _is_for_host(arguments):
        _try_host(report, settings)
    else:
        _try_private_desktop(report, settings)
    report.check("model", lambda: _try_model(settings()), needs=("settings",))
    print(f"\nFailed: {', '.join(report.failed)}." if report.failed else "\nNothing failed.")
    return 1 if report.failed else 0


def _is_for_host(arguments: Namespace) -> bool:
    try:
        return load_settings(**vars(arguments)).desktop == HOST
    except ToolError:
        return bool(arguments.desktop == HOST)


def _try_private_desktop(report: Report, settings: Callable[[], Settings]) -> None:
    report.check("programs", installation.programs)
    with local.scratch_desktop("doctor") as name:
        trial = Trial(name)
        report.check("desktop", trial.start, needs=("settings", "folders", "programs"))
        report.check("confinement", trial.confinement, needs=("desktop",))
        report.check("accessibility", trial.read, needs=("desktop",))
        report.check("input", trial.give_input, needs=("accessibility",))
        report.check("screenshot", trial.capture, needs=("accessibility",))
        report.check("browser", lambda: trial.browse(settings().browser), needs=("desktop",))


def _try_host(report: Report, settings: Callable[[], Settings]) -> None:
    report.check("programs", lambda: installation.programs(with_servers=False))
    if "programs" in report.failed:
        return
    # These load libxcb as they are imported.
    from deskhand.linux.doctor import host, running_apps

    with ExitStack() as cleanup:
        trial = host.HostTrial(cleanup)
        report.check("session", trial.session)
        report.check("desktop", trial.start, needs=("settings", "folders", "session"))
        report.check("apps", lambda: running_apps.trees(settings()), needs=("desktop",))
        report.check("input", trial.give_input, needs=("desktop",))
        report.check("screenshot", trial.capture, needs=("desktop",))


def _try_model(settings: Settings) -> str:
    if not (settings.model or settings.model_url):
        raise Skip("none is named, and only tasks need one (--model provider:name)")
    from deskhand.cli.checks import model  # Slow to import.

    return model.tool_call(settings)
