"""What a page repeats of the one before it, such as its site's header, sidebar and footer."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from deskhand.tree.condense import Passage, end_of_branch, indent
from deskhand.tree.outline import Line
from deskhand.tree.render import describe, mention, render

_FEWEST_CONTROLS = 2


def repeated_runs(
    before: list[Line], after: list[Line], is_same_control: Callable[[Line, Line], bool]
) -> Iterator[tuple[int, list[Line]]]:
    """Where each run starts in `after`, and the lines of `before` that it repeats."""
    was, now = ([describe(e.node, with_focus=False) for e in each] for each in (before, after))
    for old, new, size in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
        pairs = zip(before[old : old + size], after[new : new + size], strict=True)
        same = [
            b.node.role != "document" and (not b.element_id or is_same_control(a, b))
            for a, b in pairs
        ]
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
    first, last = mention(lines[0].node), mention(lines[-1].node)
    return Passage(f"{indent(lines[0])}As before, same IDs: {first} to {last}", tuple(lines))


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
    return sum(len(render(line)) + 1 for line in lines) > len(as_before(lines).text) * 1.3
