"""What a page repeats of the one before it, such as its site's header, sidebar and footer."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from deskhand.text import brief
from deskhand.tree.condense import Passage, end_of_branch, indent
from deskhand.tree.outline import Line
from deskhand.tree.render import describe, render

_FEWEST_CONTROLS = 2
_LONGEST_NAME = 30


def repeated_runs(
    before: list[Line], after: list[Line], is_same_control: Callable[[Line, Line], bool]
) -> Iterator[tuple[int, list[Line]]]:
    """Where each run starts in `after`, and the lines of `before` that it repeats."""

    def is_same(old: int, new: int) -> bool:
        line = after[new]
        return (
            line.node.role != "document"
            and end_of_branch(before, old) - old == end_of_branch(after, new) - new
            and (not line.element_id or is_same_control(before[old], line))
        )

    was, now = ([describe(e.node, with_focus=False) for e in each] for each in (before, after))
    for old, new, size in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
        same = [is_same(old + offset, new + offset) for offset in range(size)]
        start = index = new
        while start < new + size:
            # A line goes only with all that is under it, so that what stays keeps its context.
            while index < new + size and after[index].depth >= after[start].depth:
                end = end_of_branch(after, index)
                if end > new + size or not all(same[index - new : end - new]):
                    break
                index = end
            first, last = _between_controls(after, start, index)
            if _is_worth_folding(after[first:last]):
                yield first, before[old + first - new : old + last - new]
            start = index = max(index, start + 1)


def as_before(lines: list[Line]) -> Passage:
    last = max(index for index, line in enumerate(lines) if line.depth == lines[0].depth)
    ends = " to ".join(_name(lines[index:]) for index in sorted({0, last}))
    return Passage(f"{indent(lines[0])}As before, same IDs: {ends}", tuple(lines))


def _name(lines: list[Line]) -> str:
    """Of the first line, or else of what it holds."""
    top = lines[0].node
    named = next((e.node for e in lines[: end_of_branch(lines, 0)] if e.node.name), top)
    name = f" {brief(named.name, _LONGEST_NAME)}" if named.name else ""
    return f"{top.role}{name}" if named is top else f"{top.role} with{name}"


def _between_controls(lines: list[Line], start: int, end: int) -> tuple[int, int]:
    """Plain text at either end, such as a heading, belongs to what is new beside it."""
    controls = [index for index in range(start, end) if lines[index].element_id]
    if not controls:
        return start, start
    tops = [index for index in range(start, end) if lines[index].depth == lines[start].depth]
    first, last = (max(top for top in tops if top <= controls[each]) for each in (0, -1))
    return first, end_of_branch(lines, last)


def _is_worth_folding(lines: list[Line]) -> bool:
    if sum(bool(line.element_id) for line in lines) < _FEWEST_CONTROLS:
        return False
    if any(each.role in ("cell", "text") for each in lines[0].node.ancestors()):
        return False  # A row or a sentence is read whole.
    return sum(len(render(line)) + 1 for line in lines) > len(as_before(lines).text) * 1.3
