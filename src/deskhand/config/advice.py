"""How an error's advice names a setting or a command, for whoever will read it.

People in the Control UI have a Settings page, and no flags. Their shell may not know `deskhand`.
"""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from deskhand.config.paths import chosen_home
from deskhand.config.settings import VARIABLES, config_file

_ON_SETTINGS_PAGE = {"model", "model_url", "model_key", "text_only", "max_cost"}
_gateway_flags: Mapping[str, object] | None = None


def address_control_ui(flags: Mapping[str, object]) -> None:
    """For the rest of this process, which is a Gateway with these flags."""
    global _gateway_flags
    _gateway_flags = flags


def is_for_control_ui() -> bool:
    return _gateway_flags is not None


def where(setting: str) -> str:
    """Ends a sentence such as "Raise it …"."""
    flag, variable = f"--{setting.replace('_', '-')}", VARIABLES[setting]
    if _gateway_flags is None:
        return f"with {flag}"
    # These beat the Settings page and the file.
    if _gateway_flags.get(setting) is not None:
        return f"where the Gateway is started, with {flag}"
    if os.environ.get(variable, "").strip():
        return f"where the Gateway is started, with {variable}"
    if setting in _ON_SETTINGS_PAGE:
        return "in Settings"
    return f"as `{setting}` in {config_file()}"


def command(arguments: str) -> str:
    """In a Gateway, it is spelled so that it works in another shell."""
    if not is_for_control_ui():
        return f"`deskhand {arguments}`"
    program = "deskhand" if is_on_path() else shlex.quote(str(Path(sys.argv[0]).absolute()))
    home = f"DESKHAND_HOME={shlex.quote(str(chosen))} " if (chosen := chosen_home()) else ""
    return f"`{home}{program} {arguments}`"


def respelled(advice: str) -> str:
    """A desktop's advice, which is written with no knowledge of its reader."""
    return re.sub(r"`deskhand ([a-z][a-z -]*)`", lambda found: command(found[1]), advice)


def is_on_path() -> bool:
    """Whether typing `deskhand` runs this very program."""
    found = shutil.which("deskhand")
    return bool(found and Path(found).resolve() == Path(sys.argv[0]).resolve())
