"""Chooses the platform. No other module outside a platform's folder imports it."""

import sys

from deskhand.backend.platform import Platform
from deskhand.errors import Unavailable


def current_platform() -> Platform:
    if sys.platform == "linux":
        from deskhand.linux.platform import LinuxPlatform

        return LinuxPlatform()
    raise Unavailable(f"Deskhand has no desktops on {sys.platform}.", "Run it on Linux.")
