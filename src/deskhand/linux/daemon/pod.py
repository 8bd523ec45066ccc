"""`python -m deskhand.linux.daemon.pod NAME IDLE_SECONDS`: a pod's process 1.

The pod confines the desktop, and the kubelet is its keeper.
"""

import json
import os
import socket
import sys

from deskhand import logs
from deskhand.backend.platform import StartOptions
from deskhand.config.paths import DesktopPaths
from deskhand.errors import ToolError
from deskhand.ipc import pod_link
from deskhand.linux.daemon import reporting
from deskhand.linux.daemon.handover import Handover
from deskhand.linux.daemon.startup import be_desktop
from deskhand.linux.private.home import prepare_folders
from deskhand.linux.process.children import end_descendants, hide_from_children


def main(name: str, idle_seconds: str) -> None:
    hide_from_children()  # Before any app runs: our environment holds a key.
    logs.write_to(sys.stderr.fileno())
    address = os.environ["POD_IP"]
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    # Not on loopback, where a portal could be pointed at it.
    listener = socket.create_server((address, pod_link.PORT), family=family).detach()
    handover = Handover(
        name,
        StartOptions(idle_seconds=int(idle_seconds)),
        # The cause of its end is written to this file, which the kubelet puts in the pod's status.
        lock=os.open("/dev/termination-log", os.O_WRONLY),
        listener=listener,
        socket_file=os.dup(listener),
        report=sys.stdout.fileno(),
        link_keys=pod_link.LinkKeys(*json.loads(os.environ.pop(pod_link.KEYS_VARIABLE))),
    )
    paths = DesktopPaths(name)
    try:
        paths.state.mkdir(parents=True, exist_ok=True)
        prepare_folders(paths)
        be_desktop(handover)
    except ToolError as error:
        reporting.leaving(handover.lock, error.message)
    end_descendants()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
