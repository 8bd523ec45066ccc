"""`scripts/web-apps`."""

import argparse
import signal
import sys
from contextlib import ExitStack, suppress

from evals.web.apps import INSTALL, Django, start


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/web-apps", description="Serves the web set's apps on loopback until interrupted."
    )
    parser.add_argument("names", nargs="*", metavar="APP", help=f"{', '.join(INSTALL)}; else all")
    parser.add_argument("--install", action="store_true", help="install them, and serve none")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(INSTALL):
        parser.error(f"there is no app {min(unknown)!r}. --help names them")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        for name in arguments.names or INSTALL:
            INSTALL[name]()
            if not arguments.install:
                app = stack.enter_context(start(name))
                account = f"  as {app.USER}, {app.PASSWORD}" if isinstance(app, Django) else ""
                print(f"{name:11}{app.address}{account}", flush=True)
        if not arguments.install:
            signal.pause()


try:
    main()
except OSError as error:
    sys.exit(f"web-apps: {error}")
