"""Finding a described element in the live window: exactly one, or none at all."""

import re
from difflib import get_close_matches

from deskhand.desktop.snapshot import Snapshot
from deskhand.routines.replay.state import NotYet, ReplayState
from deskhand.routines.survey import addresses, survey, with_whole_text
from deskhand.text import brief
from deskhand.tree.cells import parse_block
from deskhand.tree.node import ROWS
from deskhand.tree.patterns import GAP
from deskhand.tree.selectors import CELL, Description, Spot, find_alike, find_exactly, take

NUMBER = re.compile(r"[-−+]?\d+([.,\u202f\xa0']\d+)*")


async def spots_like(replay: ReplayState, snapshot: Snapshot, wanted: Description) -> list[Spot]:
    with_rows = wanted.role in ROWS or bool(wanted.row)
    spots = await survey(replay.context, snapshot, with_rows=with_rows)
    return [spot for spot in spots if spot.node.role == wanted.role]


async def the_control(replay: ReplayState, snapshot: Snapshot, wanted: Description) -> Spot:
    spots = [spot for spot in await spots_like(replay, snapshot, wanted) if spot.element_id]
    found = find_exactly(wanted, spots, replay.values)
    if len(found) != 1:
        raise _not_one(replay, snapshot, wanted, len(found), spots)
    return found[0]


async def the_address(replay: ReplayState, snapshot: Snapshot, wanted: Description) -> str:
    if not any(line.node.role == "sheet" for line in snapshot.lines):
        raise NotYet(f"Expected a spreadsheet in {brief(snapshot.window.title)}.")
    found = [each for each in await addresses(snapshot, wanted, replay.values) if parse_block(each)]
    if len(found) != 1:
        raise _not_one(replay, snapshot, wanted, len(found), [])
    return found[0]


async def readings(
    replay: ReplayState, snapshot: Snapshot, wanted: Description
) -> list[dict[str, str]]:
    """For each element that fits, what the names with no value stand for."""
    if wanted.role == CELL and not any("prose" in e.node.states for e in snapshot.lines):
        block = parse_block(await the_address(replay, snapshot, wanted))
        cell = block and await snapshot.required_tree.read_cell(
            (await snapshot.sheet_of(block)).handle, block.first
        )
        text = (cell and cell.value) or ""
        return take("*" if wanted.value is None else wanted.value, text, replay.values)
    spots = await spots_like(replay, snapshot, wanted)
    if wanted.value is not None:
        spots = [await with_whole_text(snapshot, spot) for spot in spots]
    return find_alike(wanted, spots, replay.values)


async def the_reading(
    replay: ReplayState, snapshot: Snapshot, wanted: Description
) -> dict[str, str]:
    found = await readings(replay, snapshot, wanted)
    if not found or any(each != found[0] for each in found):
        raise _not_one(replay, snapshot, wanted, len(found), [])
    return found[0]


def spelled(replay: ReplayState, pattern: str) -> str:
    """For a message: with the values that are known."""
    return GAP.sub(lambda gap: replay.values.get(gap[1], gap[0]), pattern)


def _not_one(
    replay: ReplayState, snapshot: Snapshot, wanted: Description, count: int, others: list[Spot]
) -> NotYet:
    expected = f"Expected one {spelled(replay, wanted.in_full())} in {brief(snapshot.window.title)}"
    if count:
        return NotYet(f"{expected}, but there are {count}.")
    names = list({spot.node.name for spot in others[:2000]} - {""})
    near = get_close_matches(spelled(replay, wanted.name)[:200], names, 3, cutoff=0)
    offer = f" The nearest: {', '.join(map(brief, near))}." if near else ""
    return NotYet(f"{expected}, but there is none.{offer}")
