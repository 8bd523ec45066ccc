"""The AT-SPI methods that we call."""

from dbus_fast import Variant

from deskhand.linux.dbus import BusCall, get_property
from deskhand.tree.geometry import Point

_ACCESSIBLE = "org.a11y.atspi.Accessible"
_ACTION = "org.a11y.atspi.Action"
_APPLICATION = "org.a11y.atspi.Application"
_COMPONENT = "org.a11y.atspi.Component"
_EDITABLE = "org.a11y.atspi.EditableText"
_SELECTION = "org.a11y.atspi.Selection"
_TABLE = "org.a11y.atspi.Table"
_TEXT = "org.a11y.atspi.Text"
_VALUE = "org.a11y.atspi.Value"
_SCREEN, _WINDOW, _PARENT = 0, 1, 2
_LINE = 3

ROOT_PATH = "/org/a11y/atspi/accessible/root"
CACHE_PATH = "/org/a11y/atspi/cache"
NULL_PATH = "/org/a11y/atspi/null"
LABELLED_BY = 2

STATE = BusCall(_ACCESSIBLE, "GetState")
ROLE = BusCall(_ACCESSIBLE, "GetRole")
NAME = get_property(_ACCESSIBLE, "Name")
DESCRIPTION = get_property(_ACCESSIBLE, "Description")
PARENT = get_property(_ACCESSIBLE, "Parent")
CHILD_COUNT = get_property(_ACCESSIBLE, "ChildCount")
CHILDREN = BusCall(_ACCESSIBLE, "GetChildren")
INDEX = BusCall(_ACCESSIBLE, "GetIndexInParent")
RELATIONS = BusCall(_ACCESSIBLE, "GetRelationSet")
ATTRIBUTES = BusCall(_ACCESSIBLE, "GetAttributes")

ALL_ITEMS = BusCall("org.a11y.atspi.Cache", "GetItems")
TOOLKIT = get_property(_APPLICATION, "ToolkitName")
VERSION = get_property(_APPLICATION, "Version")
OWN_ADDRESS = BusCall(_APPLICATION, "GetApplicationBusAddress")

EXTENTS = BusCall(_COMPONENT, "GetExtents", "u", (_SCREEN,))
WINDOW_EXTENTS = BusCall(_COMPONENT, "GetExtents", "u", (_WINDOW,))
EXTENTS_IN_PARENT = BusCall(_COMPONENT, "GetExtents", "u", (_PARENT,))
GRAB_FOCUS = BusCall(_COMPONENT, "GrabFocus")

FIRST_ACTION = BusCall(_ACTION, "GetName", "i", (0,))
FIRST_ACTIONS_KEYS = BusCall(_ACTION, "GetKeyBinding", "i", (0,))
DO_FIRST_ACTION = BusCall(_ACTION, "DoAction", "i", (0,))

LENGTH = get_property(_TEXT, "CharacterCount")
CARET = get_property(_TEXT, "CaretOffset")
SELECTION_COUNT = BusCall(_TEXT, "GetNSelections")
REMOVE_SELECTION = BusCall(_TEXT, "RemoveSelection", "i", (0,))
SELECTED_TEXT = BusCall(_TEXT, "GetSelection", "i", (0,))
FIRST_LINE_AS_DRAWN = BusCall(_TEXT, "GetStringAtOffset", "iu", (0, _LINE))

NUMBER = get_property(_VALUE, "CurrentValue")
MINIMUM = get_property(_VALUE, "MinimumValue")
MAXIMUM = get_property(_VALUE, "MaximumValue")

SELECTED_CHILD = BusCall(_SELECTION, "GetSelectedChild", "i", (0,))

LINK_ADDRESS = BusCall("org.a11y.atspi.Hyperlink", "GetURI", "i", (0,))
PAGE_FACTS = BusCall("org.a11y.atspi.Document", "GetAttributes")
CURRENT_PAGE = get_property("org.a11y.atspi.Document", "CurrentPageNumber")

CELL_POSITION = get_property("org.a11y.atspi.TableCell", "Position")
ROW_COUNT = get_property(_TABLE, "NRows")
COLUMN_COUNT = get_property(_TABLE, "NColumns")


def child_at(index: int) -> BusCall:
    return BusCall(_ACCESSIBLE, "GetChildAtIndex", "i", (index,))


def at_point(point: Point) -> BusCall:
    return BusCall(_COMPONENT, "GetAccessibleAtPoint", "iiu", (*point, _SCREEN))


def holds_in_window(point: Point) -> BusCall:
    return BusCall(_COMPONENT, "Contains", "iiu", (*point, _WINDOW))


def scroll_to(edge: str | None) -> BusCall:
    return BusCall(_COMPONENT, "ScrollTo", "u", ({"top": 2, "bottom": 3, None: 6}[edge],))


def scroll_to_point(point: Point) -> BusCall:
    return BusCall(_COMPONENT, "ScrollToPoint", "uii", (_SCREEN, *point))


def text(start: int, end: int) -> BusCall:
    return BusCall(_TEXT, "GetText", "ii", (start, end))


def character_at(offset: int) -> BusCall:
    return BusCall(_TEXT, "GetCharacterAtOffset", "i", (offset,))


def offset_at(point: Point) -> BusCall:
    return BusCall(_TEXT, "GetOffsetAtPoint", "iiu", (*point, _SCREEN))


def character_extents(offset: int) -> BusCall:
    return BusCall(_TEXT, "GetCharacterExtents", "iu", (offset, _SCREEN))


def set_caret(offset: int) -> BusCall:
    return BusCall(_TEXT, "SetCaretOffset", "i", (offset,))


def add_selection(start: int, end: int) -> BusCall:
    return BusCall(_TEXT, "AddSelection", "ii", (start, end))


def set_selection(start: int, end: int) -> BusCall:
    return BusCall(_TEXT, "SetSelection", "iii", (0, start, end))


def set_text(content: str) -> BusCall:
    return BusCall(_EDITABLE, "SetTextContents", "s", (content,))


def delete_text(start: int, end: int) -> BusCall:
    return BusCall(_EDITABLE, "DeleteText", "ii", (start, end))


def insert_text(content: str, length: int, offset: int = 0) -> BusCall:
    return BusCall(_EDITABLE, "InsertText", "isi", (offset, content, length))


def select_child(index: int) -> BusCall:
    return BusCall(_SELECTION, "SelectChild", "i", (index,))


def set_number(number: float) -> BusCall:
    body = (_VALUE, "CurrentValue", Variant("d", number))
    return BusCall("org.freedesktop.DBus.Properties", "Set", "ssv", body)


def cell_at(row: int, column: int) -> BusCall:
    return BusCall(_TABLE, "GetAccessibleAt", "ii", (row, column))


def row_at(index: int) -> BusCall:
    return BusCall(_TABLE, "GetRowAtIndex", "i", (index,))


def column_header(column: int) -> BusCall:
    return BusCall(_TABLE, "GetColumnHeader", "i", (column,))
