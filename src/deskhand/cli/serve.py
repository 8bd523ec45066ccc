"""`deskhand serve`."""

import asyncio
import os
import threading
import webbrowser
from argparse import Namespace

from deskhand.gateway.auth.sign_in import LINK_MINUTES
from deskhand.gateway.server import serve


def main(arguments: Namespace) -> int:
    def on_ready(address: str, code: str) -> None:
        link = f"{address}/#signin={code}"
        print(f"Deskhand is at {address}. Ctrl-C stops it.")
        print(f"Sign in with this link, which works once, for {LINK_MINUTES} minutes:")
        print(f"  {link}", flush=True)
        # With no display, a text browser would take over the terminal.
        if not arguments.no_open and os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    asyncio.run(serve(vars(arguments), on_ready))
    return 0
