"""The routines on disk: the person's own, and the examples."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from deskhand.config.paths import routines_folder
from deskhand.config.whole_files import write_whole
from deskhand.errors import AlreadyThere, Code, NotThere, ToolError, Unavailable
from deskhand.routines.format.document import choices
from deskhand.routines.format.parse import parse, too_big
from deskhand.routines.model import MAX_BYTES, Routine
from deskhand.text import brief

EXAMPLES = Path(__file__).with_name("examples")
_NAME = re.compile(r"\w[\w.-]{0,59}")


@dataclass(frozen=True)
class StoredRoutine:
    name: str
    path: Path

    @property
    def is_example(self) -> bool:
        return self.path.parent == EXAMPLES

    def text(self) -> str:
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
            if len(data) > MAX_BYTES:
                raise too_big(str(self.path))
            return data.decode("utf-8-sig")
        except OSError as error:
            problem = f" cannot be read: {error.strerror}"
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            problem = f", line {line}: this is not UTF-8. Save the file as UTF-8"
        raise ToolError(Code.INVALID_ARGUMENT, f"{self.path}{problem}.")

    def load(self) -> Routine:
        return parse(self.text(), str(self.path))

    def summary(self) -> str:
        """What it does and takes, or what is wrong with it."""
        try:
            routine = self.load()
        except ToolError as error:
            return f"{self.name}: {error.message}"
        takes = [n if v is None else f"{n}={brief(v)}" for n, v in routine.parameters.items()]
        takes += [f"{name} (a password)" for name in routine.passwords]
        return " ".join(f"{self.name}({', '.join(takes)}): {routine.about}".split()).rstrip(":")


def entries(hidden: Collection[str] = ()) -> list[StoredRoutine]:
    """A routine of the person's hides an example of the same name."""
    found: dict[str, StoredRoutine] = {}
    for folder in (routines_folder(), EXAMPLES):
        for path in sorted((*folder.glob("*.yaml"), *folder.glob("*.yml"))):
            if path.is_file() and not path.name.startswith("."):
                found.setdefault(path.stem, StoredRoutine(path.stem, path))
    return [entry for name, entry in found.items() if name not in hidden]


def find(name: str, hidden: Collection[str] = ()) -> StoredRoutine:
    by_name = {entry.name: entry for entry in entries(hidden)}
    if name not in by_name:
        advice = choices(name, by_name)
        raise NotThere(Code.INVALID_ARGUMENT, f"There is no routine {brief(name)}. {advice}")
    return by_name[name]


def path_for(name: str, replace: bool) -> Path:
    """Where it would be saved. Raises ToolError, or AlreadyThere."""
    entry = next((each for each in entries() if each.name == name), None)
    if entry and not replace:
        raise _taken(name)
    if entry and not entry.is_example:
        return entry.path.resolve()
    if not _NAME.fullmatch(name) or name.endswith((".yaml", ".yml")):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "A routine's name is 1 to 60 letters, digits, '_', '.' or '-', with no .yaml.",
        )
    return routines_folder() / f"{name}.yaml"


def save(name: str, text: str, *, replace: bool = False) -> Path:
    """Whole or not at all, and only if it would load."""
    path = path_for(name, replace)
    parse(text, name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text, replace=replace)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.exists():
            raise _taken(name) from None
        raise Unavailable(f"{path} cannot be written: {error.strerror}.") from None
    return path


def rename(entry: StoredRoutine, name: str) -> None:
    """Never over another."""
    path = path_for(name, replace=False)
    with _changing(entry):
        os.link(entry.path, path, follow_symlinks=False)
        entry.path.unlink()


def delete(entry: StoredRoutine) -> None:
    with _changing(entry):
        entry.path.unlink()


@contextmanager
def _changing(entry: StoredRoutine) -> Iterator[None]:
    if entry.is_example:
        raise ToolError(Code.INVALID_ARGUMENT, f"{entry.name} is an example, and always stays.")
    try:
        yield
    except OSError as error:
        raise Unavailable(f"{entry.path} cannot be changed: {error.strerror}.") from None


def _taken(name: str) -> AlreadyThere:
    return AlreadyThere(
        Code.INVALID_ARGUMENT,
        f"There is already a routine {brief(name)}.",
        "Choose another name, or ask to replace it.",
    )
