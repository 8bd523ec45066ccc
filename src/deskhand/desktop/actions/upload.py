"""Giving files to a file input, or to the chooser that an element opens."""

import asyncio
import atexit
import os
import shutil
import tempfile
from pathlib import Path

from deskhand.backend.keys import Chord
from deskhand.backend.types import Window
from deskhand.desktop import files
from deskhand.desktop.action import Action
from deskhand.desktop.actions.hands import SharedHands
from deskhand.desktop.actions.locate import locate
from deskhand.desktop.actions.mouse import click_node
from deskhand.desktop.actions.work import Work
from deskhand.desktop.conversation import DesktopState
from deskhand.desktop.read.look import first_look
from deskhand.errors import Code, NotThere, ToolError
from deskhand.text import brief
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node
from deskhand.tree.render import mention, mention_as_object

_CHOOSER_SECONDS = 8
_ANSWER_SECONDS = 3
# For 150 ms after a path comes in, GTK's Open still takes the selected row.
_UNSEEN_LAG_SECONDS = 0.3
# From the lower right corner of GTK's chooser to its Open button.
_OPEN = Point(45, 23)


async def upload(work: Work, step: Action) -> str:
    assert isinstance(step.place, str)
    names = [line.strip() for line in step.text.split("\n") if line.strip()]
    paths = list(dict.fromkeys(_file(work.context.desktop, name) for name in names))
    node = await locate(work, step.place)
    try:
        is_given = await work.controls.upload(node, paths)
    except ToolError as error:
        work.hands.has_sent |= error.code is Code.NOT_DELIVERED  # It was clicked.
        raise
    if not is_given:
        await _through_chooser(work, node, paths)
    what = brief(paths[0].name) if len(paths) == 1 else f"{len(paths)} files"
    return f"Gave {what} to {mention_as_object(node)}"


def _file(desktop: DesktopState, name: str) -> Path:
    """Without confinement nothing hides Deskhand's own files within a share, so none counts."""
    shares = desktop.shares if desktop.is_confined else []
    path = files.real(desktop.workspace / name)
    if not files.is_within(path, desktop.workspace, *shares):
        raise ToolError(
            Code.DENIED,
            f"{brief(name, 200)} is outside the workspace"
            f"{' and the shared folders' * desktop.is_confined}, so nothing was uploaded.",
            f"Ask the person to put it in {desktop.workspace}.",
        )
    if not (os.access(path, os.R_OK) and path.is_file()):
        why = "is no file that can be read" if os.access(path, os.F_OK) else "does not exist"
        raise NotThere(
            Code.INVALID_ARGUMENT,
            f"{brief(name, 200)} {why}, so nothing was uploaded.",
            f"Give one path a line, counted from {desktop.workspace}.",
        )
    return path


async def _through_chooser(work: Work, node: Node, paths: list[Path]) -> None:
    if work.controls.actions_only:
        raise ToolError(
            Code.NOT_DELIVERED,
            "A file chooser takes keys, and none can be sent here.",
            "Use a private desktop.",
        )
    if not all(str(path).isprintable() for path in paths):
        raise ToolError(Code.INVALID_ARGUMENT, "A file chooser takes no name with a control code.")

    def chooser() -> Window | None:
        return next((each for each in work.new_windows() if each.dialog or each.owner), None)

    place = paths[0] if len(paths) == 1 else _gathered(paths)
    await click_node(work, node)
    work.hands.has_sent = True
    await work.refresh_until(chooser, _CHOOSER_SECONDS)
    if not (window := chooser()):
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The {mention(node)} was clicked, but it opened no file chooser.",
            "Give upload the file input, or the button that opens the chooser.",
        )
    work.context.guard.admit(window)
    async with work.hands.aside(), SharedHands(work.context, window) as hands:
        dialog = Work(work.context, await first_look(work.context, window), hands)
        await (_choose(dialog, place) if dialog.snapshot.tree else _choose_unseen(dialog, place))
        if not await _has_closed(dialog):
            raise _stuck(dialog, "did not take the path")


