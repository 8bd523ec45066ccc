"""`deskhand stop`."""

from argparse import Namespace

from deskhand.cli.terminal import is_attended, printable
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
    if not names:
        print("No desktop is running.")
    status = 0
    for name in names:
        lines = local.open_work(name).lines()
        listing = printable("".join(f"\n  {line}" for line in lines))
        if lines and is_attended() and not arguments.yes:
            if not _agrees(name, listing):
                print(f"{name} keeps running.")
                status = 1
                continue
            listing = ""
        loss = listing and f" That ended these, with whatever was unsaved in them:{listing}"
        print(f"Stopped {name}.{loss}" if local.stop(name) else f"{name} is not running.")
    return status


def _agrees(name: str, listing: str) -> bool:
    import asyncio

    from deskhand.cli.prompts import confirm, say

    say(f"Stopping {name} ends these. Deskhand cannot tell whether their work is saved.{listing}")
    return asyncio.run(confirm(f"Stop {name}, and lose what is unsaved?"))
