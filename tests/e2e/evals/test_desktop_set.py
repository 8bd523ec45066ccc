"""The desktop tasks: every check is strict, and a sample of the reference solutions passes."""

import asyncio
from contextlib import aclosing

import pytest

from deskhand.config.settings import load_settings
from evals.desktop import TASKS
from evals.replaying import replays
from evals.runner import Runner
from evals.task import Stage, Unmet

BY_NAME = {task.name: task for task in TASKS}


@pytest.mark.parametrize("name", BY_NAME)
def test_the_seed_chooses_the_values_and_doing_nothing_fails(name):
    async def values(seed):
        stage = Stage(f"seed-{seed}", desktop=None)
        (stage.home / "workspace").mkdir(parents=True)
        async with BY_NAME[name].prepare(stage, seed) as case:
            with pytest.raises(Unmet):
                await case.check()
            assert all(value in case.goal for value in case.values.values())
            return {key: value for key, value in case.values.items() if key != "address"}

    assert asyncio.run(values(1)) != asyncio.run(values(2))


# Between them they need Thunar's list view, and the browser's downloads and file dialog.
@pytest.mark.parametrize("name", ["file-statement", "upload-receipt"])
def test_the_reference_solution_passes(name):
    async def run():
        async with aclosing(Runner(load_settings())) as runner:
            return await runner.run(BY_NAME[name], seed=1)

    assert asyncio.run(run()).fault == ""


# A calculator keeps its last result, and an editor its last document.
@pytest.mark.parametrize("name", ["split-bill", pytest.param("add-total", marks=pytest.mark.slow)])
def test_a_routine_replays_three_times_on_the_desktop_where_it_was_recorded(name, tmp_path):
    async def faults():
        runs = replays(BY_NAME[name], range(1, 4), load_settings(), tmp_path)
        return [run.fault async for run in runs]

    assert asyncio.run(faults()) == [""] * 3
