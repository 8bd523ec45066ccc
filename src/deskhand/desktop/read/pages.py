"""A web page as a reply shows it: without the browser's frame, or what the last page had too."""

from dataclasses import replace
from urllib.parse import urldefrag, urlsplit

from deskhand.desktop.context import Context
from deskhand.desktop.conversation import PageView
from deskhand.desktop.snapshot import Snapshot
from deskhand.text import brief
from deskhand.tree import frame
from deskhand.tree.condense import Passage, without_wrappers
from deskhand.tree.folding import Folds
from deskhand.tree.node import Node
from deskhand.tree.outline import Line
from deskhand.tree.repeats import as_before, repeated_runs

_LONGEST_ADDRESS = 200
_MOST_LINKS = 300


async def view_of(snapshot: Snapshot) -> PageView | None:
    """None if the window shows no web page."""
    document = frame.page_line(snapshot.lines)
    address = document and snapshot.tree and await snapshot.tree.page_address(snapshot.root)
    if not (document and address):
        return None
    outside = frame.outside_page(snapshot.lines)
    if not (snapshot.window.app.is_agents_browser or frame.has_address_bar(outside, address)):
        return PageView(document.node.key, address, is_in_browser=False)
    tabs = frame.count_tabs(outside)
    note = f"{tabs} tabs" if tabs > 1 else snapshot.root.note
    return PageView(document.node.key, address, is_in_browser=True, tabs=note)


def unfolded(lines: list[Line], view: PageView | None) -> list[Line]:
    if not view:
        return lines
    folded = frame.foldable(frame.outside_page(lines)) if view.is_in_browser else set()
    return without_wrappers([line for line in lines if line.node not in folded])


def comparable(
    before: list[Line], after: list[Line], view: PageView | None
) -> tuple[list[Line], list[Line]]:
    """Two looks at one page. A frame that folds up again has not gone."""
    if not (view and view.is_in_browser):
        return unfolded(before, view), unfolded(after, view)
    old, new = frame.outside_page(before), frame.outside_page(after)
    folded = frame.foldable(new)
    was_folded = frame.foldable(old) if new and not folded else frame.furniture(old)

    def told(lines: list[Line], left_out: set[Node]) -> list[Line]:
        page = frame.page_line(lines)
        kept = (e for e in lines if not (e is page or e.node in left_out))
        return without_wrappers(list(kept))

    return told(before, was_folded), told(after, folded)


def heading(snapshot: Snapshot, view: PageView, document: Line, mark: str = "") -> Passage:
    """All that is left of the frame. The page's title is in the window's."""
    name = document.node.name
    title = "" if name in snapshot.window.title else f" {brief(name, _LONGEST_ADDRESS)}"
    tabs = f" ({view.tabs})" if view.tabs else ""
    text = f"{mark}document{title} = {brief(view.address, _LONGEST_ADDRESS)}{tabs}"
    return Passage(text, (replace(document, mark=mark),))


async def whole(
    context: Context, snapshot: Snapshot, view: PageView | None, *, with_repeats: bool
) -> list[Line | Passage]:
    """Call it before the conversation notes the snapshot as seen."""
    conversation, number = context.conversation, snapshot.window.number
    earlier = conversation.pages.pop(number, None)
    # No model reads the replies to a routine's steps.
    is_for_model = context.guard.passed is None
    if not view:
        return Folds(snapshot.lines if is_for_model else []).applied(snapshot.lines)
    conversation.pages[number] = view
    items: list[Line | Passage] = list(lines := unfolded(snapshot.lines, view))
    if is_for_model:
        view.links = await _links(snapshot, view, lines)
        if earlier and not with_repeats and _site(earlier.address) == _site(view.address):
            items = _without_repeats(context, snapshot, lines, earlier, view)
        items = Folds(lines).applied(items)
    document = frame.page_line(lines) if view.is_in_browser else None
    return [heading(snapshot, view, e) if e is document and e else e for e in items]


async def _links(snapshot: Snapshot, view: PageView, lines: list[Line]) -> dict[str, str]:
    links = [line for line in lines if line.node.role == "link" and line.node.handle][:_MOST_LINKS]
    addresses = await snapshot.required_tree.link_addresses([line.node for line in links])
    page = urldefrag(view.address).url
    return {
        line.element_id: address
        for line, address in zip(links, addresses, strict=True)
        # A script decides what the others do.
        if address.startswith(("http:", "https:")) and not address.startswith(f"{page}#")
    }


def _without_repeats(
    context: Context, snapshot: Snapshot, lines: list[Line], earlier: PageView, view: PageView
) -> list[Line | Passage]:
    """Only a link to the same address is known to do on this page what it did on that one."""
    ids = context.conversation.ids
    _, seen = context.conversation.seen.get(snapshot.window.number, ("", []))
    if earlier.links is None or (links := view.links) is None:
        return list(lines)
    earlier_links = earlier.links

    def is_same_control(old: Line, new: Line) -> bool:
        if not ids.get(old.element_id) or "focused" in new.node.states:
            return False
        if old.element_id == new.element_id:
            return True
        address = links.get(new.element_id)
        is_fixed = address is not None and not address == view.address == earlier.address
        is_free = old.element_id not in on_page and not ids.get(new.element_id)
        return is_fixed and is_free and address == earlier_links.get(old.element_id)

    on_page = {line.element_id: line for line in snapshot.lines}
    items: list[Line | Passage] = list(lines)
    runs = list(repeated_runs(unfolded(seen, earlier), lines, is_same_control))
    for start, old_lines in reversed(runs):
        run = lines[start : start + len(old_lines)]
        for old, new in zip(old_lines, run, strict=True):
            if new.element_id and new.element_id != old.element_id:
                ids.hand_over(old.element_id, new.element_id)
                links[old.element_id] = links.pop(new.element_id)
                on_page[new.element_id].element_id = new.element_id = old.element_id
        items[start : start + len(run)] = [as_before(run)]
    return items


def _site(address: str) -> tuple[str, ...]:
    try:
        return urlsplit(address)[:2]
    except ValueError:
        return (address,)
