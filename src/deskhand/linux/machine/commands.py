"""Commands for the person to type."""

import os
import shlex
import shutil
from pathlib import Path


def as_root(command: str) -> str:
    """Root often has no sudo."""
    return command if os.geteuid() == 0 and not shutil.which("sudo") else f"sudo {command}"


def script(name: str) -> Path:
    return Path(__file__).with_name(name)


def script_command(name: str) -> str:
    return as_root(f"bash {shlex.quote(str(script(name)))}")
