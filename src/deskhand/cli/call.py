"""`deskhand call`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from deskhand.cli.terminal import printable
from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import Settings, load_settings
from deskhand.environments import local
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply

# The names in agent/toolset.py, which is slow to import.
JOBS = ("computer_use_task", "routine")


def main(arguments: Namespace) -> int:
    settings = load_settings(**vars(arguments))
    if not arguments.tool:
        return _list_tools(settings)
    try:
        tool_arguments = _parse(sys.stdin.read() if arguments.json == "-" else arguments.json)
        if arguments.tool in JOBS:
            from deskhand.cli.jobs import call_here

            return call_here(settings, arguments.tool, tool_arguments)
        reply = local.call_once(settings.desktop, arguments.tool, tool_arguments, settings, _say)
        status = 0
    except ToolError as error:
        # A tool's error is its reply, and goes where a shell-driven agent looks for one.
        reply, status = Reply(str(error), error.image), 1
    print(printable(reply.text))
    if reply.image:
        path = Path(arguments.image or DesktopPaths(settings.desktop).state / "screenshot.png")
        try:
            path.write_bytes(reply.image)
        except OSError as error:
            raise ToolError(Code.INVALID_ARGUMENT, f"--image {path}: {error.strerror}.") from None
        print(f"image: {path}")
    return status


def _say(notice: str) -> None:
    print(printable(notice), file=sys.stderr, flush=True)


def _parse(text: str) -> dict[str, object]:
    try:
        parsed = json.loads(text.strip() or "{}", strict=False)
    except (ValueError, RecursionError) as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"The arguments are not JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise ToolError(Code.INVALID_ARGUMENT, 'The arguments must be an object: {"name": value}.')
    return parsed


def _list_tools(settings: Settings) -> int:
    from deskhand.agent.toolset import offered_tools

    for tool in offered_tools(settings):
        print(f"{tool.name}({', '.join(tool.schema['properties'])})")
        print("".join(f"    {line}\n" for line in tool.description.splitlines()))
    return 0
