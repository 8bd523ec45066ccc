"""Acting by accessibility actions alone: only those measured to be true, and to open no popup."""

from typing import Any

from deskhand.backend.types import ReadScope
from deskhand.errors import Code, ToolError
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import WindowElements
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.linux.dbus import BusCall
from deskhand.linux.wayland import refusals
from deskhand.tree.node import Node


class ActionElements(WindowElements):
    actions_only = True

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        if self._toolkit.wakes_on_hit_test and not root:
            await self._frame.ask(calls.at_point(self._window.bounds.centre))
            await self._settle()
        return await super().read(scope, root)

    async def press(self, node: Node, can_point: bool) -> bool:
        handle: Handle = node.handle
        if not handle.in_page:
            if self._toolkit.tabs_wait_for_frames and handle.role == Role.TAB:
                return False
            if handle.role in self._toolkit.selected_by_holder:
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
            ref, *removal, calls.insert_text(text, self._toolkit.text_length(text), start)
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
                "A page's number field takes only keys.",
                refusals.way_out(None),
            )
        return await super().set_number(node, number)

    def _app_hears_of_text(self, node: Node) -> bool:
        return not self._toolkit.line_edits_need_keys or "multiline" in node.states

    async def _change(self, ref: Ref, *changes: BusCall) -> list[Any]:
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
        if handle.parent and handle.parent.role in self._toolkit.unmarked_menu_holders:
            return True
        in_combo = any(each.role == Role.COMBO_BOX for each in handle.lineage())
        bits = state_bits(await handle.ref.ask(calls.STATE))
        return in_combo or handle.role == Role.MENU_BUTTON or bool(bits & State.HAS_POPUP)
