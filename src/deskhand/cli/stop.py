"""`deskhand stop`."""

from argparse import Namespace

from deskhand.config.settings import load_settings
from deskhand.environments import local
from deskhand.errors import Code, ToolError


def main(arguments: Namespace) -> int:
    if arguments.all and arguments.desktop is not None:
        raise ToolError(Code.INVALID_ARGUMENT, "Give either --all or --desktop, not both.")
    if arguments.all:
        names = [each.name for each in local.list_desktops() if each.pid is not None]
    elif arguments.desktop is not None:
        # Without the settings, so that a mistake in them keeps no desktop from being stopped.
        names = [arguments.desktop]
    else:
        names = [load_settings().desktop]
    for name in names:
        print(f"Stopped {name}." if local.stop(name) else f"{name} is not running.")
    if not names:
        print("No desktop is running.")
    return 0
