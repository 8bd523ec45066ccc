"""The command line. Each command imports what it needs, because `call` must start fast."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence

from deskhand.errors import ToolError

INTERRUPTED = 130
READER_LEFT = 141


def main() -> int:
    # Or searching a provider's SDK for garbage, as it loads and at exit, takes a third of the time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal is UTF-8.
    parser = build_parser(sys.argv[1:2])
    arguments = parser.parse_args()
    if arguments.version:
        from importlib.metadata import version

        print(f"deskhand {version('deskhand')}")
        return 0
    if not arguments.command:
        parser.print_help()
        return 0
    try:
        command = importlib.import_module(f"deskhand.cli.{arguments.command}")
        status: int = command.main(arguments)
        sys.stdout.flush()
    except ToolError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # As in `deskhand call … | head`. Python would flush once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_LEFT
    return status


def build_parser(first_word: Sequence[str] = ()) -> argparse.ArgumentParser:
    """If the first word is a command, the others are left out: they take 10 ms to declare."""
    parser = argparse.ArgumentParser(
        "deskhand", description="Let an AI agent work real desktop apps."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    _add_desktop(parser, default=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in _COMMANDS.keys() & first_word or _COMMANDS:
        summary, add_arguments = _COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary)
        _add_desktop(command, default=argparse.SUPPRESS)
        add_arguments(command)
    return parser


def _add_run(run: argparse.ArgumentParser) -> None:
    run.add_argument("goal", metavar="GOAL")
    run.add_argument("--json", action="store_true", help="print the result as JSON")
    run.add_argument(
        "--no-share", action="store_true", help="do not look for your files in the goal"
    )
    _add_saving(run, "if it is achieved, keep it as a routine", "name a value of that routine")
    _add_model(run)


def _add_serve(serve: argparse.ArgumentParser) -> None:
    serve.add_argument("--host", help="the address to listen on; default: 127.0.0.1")
    serve.add_argument("--port", help="default: 7878; 0 takes any free one")
    serve.add_argument("--public-url", metavar="URL", help="its address behind a proxy")
    serve.add_argument("--portal-url", metavar="URL", help="such as https://*.apps.example.org")
    serve.add_argument("--portal-port", help="where that wildcard domain arrives; default: 7879")
    serve.add_argument("--no-open", action="store_true", help="do not open a browser")
    _add_model(serve)


def _add_call(call: argparse.ArgumentParser) -> None:
    call.add_argument("tool", metavar="TOOL", nargs="?", help="leave it out to list the tools")
    call.add_argument(
        "json", metavar="JSON", nargs="?", default="{}", help="its arguments; - for standard input"
    )
    call.add_argument("--image", metavar="FILE", help="where to save a screenshot")
    _add_model(call)


def _add_stop(stop: argparse.ArgumentParser) -> None:
    stop.add_argument("--all", action="store_true", help="stop every desktop")
    stop.add_argument("--yes", action="store_true", help="do not ask about windows and jobs")


def _add_routine_commands(routine: argparse.ArgumentParser) -> None:
    actions = routine.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help="list the routines and their parameters")
    actions.add_parser("show", help="print and check its file").add_argument("name", metavar="NAME")
    run = actions.add_parser("run", help="replay it; exits 0 only if it was achieved")
    run.add_argument("name", metavar="NAME")
    run.add_argument("--json", action="store_true", help="print the result as JSON")
    run.add_argument("--no-mend", action="store_true", help="never let a model take over")
    run.add_argument("--each", metavar="FILE.csv", help="run it once for each row that has not run")
    run.add_argument("--encoding", help="of that file; default: utf-8")
    run.add_argument(
        "--every-row", action="store_true", help="even one with an empty cell, or called Total"
    )
    run.add_argument(
        "--retry",
        metavar="LINE",
        type=int,
        nargs="*",
        help="run that file's failed and unsure rows again, or only these",
    )
    run.add_argument(
        "--accept-changes", action="store_true", help="run new rows, though finished ones are gone"
    )
    _add_saving(run, "if a model mends it, keep the result", "give a parameter")
    _add_desktop(run, default=argparse.SUPPRESS)
    _add_model(run)


def _add_saving(parser: argparse.ArgumentParser, saving: str, setting: str) -> None:
    parser.add_argument(
        "--set", metavar="KEY=VALUE", action="append", default=[], help=f"{setting}; may repeat"
    )
    parser.add_argument("--save-as", metavar="NAME", help=saving)
    parser.add_argument("--replace", action="store_true", help="even if that name is taken")


def _add_user_commands(user: argparse.ArgumentParser) -> None:
    actions = user.add_subparsers(dest="action", metavar="ACTION", required=True)
    scopes = "separated by commas: read, write, approvals, admin"
    add = actions.add_parser("add", help="make a profile, and print its token once")
    add.add_argument("name", metavar="NAME")
    add.add_argument("--scopes", default="operator.write", help=f"{scopes}; default: write")
    listing = actions.add_parser("list", help="list the people and their scopes")
    for each in (add, listing):
        each.add_argument("--json", action="store_true", help="print the result as JSON")
    actions.add_parser("remove", help="end a person's access").add_argument("name", metavar="NAME")
    link = actions.add_parser("link", help="print a new sign-in link for the running Gateway")
    link.add_argument("name", metavar="NAME", nargs="?", help="whom it signs in; default: owner")
    change = actions.add_parser("set-scopes", help="change what a person may do")
    change.add_argument("name", metavar="NAME")
    change.add_argument("scopes", metavar="SCOPES", help=scopes)


def _add_secret_commands(secret: argparse.ArgumentParser) -> None:
    actions = secret.add_subparsers(dest="action", metavar="ACTION", required=True)
    store = actions.add_parser("set", help="store one, from a hidden prompt or standard input")
    store.add_argument("name", metavar="NAME")
    store.add_argument("value", nargs="*", help=argparse.SUPPRESS)  # Only to be refused.
    store.add_argument(
        "--for",
        dest="place",
        metavar="SITE_OR_APP",
        required=True,
        help="the only place it is entered: example.org, http://host:8080 or app:NAME",
    )
    actions.add_parser("list", help="list the names, and where each may go")
    actions.add_parser("remove", help="delete one").add_argument("name", metavar="NAME")


def _add_extension_commands(extension: argparse.ArgumentParser) -> None:
    actions = extension.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("install", help="install or update it, for this user")
    actions.add_parser("remove", help="stop it and delete it")


def _add_desktop(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument("--desktop", metavar="NAME", default=default, help="default: main")


def _add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="provider:name, or a plain name with --model-url")
    parser.add_argument("--model-url", metavar="URL", help="an OpenAI-compatible server")
    parser.add_argument(
        "--text-only", action="store_true", default=None, help="the model takes no images"
    )
    parser.add_argument("--max-steps", metavar="N", help="a task's budget of tool calls")
    parser.add_argument("--max-seconds", metavar="N", help="a task's budget of time")
    parser.add_argument("--max-cost", metavar="USD", help="a task's budget in US dollars")
    for flag, use in (("--share", "read and change"), ("--share-read-only", "read")):
        parser.add_argument(
            flag, metavar="DIR", action="append", help=f"let the desktop {use} a folder; may repeat"
        )
    parser.add_argument(
        "--reach",
        metavar="HOST[:PORT]",
        action="append",
        help="open a private address, a range or localhost to the desktop; may repeat",
    )
    parser.add_argument(
        "--allow", metavar="APP", action="append", help="approve an app ahead of time; may repeat"
    )


_COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "run": ("Pursue a goal with a model. Exits 0 only if it was achieved.", _add_run),
    "routine": ("Replay saved work, with no model.", _add_routine_commands),
    "serve": ("Serve the Control UI, the Gateway protocol and MCP on one port.", _add_serve),
    "user": ("Manage who can sign in to the Gateway.", _add_user_commands),
    "secret": ("Store passwords that tasks enter by name, unseen.", _add_secret_commands),
    "mcp": ("Serve the tools over MCP on standard input and output.", _add_model),
    "call": ("Call one tool. Element IDs last from call to call.", _add_call),
    "desktops": ("List the desktops and their home folders.", lambda _: None),
    "stop": ("Stop a desktop and its apps. Unsaved work in them is lost.", _add_stop),
    "extension": ("Let GNOME Shell keep your focus under Wayland.", _add_extension_commands),
    "doctor": ("Try every part, and say how to fix each that fails.", _add_model),
}
