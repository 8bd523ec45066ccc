"""Tools that bring up a window."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from deskhand.desktop.actions import launch
from deskhand.desktop.context import Context
from deskhand.desktop.read.screenshot import with_screenshot
from deskhand.desktop.response import Response
from deskhand.tools.declaration import Arguments, Tool
from deskhand.tools.parameters import MAX_URLS, WithScreenshot


class OpeningArguments(Arguments):
    bundle_id: str | None = Field(
        default=None,
        max_length=200,
        description='An app\'s name or ID: "calculator", "org.gnome.Calculator".',
    )
    path: str | None = Field(
        default=None,
        max_length=4096,
        description="A file or folder in the workspace or a share. Or several, one a line.",
    )

    @model_validator(mode="after")
    def _without_blanks(self) -> Self:
        self.bundle_id = (self.bundle_id or "").strip() or None
        if len(self.paths) > MAX_URLS:
            raise ValueError(f"path names more than {MAX_URLS} files")
        return self

    @property
    def paths(self) -> list[str]:
        return [each for each in (self.path or "").splitlines() if each.strip()]

    @property
    def opens(self) -> bool:
        return bool(self.bundle_id or self.paths)

    async def open(self, context: Context) -> Response:
        if self.paths:
            return await launch.open_files(context, self.paths, self.bundle_id)
        return await launch.open_app(context, self.bundle_id or "")


class OpenAppArguments(OpeningArguments):
    screenshot: WithScreenshot = False

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.opens:
            raise ValueError("give bundleId, path or both")
        return self


async def _open_app(context: Context, arguments: OpenAppArguments) -> Response:
    call = arguments.open(context)
    return await (with_screenshot(context, call) if arguments.screenshot else call)


OPEN_APP = Tool(
    "open_app",
    "Open an installed app (or reuse it), or a file in that app or else in its usual one. The "
    "window becomes your target, and the reply holds its first read.",
    OpenAppArguments,
    _open_app,
    deadline_seconds=120,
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
