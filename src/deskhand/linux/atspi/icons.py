"""Asks a page for the markup of a control that shows only a picture."""

from deskhand.linux.atspi_protocol import calls
from deskhand.tree import icons
from deskhand.tree.node import Node


async def name_if_bare(node: Node) -> None:
    if not icons.is_bare(node):
        return
    # Words that are clipped away, for screen readers only, may be all that names it.
    node.name = next((each.hint for each in node.walk() if each.hint), "")
    if not node.name:
        asked = [(part.handle.ref.path, calls.ATTRIBUTES) for part in (*node.children[:1], node)]
        icons.name(node, [each or {} for each in await node.handle.ref.peer.ask_each(asked)])
