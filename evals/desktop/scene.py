"""What a task is set up with, and how its outcome is compared."""

import random
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path

from evals.desktop.site import Site
from evals.task import Case, Stage, Task, Unmet

FOLDER = "~/workspace"
PEOPLE = ("Amara Okafor", "Jonas Lindqvist", "Zoë Marchetti", "Priya Raman", "Tomás Herrera")
PROJECTS = ("harbour", "juniper", "lantern", "meridian", "orchard", "quartz", "saffron")
GOODS = ("Printer paper", "Crème fraîche", "Light bulbs", "Oat milk", "Parcel tape", "Batteries")


class Scene:
    def __init__(self, stage: Stage, seed: int, stack: ExitStack) -> None:
        self.folder = stage.home / "workspace"
        self.stage = stage
        self._seed = seed
        self._random = random.Random(seed)
        self._stack = stack

    def pick(self, choices: tuple[str, ...]) -> str:
        """Seeds that follow each other never get the same one."""
        return choices[self._seed % len(choices)]

    def number(self, low: int, high: int) -> int:
        return self._random.randint(low, high)

    def put(self, name: str, content: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def serve(self, pages: dict[str, str]) -> Site:
        site = self._stack.enter_context(closing(Site(pages)))
        self.stage.let_reach(site.address)
        return site

    def file(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise Unmet(f"There is no file {name}.")
        return self.folder / name

    def text(self, name: str) -> str:
        """Editors differ on the last line break."""
        return self.file(name).read_bytes().decode(errors="replace").rstrip("\n")

    def files(self) -> dict[str, str]:
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        names = (str(path.relative_to(self.folder)) for path in paths)
        return {name: self.text(name) for name in names}


def task(make: Callable[[Scene], Case]) -> Task:
    @asynccontextmanager
    async def prepare(stage: Stage, seed: int) -> AsyncIterator[Case]:
        with ExitStack() as stack:
            yield make(Scene(stage, seed, stack))

    return Task(make.__name__.replace("_", "-"), prepare)


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise Unmet(f"Wanted {wanted!r}, and found {found!r}.")
