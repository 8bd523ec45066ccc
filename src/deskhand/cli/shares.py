"""Lets a task reach the files that its goal names, as far as the person agrees."""

import asyncio
import os
import shlex
import stat
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from deskhand.backend.platform import StartOptions
from deskhand.cli.named_files import GoalFile, files_named_in
from deskhand.cli.prompts import confirm, say
from deskhand.cli.terminal import is_attended, one_line
from deskhand.config import outer_machine
from deskhand.config.paths import HOST, DesktopPaths, own_folders
from deskhand.config.settings import Settings
from deskhand.environments import local
from deskhand.errors import Code, ToolError
from deskhand.platforms import current_platform
from deskhand.text import quote

_TEXT_ONLY = "If the task does not need it, add --no-share."


def arrange(goal: str, settings: Settings) -> tuple[str, Settings]:
    """The goal with where its files are, and the settings with the shares that were agreed to.

    Raises ToolError if the goal spells out a path that the task could not reach.
    """
    try:
        here = Path.cwd()
    except FileNotFoundError:
        here = Path("/")  # It has been deleted, and holds nothing.
    sight = _sight(settings)
    files = [each for each in files_named_in(goal, here) if not sight.is_its_own(each)]
    unseen = [each for each in files if not sight.place_of(each.folder)]
    if outside := [each for each in unseen if outer_machine.is_out_of_sight(each.folder)]:
        _tell_of_container(outside)
        unseen = [each for each in unseen if each not in outside]
    _refuse_what_must_fail(unseen, settings.desktop)
    # Without confinement a share only spares the agent a file dialog.
    wanted = unseen if sight.is_confined else [each for each in files if each.exists]
    agreed = []
    for folder in sorted({each.folder for each in wanted}):  # One before those within it.
        named = [each for each in wanted if each.folder == folder]
        if not sight.opens(folder) and _agrees(folder, named, settings.desktop, sight.is_confined):
            agreed.append(str(folder))
            sight = replace(sight, share=(*sight.share, str(folder)))
    notes = [sight.note_on(each) for each in files]
    if place := sight.shared_place_of(here) or (not sight.is_confined and here):
        notes.append(f"The person gave the goal in the folder {quote(str(place))}.")
    if notes:
        goal = "\n".join((goal, "", "Where its files are:", *notes))
    return goal, replace(settings, share=(*settings.share, *agreed))


@dataclass(frozen=True)
class _Sight:
    """Which of the person's files a desktop sees."""

    paths: DesktopPaths
    is_confined: bool
    share: tuple[str, ...]
    share_read_only: tuple[str, ...]

    def place_of(self, file: Path) -> Path | None:
        place = self.shared_place_of(file) or file
        return place if not self.is_confined or self._shows(place) else None

    @cached_property
    def _shows(self) -> Callable[[Path], bool]:
        options = StartOptions(share=self.share, share_read_only=self.share_read_only)
        return current_platform().sight(self.paths, options)

    def shared_place_of(self, file: Path) -> Path | None:
        """A folder that was shared by a link is seen only at the link's path."""
        for folder in map(Path, (*self.share, *self.share_read_only)):
            if file.is_relative_to(real := folder.resolve()):
                return folder / file.relative_to(real)
        return None

    def opens(self, file: Path) -> bool:
        """Whether `open_app` takes it."""
        workspace = self.paths.workspace.resolve()
        return bool(self.shared_place_of(file)) or file.is_relative_to(workspace)

    def twin_of(self, file: GoalFile) -> Path:
        """What its words mean on the desktop, which has a home and a workspace of its own."""
        if file.words.startswith("~/"):
            return self.paths.home / file.words.removeprefix("~/")
        return self.paths.workspace / (file.path.name if file.is_spelled_out else file.words)

    def is_its_own(self, file: GoalFile) -> bool:
        if file.exists or not (file.words.startswith("~/") or not file.is_spelled_out):
            return False
        return file.words.startswith("~/workspace/") or os.path.lexists(self.twin_of(file))

    def note_on(self, file: GoalFile) -> str:
        words = quote(file.words)
        if place := self.place_of(file.path):
            how = "" if self.opens(file.path) else ", which only an app's own dialog can open"
            return f"{words} is {quote(str(place))}{how if file.exists else ', not yet made'}."
        twin = self.twin_of(file)
        if not file.exists:
            return f"{words} is not in a share. Use {quote(str(twin))} instead, and say so."
        if not file.is_spelled_out and os.path.lexists(twin):
            return f"{words} is not shared. Use the workspace's {quote(str(twin))}, and say so."
        return f"{words} is not shared. If you need it, use no other: finish as not achieved."


