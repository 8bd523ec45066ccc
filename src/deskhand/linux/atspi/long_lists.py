"""Finds the few children in view among thousands, without listing the rest."""

import itertools

from deskhand.linux.atspi.bounds import Place
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.tree.geometry import Rect

FEW = 60
_SAMPLES = 16
# Banners and dialogs that float over a page are mostly among its first or last children.
_FIRST, _LAST = 3, 5
_MARGIN = 2


async def indexes_near_view(parent: Ref, count: int, place: Place) -> list[int]:
    """All of them, unless they lie in order from top to bottom."""
    view = place.clip
    start, end = _FIRST, count - _LAST
    while end - start > FEW:
        indexes = [start + (end - 1 - start) * i // (_SAMPLES - 1) for i in range(_SAMPLES)]
        samples = await _rects(parent, indexes, place)
        if any(
            later.bottom < earlier.y for (_, earlier), (_, later) in itertools.pairwise(samples)
        ):
            break
        above = [index for index, rect in samples if rect.bottom <= view.y]
        below = [index for index, rect in samples if rect.y >= view.bottom]
        narrowed = max(above, default=start), min(below, default=end - 1) + 1
        if narrowed[1] - narrowed[0] > (end - start) * 3 // 4 or narrowed[0] > narrowed[1]:
            break
        start, end = narrowed
    middle = range(max(start - _MARGIN, 0), min(end + _MARGIN, count))
    # So may an alert that has just been added anywhere among them.
    added = [child for holder, child in parent.peer.additions if holder == parent.path][-_LAST:]
    recent = await parent.peer.ask_each([(path, calls.INDEX) for path in added])
    recent = [index for index in recent if index is not None and 0 <= index < count]
    return sorted({*range(_FIRST), *middle, *range(count - _LAST, count), *recent})


async def _rects(parent: Ref, indexes: list[int], place: Place) -> list[tuple[int, Rect]]:
    children = await parent.ask_all(*map(calls.child_at, indexes))
    present = [(index, child[1]) for index, child in zip(indexes, children, strict=True) if child]
    extents = await parent.peer.ask_each([(path, calls.EXTENTS) for _, path in present])
    rects = zip(
        (index for index, _ in present),
        (rect_from(each, place.transform) for each in extents),
        strict=True,
    )
    return [(index, rect) for index, rect in rects if rect and rect.area]
