"""AT-SPI's roles and states, and the words that they become."""


class Role:
    """Plain numbers, since a read compares thousands of them."""

    ALERT, CANVAS, CHECK_BOX, CHECK_MENU_ITEM, COLUMN_HEADER, COMBO_BOX = 2, 6, 7, 8, 10, 11
    DATE_EDITOR, DIAL, DIALOG, DRAWING_AREA, FILLER, ICON, IMAGE = 12, 15, 16, 18, 20, 26, 27
    LABEL, LIST, LIST_ITEM, MENU, MENU_BAR, MENU_ITEM = 29, 31, 32, 33, 34, 35
    TAB, TAB_LIST, PANEL, SECTION, ARTICLE, INNER_FRAME = 37, 38, 39, 85, 109, 28
    PASSWORD, POPUP_MENU, PROGRESS_BAR, BUTTON, RADIO, RADIO_MENU_ITEM = 40, 41, 42, 43, 44, 45
    ROOT_PANE, ROW_HEADER, SCROLL_BAR, SCROLL_PANE, SEPARATOR, SLIDER = 46, 47, 48, 49, 50, 51
    STATUS_BAR, SUBSCRIPT, SUPERSCRIPT, DELETION, INSERTION, MARK = 54, 119, 120, 125, 126, 127
    SPIN_BUTTON, TABLE, CELL, TABLE_COLUMN_HEADER, TABLE_ROW_HEADER = 52, 55, 56, 57, 58
    TERMINAL, TEXT, TOGGLE, TOOL_BAR, TOOL_TIP, TREE, TREE_TABLE = 60, 61, 62, 63, 64, 65, 66
    WINDOW, PARAGRAPH, ENTRY, HEADING, LINK, ROW, TREE_ITEM = 69, 73, 79, 83, 88, 90, 91
    SPREADSHEET, TEXT_DOCUMENT, WEB_DOCUMENT, LIST_BOX, NOTIFICATION = 92, 94, 95, 98, 101
    SPLIT_PANE, DOCUMENT_FRAME, PAGE = 53, 82, 84
    INFO_BAR, LEVEL_BAR, STATIC, MENU_BUTTON, SWITCH, VIEWPORT = 102, 103, 116, 129, 130, 68
    LAYERED_PANE, PRESENTATION, COMMENT = 30, 93, 97


class State:
    ACTIVE, BUSY, CHECKED, DEFUNCT, EDITABLE, ENABLED = (1 << n for n in (1, 3, 4, 6, 7, 8))
    EXPANDABLE, EXPANDED, FOCUSABLE, FOCUSED, MULTI_LINE = (1 << n for n in (9, 10, 11, 12, 17))
    PRESSED, SELECTABLE, SELECTED, SENSITIVE, SHOWING = (1 << n for n in (20, 22, 23, 24, 25))
    VERTICAL, VISIBLE, MANAGES_DESCENDANTS, INDETERMINATE = (1 << n for n in (29, 30, 31, 32))
    REQUIRED, INVALID_ENTRY, HAS_POPUP, READ_ONLY = (1 << n for n in (33, 36, 42, 43))
    HORIZONTAL, MODAL = 1 << 14, 1 << 16


def state_bits(answer: list[int] | None) -> int:
    return answer[0] | answer[1] << 32 if answer else State.DEFUNCT


_ROLES_BY_WORD = {
    "alert": (Role.ALERT, Role.NOTIFICATION, Role.INFO_BAR),
    "button": (Role.BUTTON, Role.MENU_BUTTON),
    "canvas": (Role.CANVAS,),
    "cell": (Role.CELL, Role.COLUMN_HEADER, Role.ROW_HEADER, Role.TABLE_ROW_HEADER),
    "checkbox": (Role.CHECK_BOX, Role.SWITCH),
    "combobox": (Role.COMBO_BOX,),
    "date": (Role.DATE_EDITOR,),
    "deleted": (Role.DELETION,),
    "dialog": (Role.DIALOG,),
    "document": (Role.WEB_DOCUMENT, Role.TEXT_DOCUMENT, Role.PRESENTATION),
    "entry": (Role.TEXT, Role.ENTRY),
    "header": (Role.TABLE_COLUMN_HEADER,),
    "heading": (Role.HEADING,),
    "image": (Role.IMAGE, Role.ICON),
    "item": (Role.LIST_ITEM,),
    "link": (Role.LINK,),
    "list": (Role.LIST,),
    "listbox": (Role.LIST_BOX,),
    "menubar": (Role.MENU_BAR,),
    "menuitem": (Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM),
    "password": (Role.PASSWORD,),
    "progress": (Role.PROGRESS_BAR, Role.LEVEL_BAR),
    "radio": (Role.RADIO,),
    "row": (Role.ROW,),
    "slider": (Role.SLIDER, Role.DIAL),
    "spinbox": (Role.SPIN_BUTTON,),
    "tab": (Role.TAB,),
    "table": (Role.TABLE,),
    "tabs": (Role.TAB_LIST,),
    "terminal": (Role.TERMINAL,),
    "text": (Role.LABEL, Role.STATIC),
    "toggle": (Role.TOGGLE,),
    "toolbar": (Role.TOOL_BAR,),
    "tooltip": (Role.TOOL_TIP,),
    "tree": (Role.TREE, Role.TREE_TABLE),
    "treeitem": (Role.TREE_ITEM,),
}
WORDS = {role: word for word, roles in _ROLES_BY_WORD.items() for role in roles}

_STATE_WORDS = (
    (State.FOCUSED, "focused"),
    (State.CHECKED, "checked"),
    (State.INDETERMINATE, "mixed"),
    (State.SELECTED, "selected"),
    (State.SELECTABLE, "selectable"),
    (State.EXPANDED, "expanded"),
    (State.REQUIRED, "required"),
    (State.INVALID_ENTRY, "invalid"),
)
_TEXT_FIELDS = ("entry", "password", "spinbox", "combobox")


def state_words(word: str, bits: int) -> set[str]:
    states = {name for bit, name in _STATE_WORDS if bits & bit}
    is_read_only = (
        bits & State.READ_ONLY and bits & State.FOCUSABLE and word in ("entry", "combobox")
    )
    if not (bits & (State.ENABLED | State.SENSITIVE) or is_read_only):
        states.add("disabled")
    if bits & State.PRESSED and word in ("toggle", "button"):
        states.add("pressed")
    if bits & State.EXPANDABLE and not bits & State.EXPANDED and word not in ("combobox", "menu"):
        states.add("collapsed")
    if word in _TEXT_FIELDS:
        if bits & State.EDITABLE and not bits & State.READ_ONLY:
            states.add("editable")
        elif word == "entry" and "disabled" not in states:
            states.add("readonly")
        if bits & State.MULTI_LINE:
            states.add("multiline")
    if word in ("menu", "menuitem"):
        # There it only means that the pointer rests on it.
        states -= {"selected", "focused"}
    return states
