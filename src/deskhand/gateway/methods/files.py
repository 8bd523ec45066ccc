"""A workspace's files. Their bytes go by `transfers`."""

from contextlib import aclosing

from pydantic import Field

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.environments.grants import FileGrant
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Json, Key, Params
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import Download, ListFiles


class PathParams(Params):
    environment_id: Key
    path: str = Field(default="", max_length=4096)


@method("files.list", Scope.WRITE)
async def list_files(gateway: Gateway, _: Connection, params: PathParams) -> Json:
    async with aclosing(gateway.environments.client(params.environment_id, "")) as client:
        listed = await client.request(ListFiles(params.path))
    entries = [
        {"name": each.name, "kind": each.kind, "size": each.size, "modifiedAt": each.modified_at}
        for each in listed.entries
    ]
    return {"path": listed.path, "entries": entries, "truncated": listed.truncated}


@method("files.download", Scope.WRITE)
async def download(gateway: Gateway, connection: Connection, params: PathParams) -> Json:
    environment = gateway.environments.get(params.environment_id)
    # A browser would save the error in place of the file, so it must come now.
    async with environment.stream(Download(params.path)):
        return _url(gateway, FileGrant(connection, environment, "GET", params.path))


class UploadParams(PathParams):
    replace: bool = False


@method("files.upload", Scope.WRITE)
async def upload(gateway: Gateway, connection: Connection, params: UploadParams) -> Json:
    environment = gateway.environments.get(params.environment_id)
    return _url(gateway, FileGrant(connection, environment, "PUT", params.path, params.replace))


def _url(gateway: Gateway, grant: FileGrant) -> Json:
    return {"url": f"/files/{gateway.file_tickets.issue(grant)}"}
