"""A presentation's window: where things are in it, and the text that is being edited.

The model knows nothing of a caret, and an edit made through it cannot be undone. So both go
through the view's own accessible objects.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from typing import Any

import uno
import unohelper

from .documents import OpenDocument
from .prose import UnoError, children, widgets

Box = tuple[int, int, int, int]

_EDITOR, _SLIDE_PANE, _PARAGRAPH = 83, 13, 41


def is_group(shape: Any) -> bool:
    return bool(shape.ShapeType.endswith("GroupShape"))


def members(holder: Any) -> list[Any]:
    return [holder.getByIndex(index) for index in range(holder.getCount())]


def all_in(holder: Any) -> Iterator[Any]:
    for shape in members(holder):
        yield shape
        yield from all_in(shape) if is_group(shape) else ()


def utf16(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def bullet_length(paragraph: Any) -> int:
    """Of one that has the caret. Its selection counts its bullet, and nothing else does."""
    return max(int(paragraph.getSelectionEnd() - paragraph.getCaretPosition()), 0)


class _Errand(unohelper.Base, uno.getClass("com.sun.star.drawing.XShapes")):  # type: ignore[misc]
    """Passes for a list of shapes, and does its work when it is counted."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work
        self.outcome: Future[Any] = Future()

    def getCount(self) -> int:
        try:
            self.outcome.set_result(self._work())
        except Exception as error:
            self.outcome.set_exception(error)
        return 0


def _with_main_lock(document: OpenDocument, work: Callable[[], object]) -> Any:
    """Every property of the controller must be read and set through this.

    Those calls take the controller's lock and then LibreOffice's main one. Its main thread takes
    them the other way round when the view changes, and both then wait for ever. `getRendererCount`
    changes nothing, and holds the main lock while it counts the shapes that it is given.
    """
    document.model.getRendererCount(errand := _Errand(work), ())
    return errand.outcome.result(timeout=0)


class SlideView:
    def __init__(self, document: OpenDocument) -> None:
        document.keep_alive()  # An edit looks at the view many times, with many calls each.
        self._document = document
        self.page: Any = None
        self.mode = "other"
        """slide, notes, handout, master, or other for the outline and the sorter."""

        _with_main_lock(document, self._look)

    def _look(self) -> None:
        controller = self._document.controller
        with suppress(UnoError, AttributeError):
            self._area = controller.VisibleArea
            self.page = controller.CurrentPage
            mode = controller.DrawViewMode.value.lower().replace("draw", "slide")
            self.mode = "master" if controller.IsMasterPageMode else mode

    @cached_property
    def editor(self) -> Any:
        return next(widgets(self._document, _EDITOR), None) if self.mode != "other" else None

    @cached_property
    def selected(self) -> list[Any]:
        chosen = self._document.controller.getSelection() if self.mode != "other" else None
        return members(chosen) if hasattr(chosen, "getCount") else []

    @cached_property
    def has_selected_text(self) -> bool:
        return hasattr(self._document.controller.getSelection(), "getString")

    def box(self, x: int, y: int, width: int, height: int) -> Box:
        """From hundredths of a millimetre on the page to pixels of the editor."""
        left, top, scale = self._scale
        return (
            int((x - left) * scale),
            int((y - top) * scale),
            int(width * scale),
            int(height * scale),
        )

    def box_of(self, shape: Any) -> Box:
        frame = shape.BoundRect
        return self.box(frame.X, frame.Y, frame.Width, frame.Height)

    def accessible(self, shape: Any) -> Any:
        """None while it is out of view. Nothing ties the two together but their place and name."""
        if not (box := self._in_view(self.box_of(shape))):
            return None
        x, y, width, height = box
        names = shape.Name, shape.Title

        def distance(candidate: tuple[Any, Box]) -> tuple[int, bool]:
            accessible, (left, top, across, down) = candidate
            apart = abs(left - x) + abs(top - y) + abs(across - width) + abs(down - height)
            return apart // 12, accessible.getAccessibleName() not in names

        least = min(map(distance, self._shapes), default=None)
        nearest = [each[0] for each in self._shapes if distance(each) == least]
        if len(nearest) < 2:
            return nearest[0] if nearest else None
        # Of several that lie on one another, both lists have the lowest first.
        apart = {each: distance((nearest[0], self.box_of(each)))[0] for each in all_in(self.page)}
        twins = [e for e, d in apart.items() if d <= apart.get(shape, 0) and e.Name == shape.Name]
        is_known = len(twins) == len(nearest) and shape in twins
        return nearest[twins.index(shape)] if is_known else None

    def bring_into_view(self, shape: Any) -> None:
        """Only what is in view has an accessible object."""
        controller, area, frame = self._document.controller, self._area, shape.BoundRect

        def centre() -> None:
            offset = controller.ViewOffset
            offset.X += frame.X + (frame.Width - area.Width) // 2 - area.X
            offset.Y += frame.Y + (frame.Height - area.Height) // 2 - area.Y
            controller.ViewOffset = offset

        if not self._in_view(self.box_of(shape)):
            _with_main_lock(self._document, centre)

    def _in_view(self, box: Box) -> Box | None:
        size, (x, y, width, height) = self.editor.getSize(), box
        left, top = max(x, 0), max(y, 0)
        right, bottom = min(x + width, size.Width), min(y + height, size.Height)
        return (left, top, right - left, bottom - top) if left <= right and top <= bottom else None

    def cell(self, shape: Any, place: tuple[int, int]) -> Any:
        """Only this knows how high its row has grown."""
        table = self.accessible(shape)
        is_table = hasattr(table, "getAccessibleCellAt")
        return is_table and table.getAccessibleCellAt(*place[::-1]).getAccessibleContext()

    def paragraphs(self, shape: Any, cell: tuple[int, int] | None = None) -> list[Any]:
        holder = self.cell(shape, cell) if cell else self.accessible(shape)
        found = children(holder) if holder else ()
        return [each for each in found if each.getAccessibleRole() == _PARAGRAPH]

    def thumbnail(self, index: int) -> Box | None:
        pane = self.editor and next(widgets(self._document, _SLIDE_PANE), None)
        name = self._document.model.DrawPages.getByIndex(index).LinkDisplayName
        for each in children(pane) if pane else ():
            if each.getAccessibleName() == name:
                box, inside = self.box_on_screen(each), self.box_on_screen(pane)
                return box if inside[1] < box[1] + box[3] // 2 < inside[1] + inside[3] else None
        return None

    @cached_property
    def _shapes(self) -> list[tuple[Any, Box]]:
        found, pending = [], list(children(self.editor))[:0:-1] if self.editor else []
        while pending:
            if (each := pending.pop()).getAccessibleRole() != _PARAGRAPH:
                found.append((each, self.box_on_screen(each)))
                pending += [] if hasattr(each, "getAccessibleCellAt") else children(each, True)
        return found

    def box_on_screen(self, accessible: Any) -> Box:
        corner, origin = accessible.getLocationOnScreen(), self._origin
        size = accessible.getSize()
        return corner.X - origin.X, corner.Y - origin.Y, size.Width, size.Height

    @cached_property
    def _origin(self) -> Any:
        return self.editor.getLocationOnScreen()

    @cached_property
    def _scale(self) -> tuple[int, int, float]:
        area = self._area
        return area.X, area.Y, self.editor.getSize().Width / max(area.Width, 1)
