"""Short words for the public tools. Elements are found in replies, as a model finds them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from deskhand import Desktop, Element, Reply, element_id
from deskhand.desktop.action import ActionKind
from evals.desktop.scene import FOLDER


class Hand:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._reply = Reply("")

    async def open(self, app: str) -> None:
        self._reply = await self._desktop.open_app(bundle_id=app)

    async def visit(self, address: str) -> None:
        self._reply = await self._desktop.open_urls(urls=[address])

    async def read(self) -> str:
        self._reply = await self._desktop.read_screen_ax()
        return self._reply.text

    async def find(self, name: str | None, role: str | None = None) -> str:
        with suppress(LookupError):
            return element_id(self._reply, name, role=role)
        await self.read()
        if name and name not in self._reply.text:
            await self.until(name)
            await self.read()
        return element_id(self._reply, name, role=role)

    async def first(self, name: str, role: str) -> str:
        return await self._first(lambda each: (each.role, each.name) == (role, name))

    async def _first(self, test: Callable[[Element], bool]) -> str:
        def search() -> list[str]:
            return [e.id for e in self._reply.elements if e.id and not e.change and test(e)]

        if not search():
            await self.read()
        if not (found := search()):
            raise LookupError("The window has no such element.")
        return found[0]

    async def do(
        self, action: ActionKind, element: str | None = None, text: str | None = None
    ) -> None:
        self._reply = await self._desktop.perform(action=action, element_id=element, text=text)

    async def click(self, name: str, role: str = "button") -> None:
        await self.do("click", await self.find(name, role))

    async def fill(self, name: str | None, text: str, role: str = "entry") -> None:
        await self.do("fill", await self.find(name, role), text)

    async def choose(self, name: str, option: str, role: str = "combobox") -> None:
        await self.do("select", await self.find(name, role), option)

    async def menu(self, path: str) -> None:
        await self.do("select", text=path)

    async def type(self, text: str) -> None:
        await self.do("type", text=text)

    async def press(self, *shortcuts: str) -> None:
        for shortcut in shortcuts:
            self._reply = await self._desktop.perform(action="shortcut", shortcut=shortcut)

    async def until(self, text: str) -> None:
        """Waits for a text that the last reply did not bring."""
        if text not in self._reply.text:
            self._reply = await self._desktop.wait(until=text)

    async def open_file(self, app: str, name: str) -> None:
        await self.open(app)
        await self.press("ctrl+o")
        await self.type(f"{FOLDER}/{name}\n")

    async def go_to(self, subfolder: str) -> None:
        await self.press("ctrl+l")
        await self.type(f"{FOLDER}/{subfolder}/\n")

    async def pick_file(self, name: str) -> None:
        """By its row's first cell. The others hold its size and date."""
        await self.until(name)
        row = await self._first(lambda e: e.role == "row" and e.name.startswith(f"{name} |"))
        await self.do("click", row)

    async def save_as(self, name: str, field: str = "Name") -> None:
        await self.press("ctrl+shift+s")
        await self.fill(field, f"{FOLDER}/{name}")
        await self.press("enter")


def by_hand(solve: Callable[[Hand], Awaitable[None]]) -> Callable[[Desktop], Awaitable[None]]:
    return lambda desktop: solve(Hand(desktop))
