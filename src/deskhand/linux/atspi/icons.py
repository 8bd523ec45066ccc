"""Asks a page for the markup of a control that shows only a picture."""

from deskhand.linux.atspi_protocol import calls
from deskhand.tree import icons
from deskhand.tree.node import Node


async def name_if_bare(node: Node) -> None:
    if icons.is_bare(node):
        asked = [(part.handle.ref.path, calls.ATTRIBUTES) for part in (*node.children[:1], node)]
        icons.name(node, [each or {} for each in await node.handle.ref.peer.ask_each(asked)])
