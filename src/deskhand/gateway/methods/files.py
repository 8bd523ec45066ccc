"""A workspace's files. Their bytes go by `http/files.py`."""

from typing import Annotated, Literal, TypeVar

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.environments.grants import FileGrant
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Ok, Params, Payload
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import Download, ListFiles, MakeFolder, MoveFile, RemoveFile
from deskhand.ipc.protocol import Message
from deskhand.text import legible_name

A = TypeVar("A")


def _any_bytes(path: object, check: ValidatorFunctionWrapHandler) -> object:
    """A name that is not UTF-8 comes back as it was listed, with lone surrogates."""
    check(legible_name(path) if isinstance(path, str) else path)
    return path


WorkspacePath = Annotated[str, Field(max_length=4096), WrapValidator(_any_bytes)]


class PathParams(Params):
    environment_id: Key
    path: WorkspacePath = ""


class FileInfo(Payload):
    name: str
    kind: Literal["file", "folder", "other"]
    size: int
    modified_at: int


class FolderInfo(Payload):
    path: str
    entries: list[FileInfo]
    truncated: bool


@method("files.list", Scope.WRITE)
async def list_files(gateway: Gateway, connection: Connection, params: PathParams) -> FolderInfo:
    listed = await _ask(gateway, connection, params, ListFiles(params.path))
    return FolderInfo.model_validate(listed, from_attributes=True)


@method("files.makeFolder", Scope.WRITE)
async def make_folder(gateway: Gateway, connection: Connection, params: PathParams) -> Ok:
    await _ask(gateway, connection, params, MakeFolder(params.path))
    return Ok()


class MoveParams(PathParams):
    to: WorkspacePath


@method("files.move", Scope.WRITE)
async def move(gateway: Gateway, connection: Connection, params: MoveParams) -> Ok:
    await _ask(gateway, connection, params, MoveFile(params.path, params.to))
    return Ok()


@method("files.delete", Scope.WRITE)
async def delete(gateway: Gateway, connection: Connection, params: PathParams) -> Ok:
    await _ask(gateway, connection, params, RemoveFile(params.path))
    return Ok()


class FileTicket(Payload):
    url: str


@method("files.download", Scope.WRITE)
async def download(gateway: Gateway, connection: Connection, params: PathParams) -> FileTicket:
    # A browser would save the error in place of the file, so it must come now.
    async with (
        gateway.environments.working_in(connection, params.environment_id) as environment,
        environment.stream(Download(params.path)),
    ):
        return ticket_for(gateway, FileGrant(connection, environment, "GET", params.path))


class UploadParams(PathParams):
    replace: bool = False


@method("files.upload", Scope.WRITE)
async def upload(gateway: Gateway, connection: Connection, params: UploadParams) -> FileTicket:
    environment = gateway.environments.reach(connection.actor, params.environment_id, Right.USE)
    return ticket_for(
        gateway, FileGrant(connection, environment, "PUT", params.path, params.replace)
    )


async def _ask(
    gateway: Gateway, connection: Connection, params: PathParams, message: Message[A]
) -> A:
    async with gateway.environments.working_in(connection, params.environment_id) as environment:
        return await environment.ask(message)


def ticket_for(gateway: Gateway, grant: FileGrant) -> FileTicket:
    return FileTicket(url=f"/files/{gateway.file_tickets.issue(grant)}")
