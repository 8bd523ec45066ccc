"""Names for a page's controls that show only a picture, from what their markup calls them."""

import re
from pathlib import PurePosixPath

from deskhand.tree.node import Node

_LONGEST_NAME = 40
_LONGEST_PREFIX = 3
# What style tools make up, and an icon font's weights and sizes, which say nothing.
_GENERATED = re.compile(
    r"(svelte|css|sc|jsx|astro)-\w*$|fa-(solid|regular|light|thin|duotone|brands|fw|lg|sm|\dx)$"
    r"|svg-inline--fa$|m_[0-9a-f]{6,8}$|mantine-(focus|active)"
)
_OF_A_FONT = re.compile(r"(fa|bi|mdi|ti|ri|glyphicon|icon)-")


def is_bare(node: Node) -> bool:
    """For a node whose content has been read."""
    return (
        (_is_picture(node) or node.role in ("button", "link"))
        and not (node.hint or node.label_key)
        and not any(each.name or each.hidden or each.extent for each in node.walk())
        and not any(each.actionable for each in node.walk() if each is not node)
    )


def name(node: Node, markup: list[dict[str, str]]) -> None:
    """From the attributes of the picture in it, then its own, whose classes tell of its looks."""
    if found := next(filter(None, map(_name_from, markup)), ""):
        node.role, node.name = "icon" if _is_picture(node) else node.role, found


def in_words(markup: dict[str, str]) -> str:
    """For where a picture stands in place of a text."""
    classes = (each for each in markup.get("class", "").split() if not _GENERATED.match(each))
    name = next(filter(_OF_A_FONT.match, classes), "")[:_LONGEST_NAME] or _name_from(markup)
    return f"(icon {name})" if name else "(icon)"


def _is_picture(node: Node) -> bool:
    return "clickable" in node.states and node.role in ("image", "group")


def _name_from(attributes: dict[str, str]) -> str:
    source = attributes.get("src", "").partition("?")[0]
    file = "" if source.startswith(("data:", "blob:")) else PurePosixPath(source).stem
    # In "fa fa-trash" the second class says more. Later ones come and go with the pointer.
    classes = (each for each in attributes.get("class", "").split() if not _GENERATED.match(each))
    first, second, *_ = *classes, "", ""
    refines = second.startswith(f"{first}-") or (len(first) <= _LONGEST_PREFIX and "-" in second)
    return (attributes.get("id") or file or (second if refines else first))[:_LONGEST_NAME]
