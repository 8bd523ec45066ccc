"""Ubuntu's limit on user namespaces, and the copy of bubblewrap that allow-sandbox frees of it."""

import os
import subprocess
from contextlib import suppress

from deskhand.linux.machine.commands import script, script_command

_ALLOWED_COPY = "/usr/local/libexec/deskhand/bwrap"


def bubblewrap() -> str:
    return _ALLOWED_COPY if os.access(_ALLOWED_COPY, os.X_OK) else "bwrap"


def how_to_allow() -> str:
    """Empty unless AppArmor is in the way."""
    with suppress(OSError, subprocess.CalledProcessError):
        subprocess.run(["bash", script("allow-sandbox"), "--needed"], check=True)
        return script_command("allow-sandbox")
    return ""
