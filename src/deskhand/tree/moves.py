"""Which lines moved between two reads, and the words for where a line now is."""

from deskhand.tree.node import COLLECTIONS, Node
from deskhand.tree.outline import Line
from deskhand.tree.render import mention

_LISTS = COLLECTIONS - {"sheet"} | {"combobox"}


def find_moved(pairs: list[tuple[int, Line, Line]]) -> list[Line]:
    """Of (old index, old line, new line) in the new order: the fewest that explain that order."""
    places = [place for place, _, _ in pairs]
    displaced = [i for i, (a, b) in enumerate(zip(places, sorted(places), strict=True)) if a != b]
    moved: set[int] = set()
    if displaced:
        span = range(displaced[0], displaced[-1] + 1)
        chains: dict[int, tuple[int, int | None]] = {}
        for index in span:
            lower = (i for i in chains if places[i] < places[index])
            best = max(lower, key=lambda i: chains[i][0], default=None)
            so_far = 0 if best is None else chains[best][0]
            chains[index] = so_far + _steadiness(*pairs[index][1:]), best
        moved = set(span)
        stayed: int | None = max(chains, key=lambda i: chains[i][0])
        while stayed is not None:
            moved.remove(stayed)
            stayed = chains[stayed][1]
    return [new for i, (_, old, new) in enumerate(pairs) if i in moved or _changed_list(old, new)]


def list_around(node: Node) -> Node | None:
    return next((each for each in node.ancestors() if each.role in _LISTS), None)


def named_cell_around(node: Node) -> Node | None:
    """Such as a calendar's day. A cell that is named after its content would say nothing new."""
    cell = next((each for each in node.ancestors() if each.role == "cell"), None)
    return cell if cell and cell.name and node.name and node.name not in cell.name else None


def name_of_list(lines: list[Line], index: int) -> str:
    """The one that this line is in. Empty if it is in none, or nothing names it."""
    if not (holder := list_around(lines[index].node)):
        return ""
    if holder.name:
        return mention(holder)
    for line in reversed(lines[:index]):
        if line.node.role == "heading" and holder not in line.node.ancestors():
            return f"the {holder.role} after {mention(line.node)}"
    return ""


def whereabouts(lines: list[Line], index: int) -> str:
    line, holder = lines[index], name_of_list(lines, index)
    before = []
    for each in reversed(lines[:index]):
        if each.depth < line.depth or each.node.role == "document":
            holder = holder or mention(each.node) * (each.depth < line.depth)
            break
        if each.depth == line.depth:
            before.append(each.node)
            if each.node.role == "heading":
                break
    if not before:
        return f"to the start of {holder}" if holder else "to the start"
    # One of its own kind says more than the button that ends every item.
    anchor = next((node for node in before if node.role in (line.node.role, "heading")), before[0])
    place = f"to after {mention(anchor)}"
    if not holder and before[-1].role == "heading" and before[-1] is not anchor:
        return f"{place}, under {mention(before[-1])}"
    return f"{place}, in {holder}" if holder else place


def _steadiness(old: Line, new: Line) -> int:
    """Where either of two could be said to have moved, it is not a heading, nor what stayed put."""
    parents = old.node.parent, new.node.parent
    stayed_put = old.node.key == new.node.key and len({e and e.key for e in parents}) == 1
    return 1 + 4 * stayed_put + 2 * (new.node.role == "heading")


def _changed_list(old: Line, new: Line) -> bool:
    if (old.node.parent and old.node.parent.key) == (new.node.parent and new.node.parent.key):
        return False
    was, now = list_around(old.node), list_around(new.node)
    if not (was and now) or was.key == now.key:
        return False
    return old.node.key == new.node.key or was.name != now.name
