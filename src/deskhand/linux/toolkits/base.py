"""What can differ between toolkits. The defaults are what most of them do."""

import math
from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Protocol

from deskhand.backend.keys import Chord
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform
from deskhand.linux.atspi_protocol.roles import State
from deskhand.linux.dbus import BusCall
from deskhand.linux.toolkits.routes import IN_BACKGROUND, Routes
from deskhand.tree.node import PRESSABLE, Node

_SWITCHES = frozenset({"checkbox", "radio", "toggle"})


class AppIdentity(NamedTuple):
    """What an app's root says of it. Any of these can be empty."""

    toolkit_name: str
    version: str
    app_name: str


class Accessible(Protocol):
    """An object in an app's tree."""

    def ask(self, call: BusCall) -> Awaitable[Any]: ...

    def ask_all(self, *requests: BusCall) -> Awaitable[list[Any]]: ...

    def at(self, path: str) -> "Accessible":
        """Another object of the same app."""


class Toolkit:
    """Each toolkit's module overrides what it does differently, and says what was measured."""

    def recognises(self, app: AppIdentity) -> bool:
        """Whether the app has this toolkit."""
        return False

    has_office_model: bool = False
    """Its documents can be reached through UNO."""

    serves_own_socket: bool = True
    """Or else it answers only through the bus."""

    # Timing

    quiet: float = 0.02
    """Seconds of silence after which it has settled."""

    patience: float = 0.25
    """Seconds after which no reaction is going to come."""

    # For 150 ms after a path is typed, Open in a GTK file dialog still takes the selected row.
    # Apps of every toolkit may show that dialog.
    dialog_typing_lag: float = 0.25
    """Seconds after new text for which a click in a dialog may still act on the old."""

    works_in_child_processes: bool = False
    """It has settled only once they have too."""

    stalls_when_covered: bool = False
    """Under X11 it updates its tree only while its window's pixels are kept."""

    wakes_on_hit_test: bool = False
    """Under Wayland a hidden window's tree is stale until it is asked what lies at a point."""

    async def wake(self, frame: Accessible) -> bool:
        """For a window's top-level, once it is found. True if it has only now built its tree."""
        return False

    # Windows and popups

    has_nameless_popup_frames: bool = False
    """A top-level without a name is no window."""

    reports_modality: bool = True
    """Or else every dialog is taken to be modal where the window system does not tell."""

    has_orphan_menus: bool = False
    """Its context menus are nobody's children, and are found by the event of their showing."""

    has_useful_popup_names: bool = True
    """Or else the name of a popup's own top-level is dropped."""

    describes_all_menus: bool = False
    """Or else an open menu that is not in the tree is reported as a canvas."""

    completions_are_no_menu: bool = False
    """To the X server, though their list takes the next click as a menu would."""

    draws_menus_inside: bool = False
    """A menu that fits into its window is no popup to the window system."""

    items_start_at_their_menu: bool = False
    """A menu's items are placed as if its popup began where the menu's own title does."""

    has_popovers: bool = False
    """Popups that lie deep in their window's tree, even under nodes that are out of view."""

    def is_popover(self, role: int, raw_name: str, fits_a_popup: bool = False) -> bool:
        return False

    buttons_hold_their_popups: bool = False
    """What a button's arrow opens lies under that button in the tree."""

    why_empty: str = "its app draws everything itself"
    """Why a window's tree may hold nothing."""

    # What shows, and where

    shown: int = State.SHOWING
    """The state that a node has while it is on screen."""

    defunct_may_show: bool = False
    """A node that says only that it is defunct, but has extents, is on screen."""

    popups_never_show: bool = False
    """What lies in a popup is on screen if it has extents, though its state does not say so."""

    children_never_show: tuple[int, ...] = ()
    """The same holds for the children of these roles."""

    windows_are_markup: bool = False
    """Outside its pages too, boxes hold text of their own, and any of them may scroll."""

    scrolled_rows_hide: bool = False
    """A row that its table has scrolled away says that it shows, but is not visible."""

    announces_showing_early: bool = False
    """A new widget's event says that it shows, before its state and extents do."""

    new_widgets_are_flat: bool = False
    """They have no size until their window is next drawn."""

    flat_nodes_hide_children: bool = True
    """Nothing shows under a node that has no area."""

    every_widget_clips: bool = False
    """Or else only scroll panes and pages do."""

    scroll_panes_hold_more: bool = True
    """What does not show within one is out of view, rather than hidden."""

    hit_tests_tell_what_shows: bool = False
    """A widget that is not drawn, such as a stack's other page, differs in nothing else."""

    recycles_list_items: bool = False
    """A list that scrolls by itself has no objects for the items far from view."""

    extents_call: BusCall = calls.EXTENTS

    has_relative_extents: bool = False
    """They start inside the window's shadow, rather than at the screen's corner."""

    placing_calls: tuple[BusCall, ...] = ()
    """Asked of each node along with its extents, for `transform_for`."""

    only_compares_placing: bool = False
    """All that counts is how a node's extents in its window differ from those on the screen."""

    def may_change_transform(self, inherited: Transform) -> bool:
        """Whether `transform_for` is worth awaiting. It is asked for every node."""
        return False

    async def transform_for(
        self,
        node: Accessible,
        parent: Accessible | None,
        inherited: Transform,
        extents: Sequence[int],
        answers: Sequence[Any],
    ) -> Transform:
        """From this node's coordinates to the screen's. `answers` are to `placing_calls`."""
        return inherited

    def hands_down_transform(self, role: int) -> bool:
        """Whether children get this node's own transform, rather than the one that it inherited."""
        return True

    # What nodes say

    has_wrong_roles: bool = False
    """Whether `corrected` is worth calling. It is asked for every node."""

    def corrected(self, role: int, bits: int, holders: Iterator[int]) -> tuple[int, int]:
        """The role and the state that others would give. `holders` are roles, innermost first."""
        return role, bits

    spins_dates: bool = False
    """A spin box with no range is an editor of a date or a time, which it holds as one text."""

    remade_children: tuple[int, ...] = ()
    """Roles whose children are new objects each time, and so are known by their place."""

    def makes_cells_on_demand(self, role: int, bits: int) -> bool:
        """For a table, a tree or a list, which is then read by rows."""
        return bool(bits & State.MANAGES_DESCENDANTS)

    has_detached_headers: bool = False
    """A table's headers lie above it, and have their own names only as their panel's children."""

    cells_are_costly: bool = False
    """Each cell that is asked for slows the app for good, so those at hand are used again."""

    drops_astral_texts: bool = False
    """GetText answers nothing if the text has a character beyond the BMP, such as an emoji."""

    has_bulk_cache: bool = False
    """Its `Cache.GetItems` is true, and quicker than asking each node."""

    pages_lie_under_tabs: bool = True
    """A tab's children are its page, which is read only while the tab is selected."""

    submenus_are_items: bool = False
    """A menu item with children is a menu."""

    hides_dialogs_for_a_while: bool = False
    """It destroys a dialog that closes, so one that is only off the screen will be back."""

    names_are_group_titles: bool = False
    """Or else a group's title is a label, and its name is for programmers."""

    has_text_leaves: bool = False
    """A page's node has a child for each run of its text, beside the embedded ones."""

    longest_text_hit_tested: float = math.inf
    """Of a longer one, it is not asked which character lies at a point."""

    toggling_cells_are_checkboxes: bool = True
    """A table cell whose action is "toggle" is drawn as a checkbox."""

    composes_letters: bool = False
    """A page that can be edited as a whole is a letter: it has paragraphs, and no key sends it."""

    search_boxes_filter: bool = False
    """Its lists follow what a search box holds, once the typing has paused."""

    reveals_hidden_text: bool = False
    """A password field passes for an entry, and gives out its text."""

    combo_choice: Literal["selection", "list's selection", "name", "children"] = "selection"
    """Where a combo box tells its choice."""

    entries_hold_font_sizes: bool = False
    """One that reads "12 pt" takes a number as the app's locale writes it."""

    editable_combo_holds_text: bool = False
    """Or else it has an entry for a child."""

    async def wraps_field(self, combo: Accessible) -> bool:
        """Whether an entry that is this combo box's first child is the box itself, to a person."""
        return False

    async def shown_choice(self, options: Accessible) -> str | None:
        """What a combo box shows, if its list tells that better than its selection does."""
        return None

    def clean_name(self, role: int, name: str) -> str:
        """The name as a person sees it."""
        return name.replace("\ufffc", "")

    def clean_text(self, text: str) -> str:
        """For what GetText answers."""
        return text

    async def read_nameless_toggle(self, node: Node, parent: Accessible) -> bool:
        """May turn it into what it stands for. True if there is no more to read."""
        return False

    async def read_drawn_combo_box(self, node: Node, parent: Accessible) -> bool:
        """True if the app made it of other widgets, and it has now been read."""
        return False

    async def role_in_frame(self, content: Accessible, role: int) -> int:
        """For what an inner frame of the app's own holds."""
        return role

    def finish_page_node(self, node: Node) -> None:
        """For each node of a web page, once its children have been read."""

    def finish_group(self, group: Node, role: int) -> None:
        """May make it a toolbar or a sidebar. Its children have been read."""

    async def has_true_cells(self, table: Node, ref: Accessible) -> bool:
        """For a table that makes them on demand. It may give the table a note, or an `unread`."""
        return True

    def finish_popover(self, popover: Node) -> None:
        """For a modal panel, once its children have been read."""

    def finish_tree(self, root: Node) -> None:
        """For a window or a part of one, once all of it has been read."""

    def finish_toolbar(self, toolbar: Node, bus_name: str) -> None:
        """For each of the app's own toolbars, once its children have been read."""

    async def is_loading(
        self, page: Accessible | None, buttons: Iterator[tuple[str, Accessible]]
    ) -> bool:
        """From the window's web page, and the buttons outside it with their names."""
        return False

    # Acting

    grabs_focus: bool = True
    """GrabFocus works."""

    sets_text: Literal["whole", "delete and insert", "never"] = "whole"
    """How a field's text can be replaced so that the app's own handlers run."""

    def can_set(self, text: str) -> bool:
        """Whether it arrives unchanged."""
        return True

    sets_numbers: bool = True
    """Or else a slider or a spin box takes only keys."""

    sliders_need_pointer: bool = False
    """A slider tells its app that it was moved only while the pointer holds it."""

    line_edits_need_keys: bool = False
    """A one-line field tells its app of an edit only when keys made it."""

    def text_length(self, text: str) -> int:
        """As InsertText counts it."""
        return len(text.encode())

    folders_spring_open: bool = False
    """One that a drag rests on opens in less time than the app takes to settle."""

    page_actions_skip_pointer: bool = False
    """An action in a page sends no pointer events, so a real click is better."""

    hit_tests_in_screen_pixels: bool = False
    """Or else in the coordinates that it reports."""

    first_hit_test_guesses: bool = False
    """A point in a page must be asked about twice."""

    hit_tests_stop_at_frames: bool = False
    """Within another site's frame, they answer with its document."""

    def chooses_by_action(self, role: int, in_page: bool) -> bool:
        """Whether this option's action picks it while its list is closed."""
        return in_page

    async def let_button_come_up(self, button: Accessible) -> None:
        """After the button's action. Returns once the app has been told of the press."""

    name_box_shortcut: Chord | None = None
    """Focuses a spreadsheet's name box, where a typed address selects its cells."""

    # Acting on the person's desktop

    covered_routes: Routes = IN_BACKGROUND
    """Under X11, for a window that is on the screen."""

    button_actions_can_hang: bool = False
    """While a dialog that an action opened is up, the app serves no more calls on that line."""

    roles_that_wait_for_frames: frozenset[str] = frozenset()
    """Under Wayland their actions take effect only when the window is next drawn."""

    tabs_wait_for_frames: bool = False
    """Under Wayland a newly selected tab's page is in the tree only once it has been drawn."""

    selected_by_holder: tuple[int, ...] = ()
    """Roles that are selected through their parent, where there is no pointer."""

    unmarked_menu_holders: tuple[int, ...] = ()
    """Roles whose children open a popup without saying so."""

    def background_routes(self, on_screen: bool) -> Routes:
        """Under X11. With no device to use, an action is the only way, unless it could hang."""
        if on_screen:
            return self.covered_routes
        roles = _SWITCHES if self.button_actions_can_hang else PRESSABLE
        return _by_actions_alone(self.covered_routes, roles)

    def wayland_routes(self, has_own_socket: bool) -> Routes:
        # Without a socket of its own there is one line to the app, and a dialog would block it.
        could_hang = self.button_actions_can_hang and not has_own_socket
        roles = _SWITCHES if could_hang else PRESSABLE
        return _by_actions_alone(IN_BACKGROUND, roles - self.roles_that_wait_for_frames)


def _by_actions_alone(routes: Routes, roles: frozenset[str]) -> Routes:
    return replace(routes, pressed_by_action=roles, focus_by_action=False, has_devices=False)
