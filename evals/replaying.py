"""Records a task's reference solution once, and replays it on other cases on that desktop."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import replace
from pathlib import Path

from deskhand import Desktop, Progress
from deskhand.config.settings import Settings
from deskhand.environments.local_provider import local_client
from deskhand.ipc.messages import RunCommand
from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.model import Routine
from evals.runner import Runner
from evals.task import Case, Stage, Task, Unmet
from evals.trace import Run

_DONE = "resized-all-windows"
RECORDED_SEED = 0
# A maximised window takes the screen's size, and any other the size beside it.
SIZES = (("1024x768", "700 520"), ("1600x1200", "1300 950"), ("1280x720", "1000 600"))
_RESIZE = """for window in $(xprop -root _NET_CLIENT_LIST | grep -o '0x[0-9a-f]*'); do
    xprop -id $window WM_TRANSIENT_FOR | grep -q 0x || xdotool windowsize $window {size}
done"""


async def replays(task: Task, seeds: range, settings: Settings, folder: Path) -> AsyncIterator[Run]:
    """The routine goes through its file, which stays in the folder."""
    file = folder / f"{task.name}.yaml"

    is_recorded = False

    async def solve(stage: Stage, case: Case, desktop: Desktop, seed: int) -> None:
        if is_recorded:
            routine = parse(file.read_text(encoding="utf-8"), file.name)
            return await _replay(routine, stage, case, desktop, SIZES[seed % len(SIZES)])
        async with desktop.recording(case.values, goal=case.goal) as recording:
            await case.solve(desktop)
        if not recording.draft.routine:
            raise Unmet(" ".join(recording.draft.notes))
        file.write_text(write(recording.draft.routine), encoding="utf-8")
        return None

    def prepare(stage: Stage, seed: int) -> AbstractAsyncContextManager[Case]:
        _empty(stage.home / "workspace")
        return task.prepare(stage, seed)

    on_one_desktop = replace(task, prepare=prepare, shares_desktop=True)
    async with aclosing(Runner(settings, solve)) as runner:
        recorded = await runner.run(on_one_desktop, RECORDED_SEED)
        recorded.write_trace(folder)
        is_recorded = recorded.passed
        for seed in seeds:
            if is_recorded:
                run = await runner.run(on_one_desktop, seed)
            else:
                run = Run(task.name, seed, "", fault=f"The recording failed: {recorded.fault}")
            run.solver = file.name
            yield run


def _empty(folder: Path) -> None:
    """Each case brings its own files. The apps' hidden ones stay, as do their windows."""
    for path in folder.glob("[!.]*"):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


async def _replay(
    routine: Routine, stage: Stage, case: Case, desktop: Desktop, sizes: tuple[str, str]
) -> None:
    screen, window = sizes
    async with aclosing(local_client(stage.name)) as client:

        async def shell(command: str) -> None:
            answer = await client.request(RunCommand(f"{{ {command}\n}} && echo {_DONE}", 30))
            if _DONE not in answer:
                raise RuntimeError(f"The windows could not be resized: {answer}")

        async def resize_what_opened(progress: Progress) -> None:
            if progress.tool in ("open", "visit") and not progress.failed:
                await shell(_RESIZE.format(size=window))
                await asyncio.sleep(0.2)

        await shell(f"xrandr -s {screen}")
        taken = {*routine.parameters, *routine.passwords}
        values = {name: value for name, value in case.values.items() if name in taken}
        outcome = await desktop.routine(routine, values, on_progress=resize_what_opened, mend=False)
    if not outcome.achieved:
        raise Unmet(outcome.summary)
