"""`deskhand serve`."""

import asyncio
import os
import threading
import webbrowser
from argparse import Namespace

from deskhand.config import advice
from deskhand.gateway.auth.links import invitation
from deskhand.gateway.server import serve


def main(arguments: Namespace) -> int:
    def on_ready(address: str, link: str) -> None:
        print(f"Deskhand is at {address}. Ctrl-C stops it.")
        print(f"If you are ever signed out, {advice.command('user link')} prints a new link.")
        print(invitation(link), flush=True)
        # With no display, a text browser would take over the terminal.
        if not arguments.no_open and os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    asyncio.run(serve(vars(arguments), on_ready))
    return 0
