"""The workspace files that go with an answer: those that its turn wrote, and those it links to."""

import asyncio
import re
from contextlib import aclosing, suppress
from dataclasses import dataclass
from urllib.parse import unquote

from deskhand.errors import ToolError
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.protocol.frames import Json
from deskhand.gateway.protocol.shapes import ChatFile
from deskhand.gateway.tools.caller import Caller
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.results import DescribeFile, ListChangedFiles, WorkspaceFile

MOST_FILES = 50
_SECONDS = 10
_LINK = re.compile(r"\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))")
_OWN_SCHEME = re.compile(r"^(file://|sandbox:)")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|#")


@dataclass
class _Watch:
    environment: Environment
    client: DesktopClient
    is_crowded: bool = False
    """A turn of another chat has worked there meanwhile."""


class TurnFiles:
    """The workspace does not tell who wrote a file. One that the turn names is taken as its own."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._watches: dict[str, _Watch] = {}
        self._words: list[str] = []

    async def watch(self) -> None:
        """Before a call that may write. Raises ToolError if the environment cannot be had."""
        environment = self._caller.reach(None)
        if environment.id in self._watches:
            return
        await environment.ready()
        watch = self._watches[environment.id] = _Watch(environment, environment.client(""))

        def crowd() -> None:
            watch.is_crowded = True

        for each in environment.turns_at_work.values():
            each()
            crowd()
        environment.turns_at_work[self] = crowd
        with suppress(ToolError, TimeoutError):
            async with asyncio.timeout(_SECONDS):
                await watch.client.request(ListChangedFiles())

    def note(self, *words: str) -> None:
        """What the turn's calls and answers say."""
        self._words += words

    async def linked(self, answer: str) -> list[Json]:
        links = dict.fromkeys(
            unquote(bare or bracketed) for bracketed, bare in _LINK.findall(answer)
        )
        paths = {link: _OWN_SCHEME.sub("", link) for link in list(links)[:MOST_FILES]}
        if not (paths := {link: p for link, p in paths.items() if not _ELSEWHERE.match(p)}):
            return []
        found = []
        with suppress(ToolError, TimeoutError):
            environment = self._caller.reach(None)
            async with asyncio.timeout(_SECONDS), aclosing(environment.client("")) as client:
                for link, path in paths.items():
                    with suppress(ToolError):  # It stays plain text.
                        file = await client.request(DescribeFile(path))
                        found.append(stored(environment, file, link=link))
        return found

    async def written(self) -> list[Json]:
        """Ends the watching."""
        watches, self._watches, found = self._watches.values(), {}, []
        for watch in watches:
            del watch.environment.turns_at_work[self]
        words = "\n".join(self._words)
        for watch in watches:
            with suppress(ToolError, TimeoutError):
                async with asyncio.timeout(_SECONDS), aclosing(watch.client) as client:
                    self._caller.reach(watch.environment.id)
                    changed = (
                        await client.request(ListChangedFiles()) if client.is_connected else []
                    )
                    for file in changed:
                        if (is_named := _is_named(file, words)) or not watch.is_crowded:
                            found.append(stored(watch.environment, file, is_for_readers=is_named))
        return sorted(found, key=lambda each: (not each["isForReaders"], each["path"]))


def stored(
    environment: Environment,
    file: WorkspaceFile,
    link: str | None = None,
    is_for_readers: bool = True,
) -> Json:
    """As a message holds it."""
    return ChatFile(
        environment_id=environment.id,
        workspace=environment.greeting["workspace"] if environment.greeting else "",
        path=file.path,
        size=file.size,
        version=file.version,
        link=link,
        is_for_readers=is_for_readers,
    ).model_dump(by_alias=True)


def _is_named(file: WorkspaceFile, words: str) -> bool:
    """By its path from the workspace, and not as a part of some other path."""
    whole = rf"(?:(?<![\w./-])(?:\./)?|/workspace/){re.escape(file.path)}(?!\.?[\w/-])"
    return file.path in words and bool(re.search(whole, words))
