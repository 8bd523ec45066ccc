"""The list of windows."""

from deskhand.desktop.context import Context
from deskhand.desktop.response import Response, WindowList


def list_windows(context: Context) -> Response:
    context.note_windows()
    windows = WindowList(list(context.conversation.known_windows.values()))
    left_out = context.apps.left_out_of_listing
    return Response([windows, "", left_out] if left_out else [windows], "Listed the windows")
