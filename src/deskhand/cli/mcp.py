"""`deskhand mcp`."""

import asyncio
import signal
from argparse import Namespace

from deskhand.cli.lazy import load_libraries_lazily
from deskhand.config.settings import load_settings


def main(arguments: Namespace) -> int:
    settings = load_settings(**vars(arguments))
    # A thread blocks on standard input, so unwinding would hang. The desktop cancels the calls
    # of a client that has gone.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    load_libraries_lazily()
    from deskhand.mcp_server import serve_stdio

    asyncio.run(serve_stdio(settings))
    return 0
