import os
import socket
import stat
import struct
import subprocess

import pytest
from support.commands import child_named, deskhand, processes_in, start
from support.processes import of_each

from deskhand.config.paths import DesktopPaths
from deskhand.linux.process.addresses import socket_address

OF_THE_PERSON = {
    "ANTHROPIC_API_KEY": "made-up-key",
    "DESKHAND_MODEL_KEY": "made-up-model-key",
    "GITHUB_TOKEN": "made-up-token",
    "SSH_AUTH_SOCK": "/made-up/agent",
    "DISPLAY": ":made-up",
    "WAYLAND_DISPLAY": "made-up-0",
    "XAUTHORITY": "/made-up/Xauthority",
    "XDG_RUNTIME_DIR": "/made-up/run",
    "DBUS_SESSION_BUS_ADDRESS": "unix:path=/made-up/bus",
    "AT_SPI_BUS_ADDRESS": "unix:path=/made-up/a11y",
    "NO_AT_BRIDGE": "made-up",
}


def test_no_process_of_the_desktop_learns_the_persons_keys_or_session(deskhand_home):
    deskhand("call", "open_app", '{"bundleId": "mousepad"}', env=os.environ | OF_THE_PERSON)

    environments = dict(
        of_each(processes_in(deskhand_home), lambda p: (p.name(), p.environ())).values()
    )

    assert {"python", "Xvnc", "mousepad", "at-spi2-registryd"} <= {
        name.removesuffix("3") for name in environments
    }
    assert "made-up" not in repr(environments)


@pytest.mark.parametrize(
    ("given", "language"),
    [({}, "C.UTF-8"), ({"LC_ALL": "POSIX"}, "C.UTF-8"), ({"LANG": "C.utf8"}, "C.utf8")],
)
@pytest.mark.slow
def test_apps_get_all_they_need_even_from_a_bare_caller(deskhand_home, desktop, given, language):
    bare = {"DESKHAND_HOME": str(deskhand_home), "TZ": "Asia/Tokyo"} | given
    deskhand("call", "open_app", '{"bundleId": "xterm"}', env=bare)
    environment = child_named(start(), "xterm").environ()
    output = desktop.shell

    assert environment["HOME"] == str(DesktopPaths("main").home)
    assert environment["USER"] == environment["LOGNAME"] == output("id -un")
    assert os.access(environment["SHELL"], os.X_OK)
    assert (environment["LANG"], environment["TZ"]) == (language, "Asia/Tokyo")
    assert output("locale charmap") == "UTF-8"
    assert output('stat -c %a "$XDG_RUNTIME_DIR"') == "700"
    output("gsettings set org.gnome.calculator accuracy 4")
    assert output("gsettings get org.gnome.calculator accuracy") == "4"


def test_only_the_owner_can_reach_its_socket_and_files():
    paths = DesktopPaths("main")
    for folder in (paths.state, paths.folder):
        folder.mkdir(parents=True)
        folder.chmod(0o777)

    deskhand("call", "list_windows", umask=0)

    modes = [
        stat.S_IMODE(each.stat().st_mode) for each in (paths.socket, paths.state, paths.folder)
    ]
    assert modes == [0o600, 0o700, 0o700]


def test_it_has_no_network_socket(unconfined, deskhand_home):
    start(app="mousepad")
    sockets = of_each(processes_in(deskhand_home), lambda each: each.net_connections("inet"))
    assert sockets
    assert not any(sockets.values())


def test_x_lets_in_only_a_client_with_the_cookie(unconfined):
    server = child_named(start(), "Xvnc")
    environment = server.environ()
    # The socket in /tmp, and the abstract one that every user of the machine can reach.
    addresses = {each.laddr for each in server.net_connections("unix") if "X11-unix" in each.laddr}
    assert addresses

    for address in addresses:
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(address.replace("@", "\0"))
            client.sendall(struct.pack("<cxHHHHxx", b"l", 11, 0, 0, 0))
            refusal = client.makefile("rb").read()
        assert refusal[0] == 0
        assert b"Authorization required" in refusal
    assert b"dimensions:" in subprocess.check_output("xdpyinfo", env=environment)


def test_vnc_offers_only_a_password():
    start()
    vnc = DesktopPaths("main").session / "vnc"
    with socket.socket(socket.AF_UNIX) as viewer, socket_address(vnc) as address:
        viewer.connect(address)
        answers = viewer.makefile("rb")
        viewer.sendall(answers.read(12))
        offered = list(answers.read(answers.read(1)[0]))

    vnc_authentication = 2
    assert offered == [vnc_authentication]
    assert stat.S_IMODE(vnc.stat().st_mode) == 0o600


def test_desktops_share_no_windows():
    start("one", app="xterm")
    assert "xterm" in deskhand("call", "list_windows", "--desktop", "one").lower()
    assert "xterm" not in deskhand("call", "list_windows", "--desktop", "two").lower()
