"""How a drawn task is judged: by its own check, and by every other file being as it was."""

import io
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deskhand.reply import Element
from evals.desktop.scene import Scene
from evals.task import Case, Unmet

Facts = dict[str, Any]
"""What a file holds, by the name of each part, in a form that survives an app's saving it."""

# Chromium writes its files 10 s after a change.
_PATIENCE = 15


@dataclass(frozen=True, kw_only=True)
class DrawnCase(Case):
    right: Mapping[str, bytes | None]
    """The files of one right result, by their path from the workspace. None is a file gone."""


def case(
    scene: Scene,
    goal: str,
    look: Callable[[], Awaitable[None] | None],
    right: Mapping[str, bytes | None],
) -> Case:
    paths = (path for path in scene.folder.rglob("*") if path.is_file())
    before = {str(path.relative_to(scene.folder)): path.read_bytes() for path in paths}

    async def check() -> None:
        try:
            if looking := look():
                await looking
        except Unmet:
            raise
        except Exception as error:  # Each format's library has its own for a half-written file.
            raise Unmet(f"The result cannot be read: {error!r}") from error
        for name in before.keys() - right.keys():
            require(scene.file(name).read_bytes() == before[name], f"{name} was changed.")

    return DrawnCase(goal=goal, check=check, right=right, patience=_PATIENCE)


def edit(
    scene: Scene, goal: str, name: str, start: bytes, right: bytes, facts: Callable[[bytes], Facts]
) -> Case:
    """A file has to end with the same facts as a right one."""
    scene.put(name, start)
    return case(scene, goal, lambda: same(facts(read(scene, name)), facts(right)), {name: right})


def read(scene: Scene, name: str) -> bytes:
    return scene.file(name).read_bytes()


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unmet(otherwise)


def same(found: Facts, wanted: Facts) -> None:
    for key in {**wanted, **found}:
        if not _agree(found.get(key), wanted.get(key)):
            raise Unmet(f"{key}: wanted {wanted.get(key)!r}, and found {found.get(key)!r}.")


def without(facts: Facts, *beginnings: str) -> Facts:
    return {key: value for key, value in facts.items() if not key.startswith(beginnings)}


class About(float):
    """A wanted number that an app may round."""

    margin: float


def about(value: float, margin: float) -> About:
    number = About(value)
    number.margin = margin
    return number


def _agree(found: object, wanted: object) -> bool:
    if isinstance(wanted, About) and isinstance(found, int | float):
        return abs(found - wanted) <= wanted.margin
    return found == wanted


def saved(document: Any, *arguments: str) -> bytes:
    document.save(content := io.BytesIO(), *arguments)
    return content.getvalue()


def in_home(path: str) -> str:
    return str(Path("..", path))


async def shown(scene: Scene, app: str) -> list[Element]:
    """What an app's windows hold, for a goal that leaves nothing in a file."""
    desktop = scene.stage.desktop
    windows = [w for w in (await desktop.list_windows()).windows if app in w.app.casefold()]
    reads = [await desktop.read_screen_ax(window_id=window.id) for window in windows]
    return [element for each in reads for element in each.elements]
