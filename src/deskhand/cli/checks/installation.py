"""The person's files and variables."""

import difflib
import os
import shlex
import shutil
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from deskhand.backend.doctor import CheckFailed, CheckSkipped
from deskhand.config.advice import is_on_path
from deskhand.config.paths import DesktopPaths, config_folder
from deskhand.config.settings import PASSWORD_PREFIX, VARIABLES, config_file, load_settings
from deskhand.desktop.policy.blocklist import without_an_app
from deskhand.desktop.read import guidance
from deskhand.errors import ToolError
from deskhand.platforms import current_platform
from deskhand.text import quote

_OF_THE_CONTAINER_SCRIPT = ("DESKHAND_CONTAINER", "DESKHAND_ENGINE")


def command() -> str:
    """Our messages call it `deskhand`."""
    ours, found = Path(sys.argv[0]).absolute(), shutil.which("deskhand")
    if found and is_on_path():
        return found
    problem = f"`deskhand` is another copy, {found}" if found else "`deskhand` is not on your PATH"
    raise CheckSkipped(f"{problem}. Where a message names it, type {shlex.quote(str(ours))}")


def settings(arguments: Namespace) -> str:
    try:
        blocked = load_settings(**vars(arguments)).blocked_apps
    except ToolError as error:
        raise CheckFailed(error.message, "Correct that, or remove it to get the default.") from None
    lines = [str(config_file()) if config_file().exists() else f"defaults; no {config_file()}"]
    idle = without_an_app(blocked, current_platform().installed_apps() if blocked else ())
    lines += [f"{quote(each)} in blocked_apps matches no installed app." for each in idle]
    return "\n".join(lines)


def variables() -> str:
    """A misspelt variable does nothing, and nothing else would say so."""
    known = {"DESKHAND_HOME", *_OF_THE_CONTAINER_SCRIPT, *VARIABLES.values()}
    given = sorted(name for name in os.environ if name.startswith("DESKHAND_"))
    unknown = [name for name in given if name not in known and not name.startswith(PASSWORD_PREFIX)]

    def fix(name: str) -> str:
        if name == "DESKHAND_UNBLOCKED_APPS":
            return f"Unset {name}: unblocked_apps counts only in {config_file()}."
        near = difflib.get_close_matches(name, known, 1, 0.85)
        return f"Rename {name} to {near[0]}." if near else f"Unset {name}."

    if unknown:
        raise CheckFailed(
            f"Deskhand does not read {', '.join(unknown)}.", " ".join(map(fix, unknown))
        )
    return ", ".join(given) or "none set"


def guidance_files() -> str:
    folder = config_folder() / "guidance"
    files = sorted(folder.glob("*.toml")) if os.access(folder, os.R_OK) else []
    problems = []
    for path in files:
        try:
            guidance.load(path)
        except ValueError as error:
            problems.append(f"{path}: {error}.")
    if problems:
        raise CheckFailed("\n".join(problems), "Correct or delete each file named. It is not used.")
    return f"{len(files)} of your own in {folder}"


def folders() -> str:
    paths = DesktopPaths("main")
    both = paths.folder.parent, paths.state.parent
    for folder in both:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"A full disk still takes an empty file.")
        except OSError as error:
            raise CheckFailed(
                f"{folder} cannot be written: {error.strerror}.",
                "Make it a folder that you can write, or set DESKHAND_HOME to one.",
            ) from None
    return " and ".join(map(str, both))
