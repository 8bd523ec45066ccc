"""A few lines on an app's or a site's fastest techniques, given at its first read."""

import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deskhand.backend.types import Window
from deskhand.config.paths import guidance_folder
from deskhand.desktop.context import Context
from deskhand.desktop.response import AppGuidance
from deskhand.desktop.snapshot import Snapshot
from deskhand.validation import plainly

_SHIPPED = {path.name: path for path in sorted(Path(__file__).parents[2].glob("guidance/*.toml"))}


class Guidance(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, defer_build=True)

    version: Literal[1] = 1
    apps: list[str] = []
    sites: list[str] = []
    dialog_titles: list[str] = []
    file_choosers: bool = False
    text: str = Field(min_length=1, max_length=4000)

    def fits(self, window: Window, host: str) -> bool:
        if window.chooses_files and self.file_choosers:
            return True
        if window.dialog:
            return window.title.casefold().startswith(tuple(map(str.casefold, self.dialog_titles)))
        return any(app.casefold() in window.app.aliases for app in self.apps) or any(
            f".{host}".endswith(f".{site.casefold()}") for site in self.sites
        )


async def for_first_read(context: Context, snapshot: Snapshot) -> list[AppGuidance]:
    if not (snapshot.tree or snapshot.window.dialog):
        return []
    host = _host((snapshot.tree and await snapshot.tree.page_address(snapshot.root)) or "")
    own = {path.name: path for path in sorted(guidance_folder().glob("*.toml"))}
    texts = []
    for name, path in (_SHIPPED | own).items():
        if name not in context.conversation.guided and (
            text := _advice(load if name in own else _load_shipped, path, snapshot.window, host)
        ):
            context.conversation.guided.add(name)
            texts.append(text)
    return [AppGuidance(texts)] if texts else []


def load(path: Path) -> Guidance:
    """Raises ValueError, naming the cause."""
    try:
        return _parse(path.read_text(encoding="utf-8-sig"))
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(
            f"{'.'.join(map(str, first['loc']))}: {plainly(first).removesuffix('.')}"
        ) from None
    except OSError as error:
        raise ValueError(error.strerror) from None


_load_shipped = cache(load)


def _advice(loader: Callable[[Path], Guidance], path: Path, window: Window, host: str) -> str:
    try:
        guidance = loader(path)
    except ValueError as error:
        return f"The person's guidance file {path} was skipped: {error}."
    return guidance.text if guidance.fits(window, host) else ""


@lru_cache(maxsize=256)
def _parse(text: str) -> Guidance:
    return Guidance.model_validate(tomllib.loads(text))


def _host(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""
