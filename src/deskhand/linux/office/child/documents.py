"""The document in a window, and the table of what can be asked of one."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import uno
import unohelper

_X_WINDOW = 6
# Their timer starts 300 ms after a change, and then goes through them in slices.
_TOOLBAR_SECONDS = 0.45
_STATUS_SECONDS = 2
_TEXTS_KEPT = 50
_KINDS = {
    "com.sun.star.sheet.SpreadsheetDocument": "spreadsheet",
    "com.sun.star.text.TextDocument": "text",
    "com.sun.star.presentation.PresentationDocument": "presentation",
    "com.sun.star.drawing.DrawingDocument": "drawing",
}

_Operation = TypeVar("_Operation", bound=Callable[..., object])
OPERATIONS: dict[str, Callable[..., object]] = {}


def operation(function: _Operation) -> _Operation:
    """Offers it as `module.function`. It takes an `OpenDocument`, and gives what JSON can hold."""
    OPERATIONS[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


class Declined(Exception):
    """Becomes a `ToolError`. Its words must hold no text of the document, which is not masked."""

    def __init__(self, code: str, cause: str, advice: str = "") -> None:
        super().__init__(code, cause, advice)


class _Status(unohelper.Base, uno.getClass("com.sun.star.frame.XStatusListener")):  # type: ignore[misc]
    is_enabled = False
    state: object = None

    def statusChanged(self, event: Any) -> None:
        self.is_enabled, self.state = event.IsEnabled, event.State

    def disposing(self, event: Any) -> None:
        pass


class OpenDocument:
    def __init__(self, context: Any, frame: Any) -> None:
        self.context = context
        self.frame = frame
        self.controller = frame.getController()
        self.model = self.controller and self.controller.getModel()
        self.memory: dict[str, Any] = {}
        """For operations to keep things in, for as long as the window shows this document."""

        self.keep_alive: Callable[[], None] = lambda: None
        """Long operations call it at least once a second, or LibreOffice counts as frozen."""

        self.check_wanted: Callable[[], None] = lambda: None
        self._commands: dict[str, tuple[Any, Any]] = {}
        self._status = _Status()
        self.kind = ""
        if self.model and self.controller.ViewControllerName != "PrintPreview":
            self.kind = _KINDS.get(self.model.getIdentifier(), "")

    def is_shown(self) -> bool:
        """A window is used again for a preview, and for the next file if its document was empty."""
        with suppress(uno.getClass("com.sun.star.uno.Exception")):
            return bool(self.model and self.controller.ViewControllerName)
        return False

    def service(self, name: str) -> Any:
        return self.context.ServiceManager.createInstanceWithContext(name, self.context)

    def settings(self, path: str, *names: str) -> tuple[Any, ...]:
        """The person's, as they are now."""
        if path not in self.memory:
            node = uno.getClass("com.sun.star.beans.NamedValue")(
                "nodepath", f"/org.openoffice.{path}"
            )
            provider = self.service("com.sun.star.configuration.ConfigurationProvider")
            self.memory[path] = provider.createInstanceWithArguments(
                "com.sun.star.configuration.ConfigurationAccess", (node,)
            )
        return tuple(self.memory[path].getPropertyValues(names))

    def lag(self, shown: object, timers: int = 1) -> dict[str, Any]:
        """For how many seconds the toolbars may still show what was so before this."""
        now = time.monotonic()
        earlier, due = self.memory.get("shown", (shown, 0))
        if shown != earlier or timers > 1:
            due = max(due, now + timers * _TOOLBAR_SECONDS)
        self.memory["shown"] = shown, due
        return {"lag": due - now, "is_recent": now < due + _STATUS_SECONDS}

    def status(self, counted: object, *commands: str) -> dict[str, Any]:
        """What those commands put in the status bar, each after the texts that it replaces.

        Only for as long as the bar may lag behind a change in what it counts.
        """
        earlier, due = self.memory.get("counted", (object(), 0))
        due = due if counted == earlier else time.monotonic() + _STATUS_SECONDS
        self.memory["counted"] = counted, due
        fields = []
        for command in commands if time.monotonic() < due else ():
            text = _status_text(self._ask_about(command).state)
            past = [each for each in self.memory.get(command, ()) if each and each != text]
            self.memory[command] = [*past[-_TEXTS_KEPT:], text]
            fields.append(self.memory[command])
        return {"status": fields}

    def is_enabled(self, command: str) -> bool:
        return self._ask_about(command).is_enabled

    def _ask_about(self, command: str) -> _Status:
        """A new listener is told the state as it is now. Good until the next call."""
        if command not in self._commands:
            address = uno.createUnoStruct("com.sun.star.util.URL")
            address.Complete = address.Main = f".uno:{command}"
            address.Protocol, address.Path = ".uno:", command
            self._commands[command] = self.controller.queryDispatch(address, "", 0), address
        (dispatch, address), status = self._commands[command], self._status
        status.is_enabled, status.state = False, None
        if dispatch:
            dispatch.addStatusListener(status, address)
            dispatch.removeStatusListener(status, address)
        else:
            del self._commands[command]
        return status

    def run(self, command: str, **arguments: object) -> None:
        """One of LibreOffice's own, as its menus do. It has ended when this returns."""
        self._dispatcher.executeDispatch(self.frame, f".uno:{command}", "", 0, _values(arguments))

    def queue(self, command: str, **arguments: object) -> None:
        """Has LibreOffice's main thread run it soon.

        It does not wait, since `OnMainThread` aborts version 7.4.
        """
        url = uno.createUnoStruct("com.sun.star.util.URL")
        url.Complete = f".uno:{command}"
        _, url = self.service("com.sun.star.util.URLTransformer").parseStrict(url)
        values = _values({**arguments, "SynchronMode": False})
        self.frame.queryDispatch(url, "", 0).dispatch(url, values)

    @cached_property
    def _dispatcher(self) -> Any:
        return self.service("com.sun.star.frame.DispatchHelper")

    def check_editable(self) -> None:
        if self.model.isReadonly():
            raise Declined(
                "NOT_ACTIONABLE",
                "The document is open read-only, so nothing was changed.",
                "Save a copy, or turn on Edit > Edit Mode if the person wants it changed.",
            )

    @contextmanager
    def edit(self, title: str, is_kept: bool = True) -> Iterator[None]:
        """One step in the Undo list, which is taken back if it fails halfway."""
        self.check_editable()
        undo, was_modified = self.model.getUndoManager(), self.model.isModified()
        before = undo.getAllUndoActionTitles()
        # After calls that a frozen LibreOffice would have held up.
        self.check_wanted()
        undo.enterUndoContext(title)
        has_ended = False
        try:
            yield
            has_ended = True
        finally:
            undo.leaveUndoContext()
            if not (has_ended and is_kept) and undo.getAllUndoActionTitles() != before:
                undo.undo()
                undo.clearRedo()
                self.model.setModified(was_modified)


