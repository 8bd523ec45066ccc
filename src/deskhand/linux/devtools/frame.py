"""A page or a frame in it, and Deskhand's script in the document that it shows."""

import asyncio
import json
import re
import secrets
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from deskhand.errors import InternalError
from deskhand.linux.devtools.pipe import Message, Pipe, Refused

_FOLDER = Path(__file__).with_name("script")
IN_PAGES_WORLD = ("listeners", "timers")
# `main` comes last, since it calls the others as it loads.
_MODULES = (*sorted({e.stem for e in _FOLDER.glob("*.js")} - {*IN_PAGES_WORLD, "main"}), "main")
_MODULE_SYNTAX = re.compile(r"^import [^;]*;$|^export ", re.MULTILINE)
# The two worlds speak through events, whose names no page can guess.
_EVENT_NAMES = {name: secrets.token_hex(8) for name in ("LISTENER_QUESTION", "TIMER_NEWS")}
_WITH_SHADOW_ROOTS = {
    "serialization": "deep",
    "additionalParameters": {"includeShadowTree": "all", "maxNodeDepth": 0},
}


@cache
def script(*modules: str) -> str:
    sources = ((_FOLDER / f"{name}.js").read_text() for name in modules)
    source = _MODULE_SYNTAX.sub("", "".join(sources))
    for placeholder, name in _EVENT_NAMES.items():
        source = source.replace(placeholder, json.dumps(name))
    return source


class _Script(NamedTuple):
    session: str
    context: int
    object_id: str
    token: str
    """Of its document."""


class PageFrame:
    def __init__(
        self, pipe: Pipe, sessions: Mapping[str, str], frame_id: str, owner: "PageHandle | None"
    ) -> None:
        """`sessions` are by the ID of each frame that runs in another process than its parent."""
        self.owner = owner
        self.last_view: Message | None = None
        self._pipe = pipe
        self._sessions = sessions
        self._id = frame_id
        self._script: _Script | None = None
        self._installing: asyncio.Future[_Script] | None = None
        self._children: dict[int, PageFrame] = {}

    @property
    def session(self) -> str:
        return self._sessions.get(self._id) or (self.owner.frame.session if self.owner else "?")

    @property
    def top(self) -> "PageFrame":
        return self.owner.frame.top if self.owner else self

    @property
    def spans_processes(self) -> bool:
        """Whether a frame that has been read in it runs in another process."""
        return any(e.session != self.session or e.spans_processes for e in self._children.values())

    def child(self, number: int) -> "PageFrame | None":
        return self._children.get(number)

    def forget_document(self) -> None:
        self._script = self.last_view = None

    async def ask(self, name: str, *values: object, token: str = "") -> Any:
        """Of `main.js`. With a token, None if that document has gone. Raises Refused."""
        for is_last_try in (False, True):
            try:
                installed = await self._installed()
                if token and token != installed.token:
                    return None
                answer = await self._call(installed, "ask", name, *values, returnByValue=True)
                return json.loads(answer["value"])
            except Refused:
                self._script = None
                # What acts on an element may have been done, and have ended the document.
                if is_last_try or (token and name != "read"):
                    raise
        raise AssertionError

    async def object_of(self, number: int) -> str | None:
        installed = await self._installed()
        return (await self._call(installed, "element", number)).get("objectId")

    async def inspect(self, numbers: list[int]) -> bool:
        """Looks for these elements' frames and closed shadow roots. True if it found a root."""
        if not (installed := self._script):
            return False
        answer = await self._call(installed, "unknown", serializationOptions=_WITH_SHADOW_ROOTS)
        self._pipe.tell(installed.session, "Runtime.releaseObject", objectId=answer["objectId"])
        roots = []
        for number, each in zip(numbers, answer["deepSerializedValue"]["value"], strict=False):
            element = each.get("value", {})
            if frame_id := element.get("frameId"):
                owner = PageHandle(self, installed.token, number)
                self._children[number] = PageFrame(self._pipe, self._sessions, frame_id, owner)
            elif (root := element.get("shadowRoot")) and root["value"]["mode"] == "closed":
                roots.append(root["value"]["backendNodeId"])
        await asyncio.gather(*(self._adopt(installed, root) for root in roots))
        return bool(roots)

    async def _adopt(self, installed: _Script, root: int) -> None:
        session, context = installed.session, installed.context
        found = await self._pipe.ask(
            session, "DOM.resolveNode", backendNodeId=root, executionContextId=context
        )
        await self._pipe.ask(
            session,
            "Runtime.callFunctionOn",
            objectId=installed.object_id,
            functionDeclaration="function (root) { this.adopt(root) }",
            arguments=[{"objectId": found["object"]["objectId"]}],
        )

    async def _installed(self) -> _Script:
        if self._script:
            return self._script
        if not self._installing:
            self._installing = asyncio.ensure_future(self._install())
            self._installing.add_done_callback(self._on_installed)
        return await asyncio.shield(self._installing)

    def _on_installed(self, task: asyncio.Future[_Script]) -> None:
        _ = task.cancelled() or task.exception()
        self._installing = None

    async def _install(self) -> _Script:
        session, ask = self.session, self._pipe.ask
        world = await ask(
            session, "Page.createIsolatedWorld", frameId=self._id, worldName="deskhand"
        )
        context = world["executionContextId"]
        source = f"globalThis.deskhand ??= (() => {{{script(*_MODULES)}; return api}})()"
        made = _result(await ask(session, "Runtime.evaluate", contextId=context, expression=source))
        installed = _Script(session, context, made["objectId"], "")
        token = await self._call(installed, "ask", "token", returnByValue=True)
        self._script = installed._replace(token=json.loads(token["value"]))
        self._children = {
            number: child
            for number, child in self._children.items()
            if child.owner and child.owner.token == self._script.token
        }
        return self._script

    async def _call(self, on: _Script, name: str, *values: object, **options: object) -> Message:
        answer = await self._pipe.ask(
            on.session,
            "Runtime.callFunctionOn",
            objectId=on.object_id,
            functionDeclaration=f"function (...values) {{ return this.{name}(...values) }}",
            arguments=[{"value": value} for value in values],
            awaitPromise=True,
            **options,
        )
        return _result(answer)


class PageHandle(NamedTuple):
    """An element, or with the number 0 its document."""

    frame: PageFrame
    token: str
    number: int

    # As an AT-SPI handle has them, for the code that tells a page from the browser's own menus.
    in_page: bool = True
    in_popup: bool = False

    async def ask(self, name: str, *values: object) -> Any:
        """None if it has gone."""
        try:
            return await self.frame.ask(name, self.number, *values, token=self.token)
        except Refused:
            return None


def _result(answer: Message) -> Message:
    if failure := answer.get("exceptionDetails"):
        # Only its kind and place: the message may quote the page.
        kind = failure.get("exception", {}).get("className", "Error")
        raise InternalError(f"The page could not be read: {kind} at line {failure['lineNumber']}.")
    result: Message = answer["result"]
    return result
