"""Windows that the agent's input brings up on the person's desktop, in processes not its own."""

import shlex

from deskhand.config.settings import config_file
from support.driver import element, window_id
from support.matrix import APPS, PYTHON
from support.waiting import eventually

WAYS = ("Child 1", "Daemon 1", "Bus 1", "Bus 2", "Slow 1", "Entry 1", "Entry 2")
"""By their windows' titles. A second comes from the app that is running by then."""

_SECONDS = {"Bus": 0, "Slow": 3, "Entry": 3}


def open_launcher(person, host):
    install_services(person)
    return host.open("launch-pad")


def install_services(person):
    services = person.home / "run/dbus-1/services"
    services.mkdir(parents=True, exist_ok=True)
    for name, seconds in _SECONDS.items():
        command = shlex.join((*PYTHON, str(APPS / "latecomer.py"), name, str(seconds)))
        (services / f"test.{name}.service").write_text(
            f"[D-BUS Service]\nName=test.{name}\nExec={command} --gapplication-service\n"
        )
        (config_file().parent / f"data/applications/test.{name}.desktop").write_text(
            f"[Desktop Entry]\nType=Application\nName={name}\nExec={command}\n"
            "DBusActivatable=true\nStartupNotify=true\n"
        )
    bus = ("--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ReloadConfig")
    person.run("dbus-send", "--print-reply", *bus)


def bring_up(person, host, launcher, title):
    """Its ID, once it lies behind the person's editor."""
    host.do("click", element(launcher, title.split()[0]), windowID=window_id(launcher))
    return _behind(person, host, title)


def open_in_nautilus(person, host, file):
    """The ID of the editor that D-Bus starts for it."""
    (person.home / ".config").mkdir(exist_ok=True)
    (person.home / ".config/mimeapps.list").write_text(
        "[Default Applications]\ntext/plain=org.gnome.TextEditor.desktop\n"
    )
    host.call("open_app", bundleId="nautilus", path=str(file.parent))
    host.call("perform", action="double_click", target=f"{file.name}*")
    return _behind(person, host, file.name)


def _behind(person, host, title):
    (window,) = eventually(
        lambda: [each for each in host.send("list_windows", {}).windows if title in each.title]
    )
    eventually(lambda: person.active() == person.editor == person.stacking()[-1])
    return window.id
