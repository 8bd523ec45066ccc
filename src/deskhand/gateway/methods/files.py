"""A workspace's files. Their bytes go by `http/files.py`."""

from contextlib import aclosing
from typing import Literal

from pydantic import Field

from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.environments.grants import FileGrant
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Params, Payload
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import Download, ListFiles


class PathParams(Params):
    environment_id: Key
    path: str = Field(default="", max_length=4096)


class FileInfo(Payload):
    name: str
    kind: Literal["file", "folder", "link", "other"]
    size: int
    modified_at: int


class FolderInfo(Payload):
    path: str
    entries: list[FileInfo]
    truncated: bool


@method("files.list", Scope.WRITE)
async def list_files(gateway: Gateway, connection: Connection, params: PathParams) -> FolderInfo:
    async with (
        gateway.environments.working_in(connection, params.environment_id) as environment,
        aclosing(environment.client("")) as client,
    ):
        listed = await client.request(ListFiles(params.path))
    return FolderInfo.model_validate(listed, from_attributes=True)


class FileTicket(Payload):
    url: str


@method("files.download", Scope.WRITE)
async def download(gateway: Gateway, connection: Connection, params: PathParams) -> FileTicket:
    # A browser would save the error in place of the file, so it must come now.
    async with (
        gateway.environments.working_in(connection, params.environment_id) as environment,
        environment.stream(Download(params.path)),
    ):
        return _url(gateway, FileGrant(connection, environment, "GET", params.path))


class UploadParams(PathParams):
    replace: bool = False


@method("files.upload", Scope.WRITE)
async def upload(gateway: Gateway, connection: Connection, params: UploadParams) -> FileTicket:
    environment = gateway.environments.reach(connection.actor, params.environment_id, Right.USE)
    return _url(gateway, FileGrant(connection, environment, "PUT", params.path, params.replace))


def _url(gateway: Gateway, grant: FileGrant) -> FileTicket:
    return FileTicket(url=f"/files/{gateway.file_tickets.issue(grant)}")
