"""Installed apps, from their desktop entries, and which of them a window belongs to."""

import difflib
import os
import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil
from xdg.DesktopEntry import DesktopEntry
from xdg.Exceptions import Error as XdgError

from deskhand.backend.types import App, last_part
from deskhand.errors import Code, ToolError
from deskhand.linux.data_folders import data_folders
from deskhand.text import brief, fold

_FIELD_CODE = re.compile(r"%[a-zA-Z]")
_ENTRY_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
# For those whose entry has no such action.
_WINDOW_FLAGS = {"mousepad": "--opening-mode=window"}
_INTERPRETER = re.compile(r"(python|perl|ruby|node|gjs|java|mono|bash|sh|dash|env|flatpak)[\d.]*")


@dataclass(frozen=True)
class AppEntry:
    app: App
    command: tuple[str, ...]
    names: frozenset[str]
    """In every installed language, folded."""

    descriptions: frozenset[str]
    """Its generic names, such as "text editor"."""

    window_classes: frozenset[str]
    program: str
    listed: bool
    needs_terminal: bool
    categories: frozenset[str]
    file_types: frozenset[str]
    file_position: int | None
    """Where in the command a file goes. Never within a word, which a shell might read."""

    window_command: tuple[str, ...] = ()
    """For another window of the running app, where `command` may give only a tab."""

    @property
    def manages_files(self) -> bool:
        return "FileManager" in self.categories


class InstalledApps:
    def __init__(self) -> None:
        self._stamp: list[tuple[Path, float]] = []
        self._entries: dict[str, AppEntry] = {}

    def entries(self) -> dict[str, AppEntry]:
        """By ID. Apps installed meanwhile are noticed."""
        folders = [base / "applications" for base in data_folders()]
        stamp = [(folder, folder.stat().st_mtime) for folder in folders if folder.is_dir()]
        if stamp != self._stamp:
            files = {
                str(path.relative_to(folder).with_suffix("")).replace("/", "-"): path
                for folder, _ in reversed(stamp)
                for path in folder.rglob("*.desktop")
            }
            parsed = (
                (bundle_id, _parse(bundle_id, files[bundle_id])) for bundle_id in sorted(files)
            )
            self._entries = {bundle_id: entry for bundle_id, entry in parsed if entry}
            self._stamp = stamp
        return self._entries

    def find(self, name: str) -> AppEntry:
        wanted = fold(name).removesuffix(".desktop")
        entries = list(self.entries().values())
        listed = [entry for entry in entries if entry.listed]
        for entry in entries:
            if entry.app.bundle_id.casefold() == wanted:
                return entry
        short = last_part(wanted)
        for phrase in dict.fromkeys((wanted, short)):
            if matches := _best_matches(phrase, listed):
                return matches[0]
        raise _not_found(name, short, listed)

    def identify(self, pid: int, window_classes: tuple[str, ...]) -> App:
        classes = [name.casefold() for name in window_classes]
        programs = _programs_of(pid)
        entries = sorted(self.entries().values(), key=lambda entry: not entry.listed)
        by_class = (e for name in classes for e in entries if name in e.window_classes)
        by_program = (e for name in programs for e in entries if name == e.program)
        entry = next(by_class, None) or next(by_program, None)
        aliases = frozenset((*classes, *programs))
        if entry:
            return replace(entry.app, aliases=entry.app.aliases | aliases)
        name = next(iter((*window_classes, *programs)), "unknown")
        return App(name, name, aliases)


def _best_matches(phrase: str, entries: list[AppEntry]) -> list[AppEntry]:
    matches = (
        [entry for entry in entries if phrase in entry.names]
        or [entry for entry in entries if phrase in entry.window_classes | {entry.program}]
        or [entry for entry in entries if entry.app.has_words(phrase)]
        or [entry for entry in entries if phrase in entry.descriptions]
    )
    return sorted(matches, key=lambda entry: (entry.needs_terminal, len(entry.app.name)))


