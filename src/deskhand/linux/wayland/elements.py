"""Acting by accessibility actions alone: only those measured to be true, and to open no popup."""

from typing import Any

from deskhand.backend.types import ReadScope
from deskhand.errors import Code, ToolError
from deskhand.linux.atspi import calls
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import WindowElements
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi.roles import Role, State, state_bits
from deskhand.linux.atspi.toolkits import CHROMIUM, GTK3, GTK4, LIBREOFFICE, QT, Toolkit
from deskhand.linux.dbus import Call
from deskhand.linux.input.routes import Routes
from deskhand.linux.wayland import refusals
from deskhand.tree.node import PRESSABLE, Node

_SWITCHES = frozenset({"checkbox", "radio", "toggle"})
# Their actions, where they have any, open a row or edit it. A click would select it.
_SELECTED_BY_HOLDER = (Role.TAB, Role.LIST_ITEM)
_HOLD_GTK4_MENUS = (Role.MENU_BAR, Role.BUTTON)


def routes_for(frame: Ref) -> Routes:
    # Without a socket of its own there is one line to the app, and `dialog.run()` would block it.
    could_hang = frame.peer.toolkit in (GTK3, LIBREOFFICE) and frame.peer.destination
    roles = _SWITCHES if could_hang else PRESSABLE
    if frame.peer.toolkit is GTK4:
        # A switch flips when its animation ends: if covered, whenever the person next looks.
        roles -= {"checkbox"}
    return Routes(
        pressed_by_action=roles,
        focus_by_action=False,
        spares_clipboard=True,
        has_devices=False,
    )


class ActionElements(WindowElements):
    actions_only = True

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        if self._toolkit is CHROMIUM and not root:
            # Hidden, it draws no frames and so updates no tree. A hit test makes it catch up.
            await self._frame.ask(calls.at_point(self._window.bounds.centre))
            await self._settle()
        return await super().read(scope, root)

    async def press(self, node: Node, can_point: bool) -> bool:
        handle: Handle = node.handle
        if not handle.in_page:
            if node.role in ("button", "menuitem") and node.name.endswith(("…", "...")):
                raise refusals.no_window_opened(node.name)
            if self._toolkit is GTK4 and handle.role == Role.TAB:
                return False  # Until it is next drawn, the old page would read as the new one.
            if self._toolkit in (GTK3, GTK4) and handle.role in _SELECTED_BY_HOLDER:
                return await self._select(handle)
        return not await self._opens_popup(node) and await super().press(node, can_point)

    async def choose(self, option: Node) -> bool:
        return "menuitem" in self._routes().pressed_by_action and await super().choose(option)

    async def set_text(self, node: Node, text: str) -> bool:
        return self._app_hears_of_text(node) and await super().set_text(node, text)

    async def insert_text(self, node: Node, text: str) -> bool:
        ref: Ref = node.handle.ref
        is_field = "editable" in node.states and node.role in ("entry", "password")
        if self._toolkit.sets_text == "never" or node.handle.in_page or not is_field:
            return False
        if not self._app_hears_of_text(node):
            return False
        caret, selected, length = await ref.ask_all(calls.CARET, calls.SELECTED_TEXT, calls.LENGTH)
        start, end = sorted(selected or (0, 0))
        # A field without the focus may keep a selection that nobody sees.
        if start == end or "focused" not in node.states:
            start = end = caret if caret is not None and caret >= 0 else length
        removal = [calls.delete_text(start, end)] if start != end else []
        await self._change(
            ref, *removal, calls.insert_text(text, _size(self._toolkit, text), start)
        )
        # Each toolkit answers true, whether the field took it or not.
        added = await ref.ask(calls.LENGTH) - length + end - start
        if added > 0:
            await self._change(ref, calls.set_caret(start + added))
        return bool(added > 0 or not text)

    async def set_number(self, node: Node, number: float) -> bool:
        if node.role == "spinbox" and node.handle.in_page:
            raise ToolError(
                Code.NOT_DELIVERED,
                f"A page's number field takes only keys. For this, {refusals.PRIVATE_DESKTOP}.",
            )
        return await super().set_number(node, number)

    def _app_hears_of_text(self, node: Node) -> bool:
        """Qt's one-line fields would show the text, but send `textEdited` only for keys."""
        return self._toolkit is not QT or "multiline" in node.states

    async def _change(self, ref: Ref, *changes: Call) -> list[Any]:
        return await ref.peer.ask_apart([(ref.path, call) for call in changes])

    async def _select(self, handle: Handle) -> bool:
        holder, index = await handle.ref.follow(calls.PARENT), await handle.ref.ask(calls.INDEX)
        if not holder or index is None:
            return False
        await self._change(holder, calls.select_child(index))
        return bool(state_bits(await handle.ref.ask(calls.STATE)) & State.SELECTED)

    async def _opens_popup(self, node: Node) -> bool:
        """A popup would grab the person's keyboard, and we have no Escape to close it with."""
        handle: Handle = node.handle
        if handle.in_page:
            return node.role == "combobox"
        # GTK 4 marks neither a menu bar's items, nor the toggle inside a menu button.
        if self._toolkit is GTK4 and handle.parent and handle.parent.role in _HOLD_GTK4_MENUS:
            return True
        in_combo = any(each.role == Role.COMBO_BOX for each in handle.lineage())
        bits = state_bits(await handle.ref.ask(calls.STATE))
        return in_combo or handle.role == Role.MENU_BUTTON or bool(bits & State.HAS_POPUP)


def _size(toolkit: Toolkit, text: str) -> int:
    return len(text.encode("utf-16-le")) // 2 if toolkit is QT else len(text.encode())
