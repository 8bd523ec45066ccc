"""Names for a page's controls that show only a picture, from what their markup calls them."""

from pathlib import PurePosixPath

from deskhand.linux.atspi_protocol import calls
from deskhand.tree.node import Node

_LONGEST_NAME = 40
_LONGEST_PREFIX = 3


async def name_if_bare(node: Node) -> None:
    """For a node whose content has been read."""
    is_picture = "clickable" in node.states and node.role in ("image", "group")
    if not (is_picture or node.role in ("button", "link")) or node.hint or node.label_key:
        return
    if any(each.name or each.hidden or each.extent for each in node.walk()):
        return
    if any(each.actionable for each in node.walk() if each is not node):
        return
    # A button's own classes tell of its looks, and those of the picture in it of its purpose.
    for part in (*node.children[:1], node):
        if name := name_from(await part.handle.ref.ask(calls.ATTRIBUTES) or {}):
            node.role, node.name = "icon" if is_picture else node.role, name
            return


def name_from(attributes: dict[str, str]) -> str:
    source = attributes.get("src", "").partition("?")[0]
    file = "" if source.startswith(("data:", "blob:")) else PurePosixPath(source).stem
    # In "fa fa-trash" the second class says more. Later ones come and go with the pointer.
    first, second, *_ = *attributes.get("class", "").split(), "", ""
    refines = second.startswith(f"{first}-") or (len(first) <= _LONGEST_PREFIX and "-" in second)
    return (attributes.get("id") or file or (second if refines else first))[:_LONGEST_NAME]
