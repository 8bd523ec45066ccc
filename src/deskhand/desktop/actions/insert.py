"""Typing where no key can be sent: the text goes straight into a field, and is read back."""

from deskhand.desktop.actions.action import Step
from deskhand.desktop.actions.locate import locate
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.tree.node import Node
from deskhand.tree.render import mention, mention_as_object


async def insert(work: Work, step: Step) -> str:
    node = await _field(work, step)
    if "multiline" not in node.states and any(key in step.text for key in "\t\n"):
        raise ToolError(
            Code.NOT_DELIVERED,
            f"No key can be sent here, Return and Tab included, so nothing was typed in "
            f"{mention(node)}. Leave them out and click a button, or use a private desktop.",
        )
    if node.role == "password":
        work.conversation.desktop.secrets.remember(step.text)
    work.start_editing(node)
    if not await work.elements.insert_text(node, step.text):
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The {mention(node)} did not take the text, and no key can be sent here. "
            "Use a private desktop.",
        )
    return f"Typed in {mention_as_object(node)}"


async def _field(work: Work, step: Step) -> Node:
    if isinstance(step.place, str):
        return await locate(work, step.place)
    fields = [line.node for line in work.view.lines if "editable" in line.node.states]
    focused = [node for node in fields if "focused" in node.states]
    if len(focused) != 1:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"No field of window {work.window.stable_id} has the focus, and no key can be sent "
            "here. Give the field's elementID, or use a private desktop.",
        )
    return focused[0]
