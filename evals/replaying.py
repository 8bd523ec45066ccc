"""Records a task's reference solution once, and replays that routine on other cases."""

from collections.abc import AsyncIterator
from contextlib import aclosing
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

    async def record(stage: Stage, case: Case, desktop: Desktop, seed: int) -> None:
        async with desktop.recording(case.values, goal=case.goal) as recording:
            await case.solve(desktop)
        if not recording.draft.routine:
            raise Unmet(" ".join(recording.draft.notes))
        file.write_text(write(recording.draft.routine), encoding="utf-8")

    async def replay(stage: Stage, case: Case, desktop: Desktop, seed: int) -> None:
        routine = parse(file.read_text(encoding="utf-8"), file.name)
        await _replay(routine, stage, case, desktop, SIZES[seed % len(SIZES)])

    async with aclosing(Runner(settings, record)) as runner:
        recorded = await runner.run(task, RECORDED_SEED)
    recorded.write_trace(folder)
    for seed in seeds:
        if recorded.passed:
            async with aclosing(Runner(settings, replay)) as runner:
                run = await runner.run(task, seed)
        else:
            run = Run(task.name, seed, "", fault=f"The recording failed: {recorded.fault}")
        run.solver = file.name
        yield run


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
                await stage.desktop.wait(milliseconds=200)

        await shell(f"xrandr -s {screen}")
        taken = {*routine.parameters, *routine.passwords}
        values = {name: value for name, value in case.values.items() if name in taken}
        outcome = await desktop.routine(routine, values, on_progress=resize_what_opened, mend=False)
    if not outcome.achieved:
        raise Unmet(outcome.summary)
