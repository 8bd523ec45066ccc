"""What the X server and the window manager know about windows."""

from contextlib import suppress

import xcffib.res
import xcffib.shape
from xcffib import xproto

from deskhand.linux.top_levels import Popup, TopLevel
from deskhand.linux.x11.display import Display, XError, numbers, text
from deskhand.tree.geometry import Point, Rect

_PROPERTIES = (
    "_NET_WM_NAME",
    "WM_NAME",
    "WM_CLASS",
    "_GTK_APPLICATION_ID",
    "WM_WINDOW_ROLE",
    "_NET_WM_WINDOW_TYPE",
    "_NET_WM_STATE",
    "WM_TRANSIENT_FOR",
    "_NET_WM_DESKTOP",
)
_NOT_APP_WINDOWS = ("DESKTOP", "DOCK", "SPLASH", "NOTIFICATION", "TOOLTIP")
_MENUS = ("MENU", "POPUP_MENU", "DROPDOWN_MENU", "COMBO")
_FROM_A_PAGER = 2
_ICONIC = 3
_ALL_WORKSPACES = 0xFFFFFFFF


def app_windows(display: Display) -> list[TopLevel]:
    """Front to back, without panels and splash screens."""
    windows = []
    workspace = next(iter(display.numbers(display.root, "_NET_CURRENT_DESKTOP")), 0)
    for number in reversed(stacking(display)):
        with suppress(XError):
            if window := _describe(display, number, workspace):
                windows.append(window)
    return windows


def stacking(display: Display) -> list[int]:
    """Back to front, as the server has it: xfwm4 publishes its own list late."""
    by_frame = {}
    for window in display.numbers(display.root, "_NET_CLIENT_LIST"):
        with suppress(XError):
            by_frame[top_level(display, window)] = window
    frames = display.core.QueryTree(display.root).reply().children
    return [by_frame[frame] for frame in frames if frame in by_frame]


def raise_window(display: Display, window: int) -> None:
    display.ask_window_manager(
        window, "_NET_RESTACK_WINDOW", _FROM_A_PAGER, 0, xproto.StackMode.Above
    )


def screen(display: Display) -> Rect:
    return bounds_of(display, display.root)


def same_client(display: Display, one: int, other: int) -> bool:
    return not (one ^ other) & ~display.setup.resource_id_mask


def active_window(display: Display) -> int:
    return next(iter(display.numbers(display.root, "_NET_ACTIVE_WINDOW")), 0)


def activate(display: Display, window: int) -> None:
    display.ask_window_manager(window, "_NET_ACTIVE_WINDOW", _FROM_A_PAGER)


def chosen_in_pager(display: Display, event: object) -> int | None:
    """The window, if this event is a task bar or a switcher asking to activate one."""
    if not isinstance(event, xproto.ClientMessageEvent):
        return None
    asks = event.type == display.atom("_NET_ACTIVE_WINDOW")
    return int(event.window) if asks and event.data.data32[0] == _FROM_A_PAGER else None


def answers_pings(display: Display, window: int) -> bool:
    return display.atom("_NET_WM_PING") in display.numbers(window, "WM_PROTOCOLS")


def ask_to_close(display: Display, window: int) -> bool:
    """False if it cannot be asked. A window manager would then end its app."""
    delete = display.atom("WM_DELETE_WINDOW")
    if can_be_asked := delete in display.numbers(window, "WM_PROTOCOLS"):
        display.send_message(window, window, "WM_PROTOCOLS", delete, 0)
    return can_be_asked


def window_manager_pid(display: Display) -> int | None:
    check = display.numbers(display.root, "_NET_SUPPORTING_WM_CHECK")
    return pid_of(display, check[0]) if check else None


def focus_pid(display: Display) -> int:
    """Whose window the keys go to."""
    focus = display.core.GetInputFocus().reply().focus
    return pid_of(display, focus) if focus > xproto.InputFocus.PointerRoot else 0


def pid_of(display: Display, window: int) -> int:
    """From the server: _NET_WM_PID is missing in some apps, and wrong in sandboxed ones."""
    spec = xcffib.res.ClientIdSpec.synthetic(window, xcffib.res.ClientIdMask.LocalClientPID)
    ids = display.res.QueryClientIds(1, [spec]).reply().ids
    return int(ids[0].value[0]) if len(ids) else 0


def bounds_of(display: Display, window: int) -> Rect:
    size = display.core.GetGeometry(window)
    origin = display.core.TranslateCoordinates(window, display.root, 0, 0).reply()
    geometry = size.reply()
    return Rect(origin.dst_x, origin.dst_y, geometry.width, geometry.height)


