"""The computer-use tools, each declared once."""

from typing import Any

from deskhand.desktop.context import Context
from deskhand.desktop.response import Response
from deskhand.tools.actions import PERFORM, PERFORM_SEQUENCE, SCROLL
from deskhand.tools.declaration import Tool
from deskhand.tools.launch import OPEN_APP, OPEN_URLS
from deskhand.tools.reads import APP_CONTEXT, LIST_WINDOWS, READ_SCREEN_AX, SCREENSHOT, WAIT

_ALL: tuple[Tool[Context, Any, Response], ...] = (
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
