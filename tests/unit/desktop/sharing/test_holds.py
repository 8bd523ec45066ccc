import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.desktop.sharing.holds import Holds, Waiting
from deskhand.desktop.sharing.occupant import Occupant
from deskhand.errors import Code, ToolError


async def use(holds, occupant, window, waiting=None):
    async with holds.turn(occupant, window, f"window {window}", waiting or Waiting()):
        await asyncio.sleep(0)


def test_waiters_go_in_the_order_that_they_came():
    async def run():
        holds, holder, order, told = Holds(), Occupant("a routine"), [], []
        await use(holds, holder, 1)

        async def wait(number):
            await use(holds, Occupant(), 1, Waiting(tell=told.append))
            order.append(number)

        waiters = asyncio.gather(*map(wait, range(5)))
        await asyncio.sleep(0)
        await use(holds, holder, 1)
        await use(holds, Occupant(), 2)
        assert order == []
        holds.end_run(holder)
        await waiters
        assert order == [0, 1, 2, 3, 4]
        assert told == ["Waiting for a routine, which is using window 1"] * 5

    asyncio.run(run())


def test_a_wait_ends_as_busy_and_names_the_holder():
    async def run():
        holds = Holds()
        await use(holds, Occupant("Ada's task"), 1)
        await use(holds, Occupant(), 1, Waiting(seconds=0))

    with pytest.raises(ToolError, match="BUSY: Window 1 is still held by Ada's task"):
        asyncio.run(run())


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=5), min_size=2, max_size=6))
def test_runs_never_share_a_window_and_never_deadlock(plans):
    holds, users, finished = Holds(), {}, []

    async def run(plan):
        occupant = Occupant("a task")
        try:
            for window in plan:
                async with holds.turn(occupant, window, "a window", Waiting(seconds=20)):
                    assert users.setdefault(window, occupant) is occupant
                    await asyncio.sleep(0)
            finished.append(plan)
        except ToolError as error:
            return error
        finally:
            for window in [each for each in users if users[each] is occupant]:
                del users[window]
            holds.end_run(occupant)

    async def run_all():
        return await asyncio.gather(*map(run, plans))

    for error in filter(None, asyncio.run(run_all())):
        assert error.code is Code.BUSY
        assert "itself waiting" in error.cause
    assert finished
    if all(plan == sorted(plan) for plan in plans):
        assert len(finished) == len(plans)
