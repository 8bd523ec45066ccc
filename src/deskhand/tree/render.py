"""Lines as the model reads them."""

from deskhand.text import brief, quote
from deskhand.tree.node import SHOWN_STATES, Extent, Node
from deskhand.tree.outline import LONGEST_LINE, Line

_DEEPEST_INDENT = 8


def render(line: Line) -> str:
    return line.mark + "  " * min(line.depth, _DEEPEST_INDENT) + render_flat(line)


def render_flat(line: Line) -> str:
    text = describe(line.node, with_details=line.with_details)
    return text + (f"@{line.element_id}" if line.element_id else "")


def describe(node: Node, *, with_focus: bool = True, with_details: bool = False) -> str:
    parts = [node.role]
    if node.cells is not None:
        parts.append(node.name)
        parts.extend(f"{column}={quote(text)}" for column, text in node.cells.items())
    elif node.name:
        parts.append(brief(node.name, LONGEST_LINE))
        if len(node.name) > LONGEST_LINE:
            parts.append(f"(cut from {len(node.name)} characters)")
    if node.value and not ("letter" in node.states and node.children):  # Its paragraphs tell it.
        parts.append(f"= {quote(node.value)}")
    parts += remarks_on(node)
    parts += [f"({node.selection})"] if node.selection and with_focus else []
    parts += [f"{{{node.details or 'no formatting'}}}"] if with_details else []
    states = [s for s in SHOWN_STATES if s in node.states and (with_focus or s != "focused")]
    if states:
        parts.append(f"[{', '.join(states)}]")
    return " ".join(parts)


def remarks_on(node: Node) -> list[str]:
    note = [f"({node.note})"] if node.note else []
    return [*note, _describe_extent(node.extent)] if node.extent else note


def mention(node: Node) -> str:
    """An element, within a sentence."""
    return f"{node.role} {brief(node.name)}" if node.name else node.role


def mention_as_object(node: Node) -> str:
    """After a verb, where a bare role would not read as English."""
    if node.name:
        return mention(node)
    return "a text field" if node.role == "entry" else f"an unnamed {node.role}"


def _describe_extent(extent: Extent) -> str:
    unit = "characters " if extent.unit == "characters" else ""
    if extent.start == extent.end:
        return f"({extent.total} {extent.unit})"
    return f"({unit}{extent.start + 1}-{extent.end} of {extent.total})"
