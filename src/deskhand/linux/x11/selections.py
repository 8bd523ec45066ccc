"""Handing over what an X selection holds."""

import io
import struct
from typing import Any, NamedTuple

from xcffib import xproto

from deskhand.linux.x11.display import Display

_HEADER_BYTES = 32
_CHANGE_PROPERTY = 18
_SELECTION_NOTIFY = 31


class Content(NamedTuple):
    """A window property, which is how a selection travels."""

    type: int
    bits: int
    data: bytes


Offer = dict[int, Content]
"""A selection in each of its forms, by target."""


def text_offer(display: Display, text: bytes) -> Offer:
    targets = map(display.atom, ("UTF8_STRING", "text/plain;charset=utf-8"))
    return {target: Content(target, 8, text) for target in targets}


def serve(display: Display, request: Any, offer: Offer) -> None:
    """Answers a SelectionRequest, with a refusal if its target is not on offer."""
    listing = display.atom("TARGETS")
    targets = Content(xproto.Atom.ATOM, 32, struct.pack(f"={len(offer) + 1}I", listing, *offer))
    content = targets if request.target == listing else offer.get(request.target)
    place = (request.property or request.target) if content else 0
    if content:
        _write(display, request.requestor, place, content)
    fields = (request.time, request.requestor, request.selection, request.target, place)
    display.send(request.requestor, struct.pack("=B3x5I", _SELECTION_NOTIFY, *fields))


def read(display: Display, window: int, place: int) -> Content:
    """It stays there. Deleting one of the type INCR asks for the first of its pieces."""
    reply = display.core.GetProperty(False, window, place, xproto.Atom.Any, 0, 2**28).reply()
    return Content(reply.type, reply.format, bytes(reply.value.buf()))


def _write(display: Display, window: int, place: int, content: Content) -> None:
    """A property can be longer than a request, and apps read one of any length."""
    most = 4 * display.connection.get_maximum_request_length() - _HEADER_BYTES
    for start in range(0, len(content.data) or 1, most):
        piece = content.data[start : start + most]
        mode = xproto.PropMode.Append if start else xproto.PropMode.Replace
        count = len(piece) * 8 // content.bits
        # By hand, since xcffib packs one byte at a time, and would take seconds for a picture.
        head = struct.pack("=xB2x3IB3xI", mode, window, place, content.type, content.bits, count)
        display.core.send_request(_CHANGE_PROPERTY, io.BytesIO(head + piece))