def top_level(display: Display, window: int) -> int:
    """The window manager's frame around it, or the window itself."""
    parent = display.core.QueryTree(window).reply().parent
    return window if parent in (display.root, 0) else top_level(display, parent)


def window_at(display: Display, point: Point) -> int:
    """The top-level window that a click here would reach."""
    root = display.root
    return int(display.core.TranslateCoordinates(root, root, *point).reply().child)


def window_under_pointer(display: Display) -> int:
    """The innermost one, for this connection's pointer."""
    window = display.root
    while child := display.core.QueryPointer(window).reply().child:
        window = child
    return window


def is_within(display: Display, window: int, ancestor: int) -> bool:
    with suppress(XError):
        while window > xproto.InputFocus.PointerRoot and window != ancestor:
            window = display.core.QueryTree(window).reply().parent
    return window == ancestor


def exists(display: Display, window: int) -> bool:
    with suppress(XError):
        display.core.GetWindowAttributes(window).reply()
        return True
    return False


def is_on_screen(display: Display, window: int) -> bool:
    with suppress(XError):
        shows = (
            display.core.GetWindowAttributes(window).reply().map_state == xproto.MapState.Viewable
        )
        # Mutter keeps hidden windows mapped.
        return shows and display.numbers(window, "WM_STATE")[:1] != [_ICONIC]
    return False


def popups(display: Display, window: int) -> list[Popup]:
    """The open menus, drop-down lists and tooltips of this window's app, back to front."""
    mine = [
        (number, display.core.GetWindowAttributes(number))
        for number in display.core.QueryTree(display.root).reply().children
        if same_client(display, number, window)
    ]
    found = []
    for number, cookie in mine:
        with suppress(XError):
            attributes = cookie.reply()
            shows = attributes.map_state == xproto.MapState.Viewable
            draws = attributes._class == xproto.WindowClass.InputOutput
            if attributes.override_redirect and shows and draws:
                kinds = display.numbers(number, "_NET_WM_WINDOW_TYPE")
                tooltip = display.atom("_NET_WM_WINDOW_TYPE_TOOLTIP") in kinds
                menu = any(display.atom(f"_NET_WM_WINDOW_TYPE_{m}") in kinds for m in _MENUS)
                bounds = bounds_of(display, number)
                if kinds == [display.atom("_NET_WM_WINDOW_TYPE_MENU")]:
                    menu = not _is_gtk4_tooltip(display, number, bounds)
                # Toolkits park tiny windows off screen to hold their grabs.
                if bounds.overlap(screen(display)) and bounds.area > 1:
                    found.append(Popup(number, bounds, tooltip, menu))
    return found


def _is_gtk4_tooltip(display: Display, number: int, bounds: Rect) -> bool:
    """GTK 4 calls them menus too. Only its real menus have shadows, which take no input."""
    if not display.numbers(number, "_NET_WM_USER_TIME_WINDOW"):
        return False
    shape = display.connection(xcffib.shape.key)
    parts = shape.GetRectangles(number, xcffib.shape.SK.Input).reply().rectangles
    return [(each.width, each.height) for each in parts] in ([], [bounds[2:]])


def _describe(display: Display, number: int, workspace: int) -> TopLevel | None:
    cookies = [display.request_property(number, name) for name in _PROPERTIES]
    title, old_title, classes, application_id, role = (text(cookie) for cookie in cookies[:5])
    kinds, states, owners, workspaces = (numbers(cookie) for cookie in cookies[5:])
    if any(display.atom(f"_NET_WM_WINDOW_TYPE_{kind}") in kinds for kind in _NOT_APP_WINDOWS):
        return None
    owner = owners[0] if owners and owners[0] not in (0, display.root) else None
    return TopLevel(
        number=number,
        pid=pid_of(display, number),
        title=title or old_title,
        app_names=tuple(name for name in (application_id, *reversed(classes.split("\0"))) if name),
        bounds=bounds_of(display, number),
        owner=owner,
        dialog=bool(owner) or display.atom("_NET_WM_WINDOW_TYPE_DIALOG") in kinds,
        modal=display.atom("_NET_WM_STATE_MODAL") in states,
        chooses_files=role == "GtkFileChooserDialog",
        minimised=display.atom("_NET_WM_STATE_HIDDEN") in states,
        elsewhere=bool(workspaces) and workspaces[0] not in (workspace, _ALL_WORKSPACES),
    )
