"""The one user that a confined desktop knows.

Root becomes an ordinary user there: xterm quits when root may not set its groups, and Chromium
gives root no sandbox. The entries are our own, because LDAP and the like are out of reach.
"""

import os
from pathlib import Path

_IN_PLACE_OF_ROOT = 1000


def options() -> list[str]:
    user, group = _ids()
    return ["--uid", str(user), "--gid", str(group)]


def files(home: Path) -> dict[Path, str]:
    user, group = _ids()
    # The format has no way to escape these.
    folder = "/" if {":", "\n"} & set(str(home)) else home
    return {
        Path("/etc/passwd"): f"deskhand:x:{user}:{group}::{folder}:/bin/bash\n"
        "nobody:x:65534:65534::/:/bin/false\n",
        Path("/etc/group"): f"deskhand:x:{group}:\nnogroup:x:65534:\n",
    }


def _ids() -> tuple[int, int]:
    return os.getuid() or _IN_PLACE_OF_ROOT, os.getgid() or _IN_PLACE_OF_ROOT
