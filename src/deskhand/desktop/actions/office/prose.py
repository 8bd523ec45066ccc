"""The texts of an office document: its paragraphs, its shapes and its tables' cells."""

from deskhand.desktop.actions.locate import point_on
from deskhand.desktop.actions.passwords import note_plain
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.node import Node
from deskhand.tree.render import mention


async def fill_prose(work: Work, node: Node, text: str) -> None:
    """The backend compares the result, and takes back an edit that is not exact."""
    note_plain(work, text, node)
    work.start_editing(node)
    if not await work.controls.set_text(node, text):
        await click_into(work, node)
        if not await work.controls.set_text(node, text):
            raise no_caret_in(node)
    work.hands.has_sent = True
    await work.refresh()


async def put_caret_in(work: Work, node: Node) -> None:
    """At the end of its text."""
    if not await work.controls.focus(node):
        await click_into(work, node)
        if not await work.controls.focus(node):
            raise no_caret_in(node)
    await work.refresh()
    work.baseline = work.snapshot


def remark_on_corrections(work: Work, node: Node, typed: str) -> None:
    now = work.snapshot.focused
    if "\n" in typed or not now or now.key != node.key or now.extent:
        return
    if work.tree.masked(typed, node.key) not in (held := now.value or now.name):
        work.remarks.append(
            f"It is not there as typed: the text is {brief(held, 200)}. fill is exact."
        )


async def click_into(work: Work, node: Node) -> None:
    """Only that puts the caret into a cell of a slide's table."""
    for _ in range(2):  # The first click may only select the table.
        point = await point_on(work, work.snapshot.with_key(node.key) or node)
        await work.hands.pause_after_click(point)
        await work.hands.click(point)
        await work.refresh()
        await work.let_toolbars_follow()  # One that comes up moves the slide.
        if _has_caret(work, node):
            return


def _has_caret(work: Work, node: Node) -> bool:
    now = work.snapshot.with_key(node.key)
    return bool(now and any("focused" in each.states for each in now.walk()))


def no_caret_in(node: Node) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"A click did not put the caret into the {mention(node)}, so no text was entered.",
        "Something may lie over it: take a screenshot.",
    )
