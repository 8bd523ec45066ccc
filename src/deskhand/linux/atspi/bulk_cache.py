"""The role, name, state and child count of all of a GTK 4 app's objects, in one call.

GTK 4 has no socket of its own, so each call costs it several times what it costs others. Its
`Cache.GetItems` works the values out afresh, but lists only the objects that it has been asked
about before. The rest are asked one by one, as in any other app.
"""

from typing import NamedTuple

from deskhand.linux.atspi import calls
from deskhand.linux.atspi.bus import Peer
from deskhand.linux.atspi.toolkits import GTK4

# Beyond this, most are in other windows or out of view, and not worth their time.
_MOST_OBJECTS = 600


class Facts(NamedTuple):
    state: list[int]
    role: int
    name: str
    child_count: int


async def take(peer: Peer) -> dict[str, Facts]:
    """By path."""
    if peer.toolkit is not GTK4 or peer.census_size > _MOST_OBJECTS:
        return {}
    (items,) = await peer.ask_each([(calls.CACHE_PATH, calls.ALL_ITEMS)])
    peer.census_size = len(items or ())
    return {
        path: Facts(state, role, name, count)
        for (_, path), _, _, _, count, _, name, role, _, state in items or ()
    }
