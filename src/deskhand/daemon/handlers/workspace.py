"""The workspace's files and commands."""

import asyncio

from deskhand.daemon.handlers.table import Incoming, handler
from deskhand.daemon.workspace import read
from deskhand.daemon.workspace.changes import FileSurvey
from deskhand.errors import Code, ToolError
from deskhand.ipc import messages, results


@handler
async def _list_files(request: Incoming, message: messages.ListFiles) -> messages.FileList:
    return request.services.files.listing(message.path)


@handler
async def _make_folder(request: Incoming, message: messages.MakeFolder) -> None:
    request.services.files.make_folder(message.path)


@handler
async def _move_file(request: Incoming, message: messages.MoveFile) -> None:
    request.services.files.move(message.path, message.to)


@handler
async def _remove_file(request: Incoming, message: messages.RemoveFile) -> None:
    await asyncio.to_thread(request.services.files.remove, message.path)


@handler
async def _list_changed_files(
    request: Incoming, message: results.ListChangedFiles
) -> list[results.WorkspaceFile]:
    if request.client.survey:
        return await asyncio.to_thread(request.client.survey.changes)
    request.client.survey = await asyncio.to_thread(FileSurvey, request.services.files)
    return []


@handler
async def _describe_file(request: Incoming, message: results.DescribeFile) -> results.WorkspaceFile:
    return request.services.files.describe(message.path)


@handler
async def _take_glimpse(request: Incoming, message: results.TakeGlimpse) -> results.Glimpse:
    with request.services.files.open(message.path, message.version) as file:
        return await request.services.glimpser.glimpse(file, message.path)


@handler
async def _read_file(request: Incoming, message: messages.ReadFile) -> str:
    async with request.context.desktop.takeover.giving_way():
        return read.read(request.services.files, message.path, message.offset)


@handler
async def _read_picture(
    request: Incoming, message: messages.ReadPicture
) -> messages.FilePicture | None:
    files = request.services.files
    async with request.context.desktop.takeover.giving_way():
        if files.is_folder(message.path):
            return None
        with files.open(message.path) as file:
            return await request.services.glimpser.picture(file, message.path)


@handler
async def _write_file(request: Incoming, message: messages.WriteFile) -> str:
    async with request.context.desktop.takeover.giving_way():
        with request.services.files.create(message.path, replace=True) as file:
            return f"Wrote {file.write(message.content.encode())} bytes."


@handler
async def _run_command(request: Incoming, message: messages.RunCommand) -> str:
    commands, desktop = request.services.commands, request.context.desktop
    async with desktop.takeover.giving_way():
        if message.only_if_confined and not desktop.is_confined:
            raise ToolError(
                Code.DENIED, "The desktop is no longer confined, so this needs approval."
            )
        await request.services.refresh_network()
        if message.background:
            return await commands.start(message.command)
        return await commands.run(message.command, message.seconds)


@handler
async def _check_command(request: Incoming, message: messages.CheckCommand) -> str:
    commands = request.services.commands
    async with request.context.desktop.takeover.giving_way():
        if message.stop:
            return await commands.stop(message.process)
        return await commands.check(message.process, message.seconds)