def _sight(settings: Settings) -> _Sight:
    name = settings.desktop
    # Where a share may be added, a desktop that has yet to start does better to start with it.
    # Nor can a container that runs one get another folder.
    waits = is_attended() or outer_machine.is_in_container()
    if not (attachment := (local.find if waits else local.attach)(name, settings)):
        is_confined = settings.confine and name != HOST
        return _Sight(DesktopPaths(name), is_confined, settings.share, settings.share_read_only)
    attachment.socket.close()
    seen = attachment.greeting
    shares = tuple(seen["share"]), tuple(seen["share_read_only"])
    return _Sight(DesktopPaths(name), not seen["why_unconfined"], *shares)


def _tell_of_container(files: list[GoalFile]) -> None:
    """From within, their folders can be neither found nor offered."""
    cause = f"The container cannot reach {', '.join(one_line(each.words) for each in files)}."
    if any(each.is_spelled_out for each in files):
        raise ToolError(Code.DENIED, cause, f"Add --share with its folder. {_TEXT_ONLY}")
    say(f"{cause} The task will use the desktop's workspace. For this folder, add: --share .")


def _refuse_what_must_fail(unseen: list[GoalFile], desktop: str) -> None:
    """Before the model costs anything."""
    sure = [each for each in unseen if each.is_spelled_out]
    for file in sure:
        if file.exists and (why := _why_not_offered(file.folder)):
            raise ToolError(
                Code.DENIED,
                f"{_unseen([file], desktop)} Its folder {why}, which is too much to share.",
                f"Put what the task needs in a folder of its own. {_TEXT_ONLY}",
            )
    if not is_attended() and (sure := [e for e in sure if not _why_not_offered(e.folder)]):
        raise ToolError(Code.DENIED, _unseen(sure, desktop), f"{_flags(sure)}\n{_TEXT_ONLY}")


def _agrees(folder: Path, files: list[GoalFile], desktop: str, is_confined: bool) -> bool:
    unseen, why = _unseen(files, desktop), _why_not_offered(folder)
    if not is_confined:
        question = f"Share {one_line(str(folder))}, so that the agent opens its files directly?"
        return is_attended() and not why and asyncio.run(confirm(question))
    if why:
        say(f"{unseen} Its folder {why}, so the task has only the desktop's own files.")
        return False
    if not is_attended():
        say(f"{unseen} {_flags(files)}")
        return False
    return asyncio.run(
        confirm(
            f"{unseen}\nShare {one_line(str(folder))}? Its apps could then read and change all "
            "that is in there, until it stops."
        )
    )


def _why_not_offered(folder: Path) -> str:
    """One hasty yes must not give these away."""
    home = Path.home().resolve()
    if home.is_relative_to(folder):
        return "is your whole home" if folder == home else "holds your whole home"
    if any(folder.is_relative_to(each.resolve()) for each in own_folders()):
        return "is Deskhand's own"
    if folder.is_relative_to(home) and folder.relative_to(home).parts[0].startswith("."):
        return "is a hidden one of your home, where programs keep settings and keys"
    return "is every program's temporary one" if folder.stat().st_mode & stat.S_ISVTX else ""


def _unseen(files: list[GoalFile], desktop: str) -> str:
    paths = dict.fromkeys(one_line(str(each.path)) for each in files)
    return f"Desktop {desktop} cannot reach {', '.join(paths)}."


def _flags(files: list[GoalFile]) -> str:
    folders = {each.folder for each in files}
    widest = sorted(each for each in folders if folders.isdisjoint(each.parents))
    flags = shlex.join(word for each in widest for word in ("--share", str(each)))
    return f"To let it read and change all that is there, add: {flags}"
