"""`workspace_read`, `workspace_write` and `workspace_bash`, for the chat agent alone."""

import base64
from contextlib import aclosing
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, model_validator

from deskhand.config.addresses import address_of
from deskhand.errors import Code, TakenOver, ToolError
from deskhand.gateway.tools.caller import Caller
from deskhand.ipc.messages import CheckCommand, ReadFile, ReadPicture, RunCommand, WriteFile
from deskhand.ipc.protocol import Message
from deskhand.reply import Reply
from deskhand.text import brief
from deskhand.tools.declaration import Arguments, Tool
from deskhand.tools.parameters import MAX_TEXT

A = TypeVar("A")

_DEFAULT_SECONDS = 60


class ReadFileArguments(Arguments):
    path: str = Field(default="", max_length=4096, description="Within the workspace.")
    offset: int = Field(default=0, ge=0, le=2**62, description="From an earlier reply.")


class WriteArguments(Arguments):
    path: str = Field(max_length=4096, description="Within the workspace. Folders are made.")
    content: str = Field(max_length=10 * MAX_TEXT)


class BashArguments(Arguments):
    command: str | None = Field(default=None, min_length=1, max_length=30_000)
    background: bool = Field(default=False, description="For servers and apps. Gives a processId.")
    timeout_seconds: float | None = Field(default=None, ge=0, le=600, description="Default 60.")
    process_id: str | None = Field(
        default=None, alias="processId", description="In place of command: its new output."
    )
    stop: bool = Field(default=False, description="With processId: end it.")
    reach: list[Annotated[str, Field(max_length=300, pattern=r"^[^/@\s]+:[0-9]+$")]] = Field(
        default=[], max_length=8, description="Closed HOST:PORTs to ask the person for first."
    )

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if bool(self.command) == bool(self.process_id):
            raise ValueError("Give either command or processId")
        return self


async def _read(caller: Caller, arguments: ReadFileArguments) -> Reply:
    path, environment_id = arguments.path, caller.environment_id
    if picture := await _ask(caller, environment_id, ReadPicture(path)):
        caller.require_sight()
        image = base64.b64decode(picture.image)
        return Reply(picture.description, image, f"Looked at {brief(path)}")
    text = await _ask(caller, environment_id, ReadFile(path, arguments.offset))
    return Reply(text, summary=f"Read {brief(path or 'the workspace')}")


async def _write(caller: Caller, arguments: WriteArguments) -> Reply:
    text = await _ask(caller, caller.environment_id, WriteFile(arguments.path, arguments.content))
    return Reply(text, summary=f"Wrote {brief(arguments.path)}")


async def _bash(caller: Caller, arguments: BashArguments) -> Reply:
    environment = caller.reach(None)
    command, seconds = arguments.command, arguments.timeout_seconds
    await environment.ready()
    if not command:
        check = CheckCommand(arguments.process_id or "", seconds or 0, arguments.stop)
        summary = f"{'Stopped' if arguments.stop else 'Checked on'} {arguments.process_id}"
        return Reply(await _ask(caller, environment.id, check), summary=summary)
    is_confined = environment.is_confined
    if not is_confined:
        await caller.approval_policy.for_command(command, environment.id)
    if wanted := [found for each in arguments.reach if (found := address_of(f"http://{each}"))]:
        async with caller.toolset() as toolset:
            await caller.approval_policy.for_addresses(toolset.client, wanted)
    run = RunCommand(command, seconds or _DEFAULT_SECONDS, arguments.background, is_confined)
    return Reply(await _ask(caller, environment.id, run), summary=f"Ran {brief(command)}")


async def _ask(caller: Caller, environment_id: str, message: Message[A]) -> A:
    caller.require()
    async with aclosing(caller.reach(environment_id).client("")) as client:
        try:
            return await client.request(message)
        except TakenOver as interruption:
            await client.await_handback()
            raise ToolError(Code.NOT_DELIVERED, interruption.in_hindsight) from None


WORKSPACE_TOOLS: list[Tool[Caller, Any, Reply]] = [
    Tool(
        "workspace_read",
        "Read a text file, look at an image file, or list a folder, in the workspace.",
        ReadFileArguments,
        _read,
        read_only=True,
    ),
    Tool("workspace_write", "Write a whole text file in the workspace.", WriteArguments, _write),
    Tool(
        "workspace_bash",
        "Run a bash command in the workspace. An app that it starts opens on the environment's "
        "desktop, where computer_use_task can work it.",
        BashArguments,
        _bash,
    ),
]
