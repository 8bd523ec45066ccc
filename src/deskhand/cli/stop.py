"""`deskhand stop`."""

from argparse import Namespace

from deskhand.environments import local
from deskhand.settings import load_settings


def main(arguments: Namespace) -> int:
    if arguments.all:
        names = [each.name for each in local.list_desktops() if each.pid]
    else:
        names = [load_settings(**vars(arguments)).desktop]
    for name in names:
        print(f"Stopped {name}." if local.stop(name) else f"{name} is not running.")
    if not names:
        print("No desktop is running.")
    return 0