def _gathered(paths: list[Path]) -> Path:
    """A chooser takes several files only from one folder. A page reads them later, so it stays."""
    if len({path.name for path in paths}) < len(paths):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "A file chooser takes no two files of one name.",
            "Upload them one at a time.",
        )
    folder = Path(tempfile.mkdtemp(prefix="deskhand-upload-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for path in paths:
        (folder / path.name).symlink_to(path)
    return folder


async def _choose(chooser: Work, place: Path) -> None:
    """`place` is the file, or a folder that holds all the files and no other."""
    await chooser.hands.press(Chord("l", ("ctrl",)))
    await chooser.refresh_until(lambda: _path_entry(chooser))
    if not (entry := _path_entry(chooser)):
        raise _stuck(chooser, "has no field for a path")
    text = f"{place}/" if place.is_dir() else str(place)
    if not await chooser.controls.set_text(entry, text):
        await chooser.hands.clear(entry.length)
        await chooser.hands.type(text)
    await _accept(chooser)
    if not await chooser.refresh_until(lambda: not (chooser.is_open and _path_entry(chooser))):
        await _accept(chooser)  # The first click only closed a list of completions.
    if place.is_dir():
        await _select_all(chooser, place)
        await _accept(chooser)


async def _choose_unseen(chooser: Work, place: Path) -> None:
    """Chromium's GTK 3 chooser has no tree. Only on a private desktop is its layout known."""
    if not chooser.hands.has_clipboard:
        raise _stuck(chooser, "has no tree")
    if place.is_dir():
        await _cancel(chooser)
        raise ToolError(
            Code.NOT_DELIVERED,
            "This file chooser has no tree, so it cannot be given several files.",
            "Upload them one at a time, or open the page with open_urls.",
        )
    await chooser.hands.press(Chord("l", ("ctrl",)))
    await chooser.refresh()
    if not await chooser.hands.paste(str(place)):
        raise _stuck(chooser, "has no field for a path")
    # The first click may only close a list of completions.
    for _ in range(2):
        await asyncio.sleep(_UNSEEN_LAG_SECONDS)
        await chooser.refresh()
        bounds = chooser.window.bounds
        await chooser.hands.click(Point(bounds.right - _OPEN.x, bounds.bottom - _OPEN.y))
        if await _has_closed(chooser):
            return


async def _select_all(chooser: Work, folder: Path) -> None:
    names = {each.name for each in folder.iterdir()}

    def rows() -> list[Node]:
        nodes = (line.node for line in chooser.snapshot.lines if line.node.role in ("row", "item"))
        return [node for node in nodes if not names.isdisjoint((node.name, *node.texts()))]

    def lists_them() -> bool:
        """The folder that it showed before may have files of the same names."""
        nodes = (line.node for line in chooser.snapshot.lines if line.node.role != "entry")
        return any(folder.name in f"{node.name} {node.value}" for node in nodes) and bool(rows())

    if not await chooser.refresh_until(lists_them, _ANSWER_SECONDS):
        raise _stuck(chooser, "does not list the files")
    await click_node(chooser, rows()[0])
    await chooser.hands.press(Chord("a", ("ctrl",)))
    if not await chooser.refresh_until(lambda: all("selected" in each.states for each in rows())):
        await _cancel(chooser)
        raise ToolError(Code.INVALID_ARGUMENT, "The file chooser takes one file only.")


async def _accept(chooser: Work) -> None:
    """Not by Return, which cancels in Chromium's chooser."""

    def is_ready() -> bool:
        button = _open_button(chooser)
        return bool(button and "disabled" not in button.states)

    await chooser.refresh()
    await asyncio.sleep(chooser.apps.typing_lag(chooser.window))
    await chooser.refresh_until(is_ready, _ANSWER_SECONDS)
    if not is_ready() or not (button := _open_button(chooser)):
        raise _stuck(chooser, "did not take the path")
    await click_node(chooser, button)


def _open_button(chooser: Work) -> Node | None:
    """By its place, since its name is in any language: right of Cancel, or else above it."""
    nodes = (line.node for line in chooser.snapshot.lines if line.node.role == "button")
    # Those with only an icon are about square.
    wide = {node: box for node in nodes if (box := node.bounds) and box.width > 1.5 * box.height}
    return max(wide, key=lambda node: (wide[node].right, -wide[node].y), default=None)


async def _cancel(chooser: Work) -> None:
    await chooser.hands.press(Chord("escape"))
    await _has_closed(chooser)


async def _has_closed(chooser: Work) -> bool:
    if chooser.is_open:
        await chooser.refresh_until(lambda: not chooser.is_open, _ANSWER_SECONDS)
    return not chooser.is_open


def _path_entry(chooser: Work) -> Node | None:
    focused = chooser.snapshot.focused
    return focused if focused and "editable" in focused.states else None


def _stuck(chooser: Work, why: str) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"The file chooser {chooser.window.stable_id} {why}, and is still open.",
        "Read it, and choose the files or cancel.",
    )
