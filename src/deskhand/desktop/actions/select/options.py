"""Choosing an option of a combo box or a list by its text."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from deskhand.backend.keys import Chord
from deskhand.backend.types import Direction, ReadScope
from deskhand.desktop.action import Action
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.locate import close_menus, locate, reveal
from deskhand.desktop.actions.mouse import click_node, has_size
from deskhand.desktop.actions.select.dropdown import Dropdown, shows_options
from deskhand.desktop.actions.select.menus import OPENING_SECONDS, PATH_SEPARATOR, follow_menu_path
from deskhand.desktop.actions.select.names import (
    CHOICES,
    Wanted,
    by_beginning,
    choice_named,
    enabled,
    named_nodes,
    no_such,
)
from deskhand.desktop.actions.work import Work
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.text import brief, fold_label
from deskhand.tree.diff import diff
from deskhand.tree.folding import arrows_of_entries
from deskhand.tree.naming import other_half
from deskhand.tree.node import COLLECTIONS, Node
from deskhand.tree.render import mention, mention_as_object

_ROWS_AT_ONCE = 200
_MOST_ROWS_SEARCHED = 20_000
_MOST_REDRAWS = 10
_FEWEST_IN_A_FULL_LIST = 6
_SCROLLING_SECONDS = 30
# More than any browser scrolls, so that no row is skipped.
_PIXELS_A_NOTCH = 160
_CHOSEN = frozenset({"selected", "checked"})


async def select(work: Work, step: Action) -> str:
    if not isinstance(step.place, str):
        return await follow_menu_path(work, PATH_SEPARATOR.split(step.text.strip()))
    node = await locate(work, step.place)
    node = arrows_of_entries(work.snapshot.lines).get(node, node)
    if node.role == "menu":
        return await follow_menu_path(work, [node.name, *PATH_SEPARATOR.split(step.text.strip())])
    wanted = Wanted(step.text, may_be_beginning=step.action == "select")
    before = work.snapshot
    if node.role in COLLECTIONS:
        option = await _find_in_list(work, node, wanted)
        if not _is_ticked(node, option):
            await _click_option(work, option)
            if node.in_document and "selected" in option.states:
                await _keep_selected(work, option)
    elif node.role in ("combobox", "button", "toggle", "entry", "clickable") or _opens_list(node):
        option = await _pick_from_popup(work, _arrow_of(node) or node, wanted)
    else:
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"@{step.place} ({mention(node)}) has no options.",
            "Click it, or name a list.",
        )
    what = f"{brief(option.name)} in {mention_as_object(node)}"
    if _is_ticked(node, option):
        work.was_needless = True
        return f"Left {what} as it was: it is chosen already"
    if not node.in_document or "unopened" in option.states:
        return f"Selected {what}"
    if node.role != "combobox":  # That was read back.
        await work.refresh()
    return f"{'Selected' if _shows_as_chosen(work, node, option, before) else 'Clicked'} {what}"


def _is_ticked(holder: Node, option: Node) -> bool:
    """A click would take the tick away."""
    return holder.in_document and option.role == "option" and "checked" in option.states


def _shows_as_chosen(work: Work, holder: Node, option: Node, before: Snapshot) -> bool:
    if not work.is_open:
        return False
    box, now = work.snapshot.with_key(holder.key), work.snapshot.with_key(option.key)
    gain = _showings(work.snapshot, option) - _showings(before, option)
    if now and not _CHOSEN.isdisjoint(now.states):
        return gain >= 0  # If its chip went, the mark is a highlight.
    if now and "editable" in holder.states:
        return False  # The field may show only what was typed to find it.
    readings = (box.name, box.value or "") if box else ()
    return gain > 0 or fold_label(option.name) in map(fold_label, readings)


def _showings(snapshot: Snapshot, option: Node) -> int:
    """A box that takes several choices shows them beside it, or marks them in its list."""
    name = fold_label(option.name)
    nodes = (line.node for line in snapshot.lines if line.node.key != option.key)
    others = (node for node in nodes if node.role not in ("option", "listbox"))
    return sum(name in fold_label(f"{node.name} {node.value or ''}") for node in others)


async def _keep_selected(work: Work, option: Node) -> None:
    """In a list that takes several, the click has taken it away. Elsewhere it may be only lit."""
    await work.refresh()
    if (now := work.snapshot.with_key(option.key)) and "selected" not in now.states:
        await _click_option(work, now)


def _arrow_of(button: Node) -> Node | None:
    """A click on the rest of such a button would apply its last choice."""
    beside = button.parent.children if button.parent else ()
    return next((each for each in beside if each.key == (button.key, "arrow")), None)


def _opens_list(node: Node) -> bool:
    return node.role == "link" and not node.states.isdisjoint(("collapsed", "expanded"))


async def _pick_from_popup(work: Work, box: Node, wanted: Wanted) -> Node:
    work.start_editing(box)
    before = work.snapshot
    held = [each for each in await _choices_within(work, box) if _is_held_by(box, each)]
    option = choice_named(work, held, wanted.text)
    # A list of one may be only the present choice, with the rest made when it opens.
    if len(held) > 1 and not option and "editable" not in box.states and held[0].role == "option":
        try:
            option = by_beginning(held, wanted, mention(box))
        except ToolError:
            if all(each.name for each in held[1:]):  # Or it may get its name as the list opens.
                raise
    if option and box.in_document and option.name == box.value:
        return option  # Chromium's action on the chosen option would leave none chosen.
    if not (option and await work.controls.choose(enabled(option))):
        wanted = wanted._replace(text=option.name) if option else wanted
        option = await _open_and_click(work, box, wanted, has_own_list=bool(held))
    work.hands.has_sent = True
    if _is_ticked(box, option):
        await _collapse(work, box)
    elif box.role == "combobox":
        await _read_back(work, box, option, before, held)
        now = work.snapshot.with_key(box.key) if work.is_open else None
        # A list that takes several stays open, over the next field. Escape may close a dialog too.
        takes_several = now and fold_label(now.value or "") != fold_label(option.name)
        if takes_several and not any(each.role == "dialog" for each in box.ancestors()):
            await _collapse(work, box)
    return option


def _is_held_by(box: Node, option: Node) -> bool:
    """A page's widget may keep an unseen list of its own, whose changes it does not notice."""
    inner = (each.key for each in option.ancestors() if each.role == "combobox")
    is_widget = box.in_document and box.role == "combobox"
    return "unopened" in option.states and not (is_widget and next(inner, box.key) != box.key)


