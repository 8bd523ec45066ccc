"""What happened in one run, and how it reads."""

import json
import textwrap
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from deskhand import Outcome, Reply, ToolError
from deskhand.config.settings import Settings
from deskhand.environments.local_provider import attach, why_stopped
from deskhand.ipc import protocol
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.protocol import Message

A = TypeVar("A")


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Mapping[str, object]
    reply: Reply
    seconds: float


class RecordingClient(DesktopClient):
    def __init__(self, name: str, settings: Settings, calls: list[Call]) -> None:
        super().__init__(name, partial(attach, name, settings), partial(why_stopped, name))
        self._calls = calls

    async def request(self, message: Message[A], approved_apps: Sequence[str] | None = None) -> A:
        if not isinstance(message, protocol.Call):
            return await super().request(message, approved_apps)
        start, reply = time.monotonic(), Reply("(Cancelled.)")
        try:
            reply = await super().request(message, approved_apps)
        except ToolError as error:
            reply = Reply(str(error))
            raise
        finally:
            self._calls.append(
                Call(message.tool, message.arguments, reply, time.monotonic() - start)
            )
        return cast(A, reply)


@dataclass
class Run:
    task: str
    seed: int
    solver: str
    goal: str = ""
    calls: list[Call] = field(default_factory=list)
    seconds: float = 0
    outcome: Outcome | None = None
    """What the task agent said, if a model ran."""

    fault: str = ""
    """Why the run did not pass."""

    @property
    def passed(self) -> bool:
        return not self.fault

    @property
    def figures(self) -> dict[str, float]:
        figures = {
            "calls": len(self.calls),
            "reply_characters": sum(len(call.reply.text) for call in self.calls),
            "seconds": round(self.seconds, 2),
        }
        if self.outcome:
            figures["input_tokens"] = self.outcome.input_tokens
            figures["output_tokens"] = self.outcome.output_tokens
        return figures

    def write_trace(self, folder: Path) -> Path:
        """Markdown, with any screenshots beside it."""
        path = folder / f"{self.task}-{self.seed}.md"
        parts = [f"# {self.task}, seed {self.seed}, by {self.solver}", _block(self.goal)]
        for number, call in enumerate(self.calls, 1):
            parts.append(f"## {number}. {call.tool} ({call.seconds:.2f} s)")
            arguments = json.dumps(call.arguments, ensure_ascii=False)
            parts.append(_block(f"{arguments}\n\n{call.reply.text}"))
            if call.reply.image:
                picture = path.with_name(f"{path.stem}-{number}.png")
                picture.write_bytes(call.reply.image)
                parts.append(f"![The screenshot]({picture.name})")
        if self.outcome:
            parts += ["## The agent said", _block(self.outcome.text)]
        parts += ["## Passed"] if self.passed else ["## Failed", _block(self.fault)]
        path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
        return path


def _block(text: str) -> str:
    return textwrap.indent(text, "    ")
