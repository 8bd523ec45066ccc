"""Commands that a point or a key would press, which get the checks of a click by ID."""

from deskhand.desktop.action import Action
from deskhand.desktop.actions.locate import screen_point
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node


async def check(work: Work, step: Action) -> None:
    """Only on the person's desktop is any command forbidden."""
    if not (work.apps.is_persons and work.snapshot.tree):
        return
    if step.action in ("click", "double_click"):
        for node in await _under_pointer(work, step):
            await work.controls.check_press(node)
    elif step.action in ("type", "shortcut"):
        await _check_keys(work, step)


async def _under_pointer(work: Work, step: Action) -> list[Node]:
    if not isinstance(step.place, Point):
        return _named(work, step)
    point = await screen_point(work, step.place)

    def is_there(node: Node) -> bool:
        return bool(node.bounds and node.bounds.holds(point))

    # A menu covers whatever else is there.
    return [*filter(is_there, _open_items(work))] or [*filter(is_there, work.snapshot.root.walk())]


async def _check_keys(work: Work, step: Action) -> None:
    keys = {step.chord.key} if step.chord else set(step.text)
    if keys & {"enter", "\n", " "}:
        focused = work.snapshot.focused
        for node in _named(work, step) if step.place or not focused else [focused]:
            await work.controls.check_press(node)
    # Toolkits do not reliably tell an item's access key, or which item is lit.
    if not step.place and any(key == "enter" or len(key) == 1 for key in keys):
        try:
            for item in _open_items(work):
                await work.controls.check_press(item)
        except ToolError as error:
            if error.code is not Code.NOT_DELIVERED:
                raise
            raise ToolError(
                Code.NOT_DELIVERED,
                "In this menu a key could choose a command that uses the person's clipboard.",
                "Click the item that you want, or press escape.",
            ) from None


def _named(work: Work, step: Action) -> list[Node]:
    node = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    return [node] if node else []


def _open_items(work: Work) -> list[Node]:
    return [
        node
        for node in work.snapshot.root.walk()
        if node.role == "menuitem" and node.bounds
        if not (node.in_document or "unopened" in node.states)
    ]