async def _read_back(
    work: Work, box: Node, option: Node, before: Snapshot, held: list[Node]
) -> None:
    name = fold_label(option.name)

    def reading() -> str:
        now = work.snapshot.with_key(box.key)
        return (now and (now.value or (other_half(now) or now).value)) or ""

    def shows_more() -> bool:
        return _showings(work.snapshot, option) > _showings(before, option)

    def shows_it() -> bool:
        now = work.snapshot.with_key(option.key)
        is_marked = now and not _CHOSEN.isdisjoint(now.states - option.states)
        is_beside = box.in_document and (is_marked or shows_more())
        return fold_label(reading()) == name or bool(is_beside and not held)

    await work.refresh_until(lambda: shows_it() or not (reading() or "editable" in box.states))
    if shows_it() or not work.is_open or not work.snapshot.with_key(box.key):
        return
    if not reading():
        work.remarks.append("It does not tell its choice, so that was not read back.")
    elif reading() == box.value or any(each.name == reading() for each in held):
        if box.in_document and shows_more():
            # A box that is a menu of things to add.
            work.remarks.append(
                f"The page now shows it, and the box reads {brief(reading())} again."
            )
            return
        change = diff(before.lines, work.snapshot.lines)
        if any(not old for old, _ in change.fresh):
            raise ToolError(
                Code.VALUE_CHANGED,
                f"The choice was sent and the window changed, but {mention(box)} reads "
                f"{brief(reading())}.",
                "See what the app made of it before you select again.",
            )
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The app did not take the choice: {mention(box)} reads {brief(reading())}.",
        )
    else:
        work.remarks.append(f"It now reads {brief(reading())}.")


