"""The computer-use tools, each declared once."""

from typing import Any

from deskhand.desktop.conversation import Conversation
from deskhand.tools.acting import PERFORM, PERFORM_SEQUENCE, SCROLL
from deskhand.tools.declaration import Tool
from deskhand.tools.observing import APP_CONTEXT, LIST_WINDOWS, READ_SCREEN_AX, SCREENSHOT, WAIT
from deskhand.tools.opening import OPEN_APP, OPEN_URLS

_ALL: tuple[Tool[Conversation, Any], ...] = (
    LIST_WINDOWS,
    OPEN_APP,
    OPEN_URLS,
    READ_SCREEN_AX,
    PERFORM,
    PERFORM_SEQUENCE,
    SCROLL,
    WAIT,
    SCREENSHOT,
    APP_CONTEXT,
)
TOOLS = {tool.name: tool for tool in _ALL}
