"""Which app opens a file. Only one that shows it will do, and none that would run it."""

import configparser
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from deskhand.backend.openers import Opener
from deskhand.errors import Code, ToolError
from deskhand.linux.apps import browsers
from deskhand.linux.apps.entries import AppEntry, InstalledApps
from deskhand.linux.data_folders import data_folders
from deskhand.text import brief

_PAGES = {"text/html", "application/xhtml+xml"}
# Scripts descend from the first.
_PROGRAMS = {
    f"application/{name}"
    for name in """
        x-executable x-sharedlib x-pie-executable x-desktop x-java-archive java-archive
        x-java-jnlp-file x-ms-dos-executable x-msdownload vnd.microsoft.portable-executable x-msi
        x-ms-shortcut x-bat
    """.split()  # noqa: SIM905
}


class DesktopEntryOpeners:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._apps = InstalledApps()

    def find(self, path: Path, app_name: str | None) -> Opener:
        types = _types_of(path)
        if not app_name:
            entry = _usual_app(path, types, self._apps.entries(), self._environment)
        elif problem := _why_not(entry := self._apps.find(app_name), types):
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{brief(path.name)} was not opened: {brief(entry.app.name)} {problem}.",
                "Leave out bundleId, or name another app.",
            )
        app = replace(entry.app, is_agents_browser=browsers.is_browser(entry))
        # Given a file, a file manager runs it, or starts an app that may be blocked.
        given = path.parent if entry.manages_files and not path.is_dir() else path
        return Opener(app, given, has_tabs="Office" not in entry.categories)


def _types_of(path: Path) -> list[str]:
    """Its media type, then those that this is a kind of."""
    from xdg import BaseDirectory, Mime  # It brings an XML parser along.

    BaseDirectory.xdg_data_dirs[:] = map(str, data_folders())
    types = [Mime.get_type2(str(path)).canonical()]
    for each in types:
        types += sorted(each.inherits_from() - set(types), key=str)
    names = [str(each) for each in types]
    is_text = any(name.startswith("text/") for name in names)
    return [*names, "text/plain"] if is_text else names


def _why_not(entry: AppEntry, types: list[str]) -> str:
    """Empty if the app can be given such a file."""
    if entry.file_position is None:
        return "takes no file as it starts"
    if not entry.program or "TerminalEmulator" in entry.categories:
        return "would run it"
    if "inode/directory" in types and not entry.listed and not entry.manages_files:
        return "shows no folders"
    is_safe = entry.manages_files or "TextEditor" in entry.categories
    return "" if is_safe or _PROGRAMS.isdisjoint(types) else "is no text editor, and might run it"


def _usual_app(
    path: Path, types: list[str], entries: Mapping[str, AppEntry], environment: Mapping[str, str]
) -> AppEntry:
    able = {
        name: entry
        for name, entry in entries.items()
        if not (entry.needs_terminal or _why_not(entry, types))
        and (path.is_dir() or not entry.manages_files)
    }
    defaults = list(_defaults(environment))
    for kind in types:
        chosen = (name for each in defaults for name in each.get(kind, "").split(";"))
        names = (name.strip().removesuffix(".desktop") for name in chosen)
        if default := next((able[name] for name in names if name in able), None):
            return default
        if offered := [each for each in able.values() if each.listed and kind in each.file_types]:
            return min(offered, key=lambda each: _unfitness(each, kind))
    if not _PROGRAMS.isdisjoint(types):
        raise ToolError(Code.DENIED, f"{brief(path.name)} is a program, and no file is ever run.")
    raise ToolError(
        Code.APP_NOT_FOUND,
        f"No installed app is known to open {brief(path.name)} ({types[0]}).",
        "Name one as bundleId.",
    )


def _unfitness(entry: AppEntry, kind: str) -> tuple[bool, ...]:
    """Many apps can import a text, a PDF or a picture. Few are made for it."""
    is_made_for_it = entry.categories & {"Viewer", "TextEditor", "FileManager"}
    is_browser = browsers.is_browser(entry)
    return (
        is_browser and browsers.is_snap(entry),
        is_browser != (kind in _PAGES),
        not is_made_for_it,
    )


def _defaults(environment: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
    """Each mimeapps.list's choices, the weightiest first."""
    own = environment.get("XDG_CONFIG_HOME") or f"{environment.get('HOME', '')}/.config"
    shared = (environment.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    desktops = filter(None, environment.get("XDG_CURRENT_DESKTOP", "").lower().split(":"))
    names = [*(f"{each}-mimeapps.list" for each in desktops), "mimeapps.list"]
    for folder in [own, *shared, *(f"{each}/applications" for each in data_folders())]:
        for name in names:
            parser = configparser.ConfigParser(strict=False, interpolation=None)
            with suppress(configparser.Error, UnicodeError, KeyError):
                parser.read(Path(folder, name), "utf-8-sig")
                yield parser["Default Applications"]