async def _open_and_click(work: Work, box: Node, wanted: Wanted, has_own_list: bool) -> Node:
    if not shows_options(work, ("option",)):
        box = await _collapse(work, box)  # Only its opening tells its rows from the page's.
    dropdown = Dropdown(work, box)
    is_open, offered, search_field = dropdown.was_open, dropdown.choices, dropdown.search_field

    def is_offered() -> bool:
        return bool(choice_named(work, offered(), wanted.text))

    async def search(field: Node) -> None:
        await focus(work, field)
        await work.hands.clear(field.length)
        await work.hands.type(text := " ".join(wanted.text.split()))
        await work.refresh_until(is_offered, OPENING_SECONDS)
        if len(text) > 1 and not offered():
            # Some lists leave out the option that the field spells in full.
            await work.hands.press(Chord("backspace"))
            if not await work.refresh_until(is_offered, OPENING_SECONDS):
                await work.hands.type(text[-1])
                await work.refresh()

    if "editable" in box.states:
        is_widget = box.in_document and box.role == "combobox" and not has_own_list
        if is_widget and not is_open and has_size(box) and not work.controls.actions_only:
            await click_node(work, box)  # In some, each key would choose an option.
            await work.refresh()
        options = (each for each in offered() if each.role == "option" and has_size(each))
        if not (is_widget and choice_named(work, options, wanted.text)):
            await search(box)
    else:
        # A page's box may go on saying that it is expanded.
        if not is_open or (box.in_document and not (shows_options(work) or is_offered())):
            await click_node(work, box)
            work.hands.has_sent = True
            await work.refresh_until(lambda: offered() or search_field(), OPENING_SECONDS)
        if not is_offered() and (field := search_field()):
            await search(field)

    async def open_submenus(path: str) -> str:
        """Those that it begins with. Returns the rest."""
        first, *rest = PATH_SEPARATOR.split(path, maxsplit=1)
        menu = choice_named(work, (each for each in offered() if each.role == "menu"), first)
        if not menu or (not rest and (choice_named(work, offered(), path) or menu).role != "menu"):
            return path
        dropdown.start_anew()
        await click_node(work, enabled(menu))
        await work.refresh_until(offered, OPENING_SECONDS)
        # A folder that holds others is the first entry of its own submenu.
        return await open_submenus(rest[0]) if rest else first

    try:
        wanted = wanted._replace(text=await open_submenus(wanted.text))
        option = choice_named(work, offered(), wanted.text)
        option = option or await _find_out_of_view(work, box, offered, wanted)
        if not _is_ticked(box, option):
            option = await _click_as_redrawn(work, option, offered)
    except ToolError:
        await close_menus(work, work.snapshot.root)
        await _collapse(work, box)
        raise
    return option


async def _click_as_redrawn(work: Work, option: Node, offered: Callable[[], list[Node]]) -> Node:
    """A list that searches may draw its rows anew for each key, some time after it."""
    for _ in range(_MOST_REDRAWS):
        try:
            await _click_option(work, option)
        except ToolError:
            await work.refresh()
            twin = choice_named(work, offered(), option.name)
            if work.snapshot.with_key(option.key) or not twin:
                raise
            option = twin
        else:
            return option
    raise _list_changed()


async def _collapse(work: Work, box: Node) -> Node:
    """A page's list is no menu to the window system. Returns the box as it then is."""

    def now() -> Node:
        return work.snapshot.with_key(box.key) or box

    # A tab or a section is expanded too, and Escape would close the dialog around it.
    has_list = box.role in ("combobox", "entry") or shows_options(work)
    is_open = box.in_document and has_list and "expanded" in now().states
    if is_open and not work.controls.actions_only:
        await work.hands.press(Chord("escape"))
        await work.refresh_until(lambda: "expanded" not in now().states)
    return now()


async def _find_out_of_view(
    work: Work, box: Node, offered: Callable[[], list[Node]], wanted: Wanted
) -> Node:
    around = (each for node in offered()[:1] for each in node.ancestors())
    holders = takewhile(lambda each: each.role != "document", around)
    holder = next((each for each in holders if each.hidden or each.unread), None)
    if holder and not box.in_document:
        return await _find_within(work, holder, wanted)
    seen = offered() + (await _choices_within(work, holder) if holder else [])
    if option := choice_named(work, seen, wanted.text):
        return option
    # Nothing need show that a page's list draws only the rows that are in view.
    if box.in_document and (holder or len(offered()) >= _FEWEST_IN_A_FULL_LIST):
        return await _find_by_scrolling(work, offered, wanted, mention(box))
    if not seen:
        how = "typed in" if "editable" in box.states else "sought in"
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"No options showed when {brief(wanted.text)} was {how} {mention(box)}, so none was "
            "chosen.",
            "Click the part that opens its list, to see them.",
        )
    return by_beginning(seen, wanted, mention(box))


