"""The role, name, state and child count of all of an app's objects, in one call.

`Cache.GetItems` lists only the objects that the app has been asked about before. The rest are
asked one by one, as in an app whose toolkit has no such cache.
"""

from typing import NamedTuple

from deskhand.linux.atspi.bus import Peer
from deskhand.linux.atspi_protocol import calls

# Beyond this, most are in other windows or out of view, and not worth their time.
_MOST_OBJECTS = 600


class Facts(NamedTuple):
    state: list[int]
    role: int
    name: str
    child_count: int


async def load(peer: Peer) -> dict[str, Facts]:
    """By path."""
    if not peer.toolkit.has_bulk_cache or peer.bulk_cache_size > _MOST_OBJECTS:
        return {}
    (items,) = await peer.ask_each([(calls.CACHE_PATH, calls.ALL_ITEMS)])
    peer.bulk_cache_size = len(items or ())
    return {
        path: Facts(state, role, name, count)
        for (_, path), _, _, _, count, _, name, role, _, state in items or ()
    }
