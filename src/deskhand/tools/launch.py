"""Tools that bring up a window."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from deskhand.desktop.actions import launch
from deskhand.desktop.context import Context
from deskhand.desktop.response import Response
from deskhand.tools.declaration import Arguments, Tool
from deskhand.tools.parameters import MAX_URLS


class OpenAppArguments(Arguments):
    bundle_id: str = Field(
        min_length=1,
        max_length=200,
        description='An app\'s name or ID: "calculator", "org.gnome.Calculator".',
    )


async def _open_app(context: Context, arguments: OpenAppArguments) -> Response:
    return await launch.open_app(context, arguments.bundle_id)


OPEN_APP = Tool(
    "open_app",
    "Open an installed app, or reuse it if it is running. Its window becomes your target, and the "
    "reply holds its first read.",
    OpenAppArguments,
    _open_app,
    deadline_seconds=90,
)


def _web_address(text: str) -> str:
    url = text.strip()
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable():
        raise ValueError("must be a whole http:// or https:// address")
    return url


class OpenUrlsArguments(Arguments):
    urls: list[Annotated[str, Field(max_length=8000), AfterValidator(_web_address)]] = Field(
        min_length=1, max_length=MAX_URLS
    )


async def _open_urls(context: Context, arguments: OpenUrlsArguments) -> Response:
    return await launch.open_urls(context, arguments.urls)


OPEN_URLS = Tool(
    "open_urls",
    "Open http(s) URLs in tabs of your own browser. It becomes your target, and the reply holds "
    "the first read of the loaded page.",
    OpenUrlsArguments,
    _open_urls,
    deadline_seconds=120,
)