async def _find_in_list(work: Work, holder: Node, wanted: Wanted) -> Node:
    def offered() -> list[Node]:
        now = work.snapshot.with_key(holder.key) or holder
        return [node for node in now.walk() if node.role in CHOICES]

    if not holder.in_document or work.controls.actions_only:
        return await _find_within(work, holder, wanted)
    root = await work.tree.read(ReadScope.ALL, holder.handle) or holder
    if not any(each.unread for each in (*root.walk(), holder, holder.parent or holder)):
        return await _find_within(work, holder, wanted)
    return await _find_by_scrolling(work, offered, wanted, mention(holder))


async def _find_by_scrolling(
    work: Work, offered: Callable[[], list[Node]], wanted: Wanted, where: str
) -> Node:
    """Down to the end of a virtual list, and then up to its start."""
    boxes = [node.bounds for node in offered() if node.bounds]
    if not boxes or work.controls.actions_only:
        return choice_named(work, offered(), wanted.text) or by_beginning(offered(), wanted, where)
    # What comes first may be no row, but such as the close button of a dialog.
    left = statistics.mode(box.x for box in boxes)
    first, middle = next(box for box in boxes if box.x == left), boxes[len(boxes) // 2].centre
    height = max(box.bottom for box in boxes) - min(box.y for box in boxes)
    notches = max(height // _PIXELS_A_NOTCH, 1)
    seen, deadline = list[Node](), time.monotonic() + _SCROLLING_SECONDS

    def in_view() -> list[Node]:
        """Should the page scroll too, what that brings is no part of the list."""
        rows = ((node, node.bounds) for node in offered())
        return [node for node, box in rows if box and abs(box.x - first.x) <= first.height]

    def shows_others(names: set[str]) -> bool:
        return {node.name for node in in_view()} != names

    async def scroll_to(text: str) -> Node | None:
        for direction in (Direction.DOWN, Direction.UP):
            has_moved = True
            while has_moved and (rows := in_view()):
                seen.extend(rows)
                if option := choice_named(work, rows, text):
                    return option
                if time.monotonic() > deadline:
                    raise ToolError(
                        Code.NOT_ACTIONABLE,
                        f"There is no {brief(text)} in the part of {where} that could be scrolled "
                        f"through in {_SCROLLING_SECONDS} s. The rest was not seen.",
                        "Filter the list first, or select again to go on.",
                    )
                # Twice, since Chromium ignores a turn that closely follows one which met the end.
                # A busy browser draws late, so the end is believed only after a longer wait.
                for seconds in (0, OPENING_SECONDS):
                    await work.hands.wheel(middle, direction, notches)
                    names = {node.name for node in rows}
                    if has_moved := await work.refresh_until(partial(shows_others, names), seconds):
                        break
        return None

    if option := await scroll_to(wanted.text):
        return option
    if not (option := await scroll_to(by_beginning(seen, wanted, where).name)):
        raise _list_changed()
    return option


async def _click_option(work: Work, option: Node) -> None:
    def found() -> Node | None:
        return work.snapshot.with_key(option.key)

    node = found() or await reveal(work, option.handle, found)
    if node.name != option.name:
        raise _list_changed()
    await click_node(work, enabled(node))


def _list_changed() -> ToolError:
    return ToolError(Code.STALE_ELEMENT, "The list changed meanwhile.", "Read the window again.")


async def _find_within(work: Work, holder: Node, wanted: Wanted) -> Node:
    text, choices = wanted.text, await _choices_within(work, holder)
    total = holder.extent.total if holder.extent and holder.extent.unit == "rows" else 0
    if holder.role in COLLECTIONS and not choices:
        choices = [node for node in holder.walk() if node.role in CHOICES]
    option = choice_named(work, choices, text)
    for start in range(0, 0 if option else min(total, _MOST_ROWS_SEARCHED), _ROWS_AT_ONCE):
        rows = await work.tree.read_rows(holder, range(total)[start : start + _ROWS_AT_ONCE], None)
        choices += named_nodes(Node(holder.key, "group", children=rows))
        if option := choice_named(work, rows, text):
            break
    if not option and total > _MOST_ROWS_SEARCHED:
        raise no_such(text, f"the first {_MOST_ROWS_SEARCHED} rows of {mention(holder)}", choices)
    return option or by_beginning(choices, wanted, mention(holder))


async def _choices_within(work: Work, holder: Node) -> list[Node]:
    root = await work.tree.read(ReadScope.ALL_AND_MENUS, holder.handle)
    return named_nodes(root) if root else []
