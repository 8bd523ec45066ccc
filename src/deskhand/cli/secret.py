"""`deskhand secret`. These are the owner's."""

import getpass
import sys
from argparse import Namespace

from deskhand.config import secrets
from deskhand.errors import Code, ToolError


def main(arguments: Namespace) -> int:
    match arguments.action:
        case "set":
            name = arguments.name
            if arguments.value:
                raise ToolError(
                    Code.INVALID_ARGUMENT,
                    "Other users can read a command line, so a value is not taken from there.",
                    "Leave it out to be asked for it, or give it on standard input.",
                )
            place = secrets.check_secret(name, arguments.place)
            secrets.set_secret(secrets.OWNER, name, arguments.place, _value(name))
            print(f"Stored {secrets.reference(name)}, for {place} only.")
        case "remove":
            secrets.remove_secret(secrets.OWNER, arguments.name)
            print(f"Removed {arguments.name}.")
        case _:
            lines = (f"{n}  {place}" for n, place in secrets.list_secrets(secrets.OWNER).items())
            print("\n".join(lines) or "None yet. `deskhand secret set NAME --for SITE` adds one.")
    return 0


def _value(name: str) -> str:
    try:
        if sys.stdin.isatty():
            return getpass.getpass(f"Value of {name}: ")
        return sys.stdin.read(secrets.LONGEST_VALUE + 3).removesuffix("\n").removesuffix("\r")
    except (EOFError, UnicodeError):
        raise ToolError(Code.INVALID_ARGUMENT, "No text was given as the value.") from None
