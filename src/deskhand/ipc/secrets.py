"""How a desktop gets a secret's value: from the client, once it has found the field.

desktop: {"id": 1, "secret": a SecretRequest}
client:  {"id": 1, "method": "secret", "params": {"answer": ...} or an error}
"""

from collections.abc import Callable
from typing import NamedTuple

from deskhand.config.secrets import OWNER, reference, secret_for
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol

METHOD = "secret"

WhoseSecrets = Callable[[], str]
"""The person's ID. Raises ToolError if nobody's may be used."""


class SecretRequest(NamedTuple):
    name: str
    origin: str | None
    """Of the frame that holds the field. Empty if it has none, and None outside pages."""

    apps: list[str]
    """The names of the window's app."""


def nobodys() -> str:
    raise ToolError(Code.DENIED, "This caller has no secrets.")


def the_owners() -> str:
    return OWNER


def secret_line(
    request_id: int, frame: protocol.Frame, message: protocol.Message[object], whose: WhoseSecrets
) -> bytes:
    """A desktop gets only a secret that the message itself names."""
    try:
        match frame["secret"]:
            case [str(name), str() | None as origin, list(apps)] if reference(
                name
            ).encode() in protocol.encode(message):
                value = secret_for(whose(), name, origin, [str(each) for each in apps])
                outcome: protocol.Frame = {"answer": value}
            case _:
                raise protocol.malformed("a request for a secret that was named")
    except ToolError as error:
        outcome = protocol.error_frame(error)
    return protocol.encode({"id": request_id, "method": METHOD, "params": outcome})
