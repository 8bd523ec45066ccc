"""The reference solutions on real web apps. The runner also sees that doing nothing fails."""

import asyncio
from contextlib import aclosing

import pytest

from deskhand.config.settings import load_settings
from evals.runner import Runner
from evals.task import Unmet
from evals.web import JOBS
from evals.web.apps import INSTALL, start

QUICK = "write-letter"


def marked(name, is_quick):
    return pytest.param(name, marks=() if is_quick else pytest.mark.slow)


@pytest.mark.parametrize("name", [marked(job.name, job.name == QUICK) for job in JOBS])
def test_the_reference_solution_passes(name):
    (job,) = (each for each in JOBS if each.name == name)

    async def run():
        async with aclosing(Runner(load_settings())) as runner:
            return await runner.run(job.task, seed=1)

    assert asyncio.run(run()).fault == ""


@pytest.mark.parametrize("name", [marked(name, name == "quill") for name in INSTALL])
def test_the_seed_chooses_the_values_and_the_goal_names_them(name):
    with start(name) as app:
        for job in (each for each in JOBS if each.app == name):
            errands = [job.set_up(app, seed) for seed in (1, 2)]

            assert errands[0].values != errands[1].values
            assert all(value in each.goal for each in errands for value in each.values.values())
            with pytest.raises(Unmet):
                errands[1].check()
