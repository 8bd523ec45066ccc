"""The process that holds one trial's desktop and check between commands. It runs offline."""

import asyncio
import json
import os
import sys
import time
from contextlib import aclosing, chdir
from pathlib import Path

from PIL import Image

from deskhand.config.settings import load_settings
from deskhand.environments.local_provider import local_client
from evals.osworld import DRAWS
from evals.runner import await_goal, fresh_stage
from evals.task import Case, Stage, Unmet
from evals.trial.pixels import Screen
from evals.trial.record import Trial, Turn

_SEED = 1
_ABANDONED_SECONDS = 1800


class Host:
    def __init__(
        self, folder: Path, trial: Trial, stage: Stage, case: Case, screen: Screen
    ) -> None:
        self._folder = folder
        self._trial = trial
        self._stage = stage
        self._case = case
        self._screen = screen

    async def answer(self, verb: str, words: list[str]) -> str:
        if verb == "finish":
            return await self._finish()
        if verb != {"tools": "call", "pixels": "batch"}[self._trial.arm]:
            return f"The {self._trial.arm} arm has no `{verb}`."
        start, picture = time.monotonic(), self._folder / f"{len(self._trial.turns) + 1}.png"
        if verb == "call":
            reply = await self._call(words, picture)
        else:
            reply = await self._screen.batch(words[0], picture)
        turn = Turn(" ".join(words), reply, round(time.monotonic() - start, 2))
        if picture.exists():
            with Image.open(picture) as image:
                turn.picture, turn.pixels = picture.name, image.width * image.height
            reply = f"{reply}\nimage: {picture}".lstrip()
        self._trial.turns.append(turn)
        self._trial.write(self._folder)
        return reply

    async def _call(self, words: list[str], picture: Path) -> str:
        tool, arguments = words
        process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("deskhand"),
            *("call", tool, "-", "--desktop", self._stage.name, "--image", picture),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        output, _ = await process.communicate(arguments.encode())
        return output.decode().removesuffix(f"image: {picture}\n").rstrip("\n")

    async def _finish(self) -> str:
        try:
            await await_goal(self._case)
        except Unmet as unmet:
            self._trial.fault = str(unmet)
        self._trial.passed = not self._trial.fault
        self._trial.write(self._folder)
        await self._screen.batch("", self._folder / "end.png")
        return "Passed." if self._trial.passed else f"Failed. {self._trial.fault}"


async def _serve(folder: Path, name: str, arm: str) -> None:
    draw, task = next((n, t) for n in DRAWS for _, _, t in DRAWS[n] if t.name == name)
    settings = load_settings()
    callers: asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = asyncio.Queue()
    async with (
        fresh_stage(settings) as stage,
        task.prepare(stage, _SEED) as case,
        aclosing(local_client(stage.name, settings)) as client,
    ):
        trial = Trial(name, arm, draw, case.goal)
        trial.write(folder)
        host = Host(folder, trial, stage, case, Screen(stage, client))
        with chdir(folder):  # A socket's whole path may be too long.
            server = await asyncio.start_unix_server(
                lambda *ends: callers.put_nowait(ends), "socket"
            )
        # Not every file dialog knows the sign.
        print(f"{case.goal} (~ is {stage.home})", flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Which lets `start` return.
        while trial.passed is None:
            reader, writer = await asyncio.wait_for(callers.get(), _ABANDONED_SECONDS)
            writer.write((await host.answer(*json.loads(await reader.read()))).encode())
            if trial.passed is None:
                writer.close()
        server.close()
    writer.close()  # Only now, so that `finish` returns when the desktop has gone.
    await writer.wait_closed()


if __name__ == "__main__":
    asyncio.run(_serve(Path(sys.argv[1]), *sys.argv[2:]))
