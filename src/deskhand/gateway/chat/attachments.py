"""Puts the files that come with a message into a workspace, never over another file."""

import base64
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, suppress
from itertools import count
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import BeforeValidator, Field

from deskhand.errors import AlreadyThere, ToolError
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.protocol.frames import Params
from deskhand.ipc.messages import ListFiles, RemoveFile, Upload
from deskhand.ipc.results import DescribeFile, WorkspaceFile

MOST_ATTACHMENTS = 10
_NAME_BYTES, _SUFFIX_CHARACTERS = 200, 10
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def _decoded(content: object) -> bytes:
    with suppress(ValueError):
        if isinstance(content, str):
            encoded = re.sub(r"^data:[^,]*;base64,|\s", "", content)
            return base64.b64decode(encoded, validate=True)
    raise ValueError("It is not base64")


class AttachedFile(Params):
    """Its `mimeType` is not needed: a file's content tells what it is."""

    file_name: str = Field(default="", max_length=4096)
    content: Annotated[bytes, BeforeValidator(_decoded, json_schema_input_type=str)]


@asynccontextmanager
async def landing(
    environment: Environment, attachments: list[AttachedFile]
) -> AsyncIterator[list[WorkspaceFile]]:
    """If this or the block fails they are removed, since the message will bring them again."""
    names: list[str] = []
    async with aclosing(environment.client("")) as client:
        taken = {entry.name for entry in (await client.request(ListFiles(""))).entries}
        try:
            for attachment in attachments:
                for name in (each for each in names_for(attachment.file_name) if each not in taken):
                    taken.add(name)
                    with suppress(AlreadyThere):
                        await _upload(environment, name, attachment.content)
                        names.append(name)
                        break
            yield [await client.request(DescribeFile(name)) for name in names]
        except BaseException:
            for name in names if client.is_connected else ():
                with suppress(ToolError):
                    await client.request(RemoveFile(name))
            raise


def names_for(given: str) -> Iterator[str]:
    """Its own without any folder, and then that with each number."""
    name = _UNSEEN.sub("", re.split(r"[/\\]", given)[-1]).strip()
    suffix = PurePosixPath(name).suffix if name.strip(".") else ""
    suffix = suffix if len(suffix) <= _SUFFIX_CHARACTERS else ""
    stem = name.removesuffix(suffix) if name.strip(".") else "attachment"
    stem = stem.encode()[:_NAME_BYTES].decode(errors="ignore")
    yield stem + suffix
    yield from (f"{stem} ({number}){suffix}" for number in count(2))


async def _upload(environment: Environment, name: str, content: bytes) -> None:
    async with environment.stream(Upload(name, False, len(content))) as (channel, _):
        with suppress(OSError):  # The answer says why it took no more.
            channel.writer.write(content)
            await channel.writer.drain()
        await channel.answer()