def _not_found(name: str, phrase: str, entries: list[AppEntry]) -> ToolError:
    usable = [entry for entry in entries if not entry.needs_terminal]
    by_name = {each: entry for entry in usable for each in (fold(entry.app.name), entry.program)}
    near = [by_name[each] for each in difflib.get_close_matches(phrase, by_name, 5, 0.6)]
    near += [entry for each, entry in by_name.items() if len(phrase) > 2 and phrase[:4] in each]
    offered = list(dict.fromkeys(near))[:5] or usable[:40]
    names = ", ".join(f"{brief(entry.app.name)} ({entry.app.bundle_id})" for entry in offered)
    more = (
        f" and {len(usable) - len(offered)} more" if not near and len(usable) > len(offered) else ""
    )
    return ToolError(
        Code.APP_NOT_FOUND,
        f"No installed app is called {brief(name)}.",
        f"{'Near matches' if near else 'Installed'}: {names or 'none'}{more}.",
    )


def _parse(bundle_id: str, path: Path) -> AppEntry | None:
    try:
        entry = DesktopEntry(str(path))
        command, file_position = _command(entry.getExec())
    except (XdgError, OSError, ValueError):
        return None
    runnable = command and all(
        shutil.which(each) for each in (command[0], entry.getTryExec()) if each
    )
    if entry.getType() != "Application" or entry.getHidden() or not runnable:
        return None
    keys = entry.content[entry.defaultGroup]

    def translations(key: str) -> frozenset[str]:
        return frozenset(fold(text) for name, text in keys.items() if name.partition("[")[0] == key)

    program = next(iter(_program_names(command)), "")
    classes = (bundle_id, bundle_id.rpartition(".")[2], entry.getStartupWMClass())
    window_classes = frozenset(name.casefold() for name in classes if name)
    aliases = window_classes | {program, fold(keys.get("Name", ""))} - {""}
    names, descriptions = translations("Name"), translations("GenericName")
    return AppEntry(
        app=App(bundle_id, entry.getName() or bundle_id, aliases, other_names=names | descriptions),
        command=command,
        names=names,
        descriptions=descriptions,
        window_classes=window_classes,
        program=program,
        listed=not entry.getNoDisplay(),
        needs_terminal=entry.getTerminal(),
        categories=frozenset(entry.getCategories()),
        file_types=frozenset(keys.get("MimeType", "").split(";")),
        file_position=file_position,
        window_command=_window_command(entry, command, program),
    )


def _window_command(entry: DesktopEntry, command: tuple[str, ...], program: str) -> tuple[str, ...]:
    if flag := _WINDOW_FLAGS.get(program):
        return (*command, flag)
    with suppress(KeyError, ValueError):
        return _command(entry.content["Desktop Action new-window"]["Exec"])[0]
    return ()


def _command(line: str) -> tuple[tuple[str, ...], int | None]:
    unescaped = re.sub(r"\\(.)", lambda match: _ENTRY_ESCAPES.get(match[1], match[0]), line)
    words: list[str] = []
    file_position = None
    for word in shlex.split(unescaped):
        if word in ("%f", "%F", "%u", "%U") and words:
            file_position = len(words)
        elif not _FIELD_CODE.search(word.replace("%%", "")):
            words.append(word.replace("%%", "%"))
    return tuple(words), file_position


def _programs_of(pid: int) -> list[str]:
    """From the command line too: a process that guards its memory hides its executable."""
    names = []
    with suppress(psutil.Error, ValueError):
        process = psutil.Process(pid)
        names += _program_names(tuple(process.cmdline()))
        names += _program_names((process.exe(),))
    return names


def _program_names(command: tuple[str, ...]) -> list[str]:
    """The program's name, looking past interpreters and their options."""
    for word in command:
        name = os.path.basename(word.partition(" --")[0]).casefold()  # noqa: PTH119
        if not (
            word.startswith("-") or "=" in name or name == "run" or _INTERPRETER.fullmatch(name)
        ):
            return [name]
    return []