class OpenDocuments:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._desktop = context.getByName("/singletons/com.sun.star.frame.theDesktop")
        self._known: dict[int, OpenDocument] = {}

    def in_window(self, number: int, title: str) -> OpenDocument | None:
        known = self._known.get(number)
        if known and known.is_shown():
            return known
        self._known = {n: each for n, each in self._known.items() if each.is_shown()}
        frames = list(self._desktop.getFrames())
        numbers = [_x_window(frame) for frame in frames]
        if number in numbers:
            found = [frames[numbers.index(number)]]
        else:  # Under Wayland.
            found = [frame for frame in frames if frame.Title == title]
        if len(found) != 1:
            return None
        self._known[number] = OpenDocument(self._context, found[0])
        return self._known[number]


def _status_text(state: object) -> str:
    if isinstance(state, tuple):  # Version 25 sends some with their category.
        state = next((each.Value for each in state if each.Name == "Value"), "")
    return state if isinstance(state, str) else ""


def _values(arguments: dict[str, object]) -> tuple[Any, ...]:
    value = uno.getClass("com.sun.star.beans.PropertyValue")
    return tuple(value(Name=name, Value=each) for name, each in arguments.items())


def _x_window(frame: Any) -> int:
    handle = frame.getContainerWindow().getWindowHandle(uno.ByteSequence(b""), _X_WINDOW)
    return handle.WindowHandle if handle else 0


@operation
def make_current(document: OpenDocument) -> None:
    """It moves neither the focus nor a window."""
    if document.frame.getCreator().getActiveFrame() != document.frame:
        document.frame.activate()


@operation
def kind(document: OpenDocument) -> str:
    return document.kind
