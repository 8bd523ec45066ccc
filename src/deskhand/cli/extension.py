"""`deskhand extension`."""

from argparse import Namespace

from deskhand.platforms import current_platform


def main(arguments: Namespace) -> int:
    print(current_platform().set_extension(installed=arguments.action == "install"))
    return 0
