"""The link to the compositor, in a process of its own: the extension answers only one command."""

import asyncio
import base64
import json
import os
import subprocess
import sys
from contextlib import AsyncExitStack
from dataclasses import asdict

from deskhand.linux.wayland.compositor.find import find_compositor

COMMAND = (sys.executable, "-P", __file__)


class CompositorClient:
    def __init__(self, person):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None, "bufsize": 0}
        self.process = person.start(*COMMAND, **pipes)

    def ask(self, *request):
        self.process.stdin.write(f"{json.dumps(request)}\n".encode())
        return json.loads(self.process.stdout.readline())

    def windows(self):
        """By title, the topmost first."""
        return {each["title"]: each for each in self.ask("list")}


async def _serve():
    link = await find_compositor(os.environ)
    async with AsyncExitStack() as keeping:
        while line := await asyncio.to_thread(sys.stdin.readline):
            match json.loads(line):
                case ["list"]:
                    stack = await link.stack()
                    answer = stack and [
                        asdict(each)
                        | {"native": each.number in stack.native}
                        | {"active": each.number == stack.active}
                        for each in stack.windows
                    ]
                case ["losses"]:
                    answer = (await link.stack()).losses
                case ["capture", number]:
                    picture = await link.capture(number)
                    answer = picture and base64.b64encode(picture.png).decode()
                case ["keep", *pids]:
                    answer = await keeping.enter_async_context(link.keeping_focus(pids))
                case ["rest"]:
                    answer = await keeping.aclose()
            print(json.dumps(answer), flush=True)
    link.close()


if __name__ == "__main__":
    asyncio.run(_serve())
