"""The words for whatever went wrong in a request or a turn."""

import logging
import sqlite3
import traceback

from deskhand.errors import ToolError
from deskhand.gateway.frames import Fault, RpcError

_log = logging.getLogger("deskhand.gateway")


def explain(error: BaseException) -> RpcError:
    if isinstance(error, RpcError):
        return error
    if isinstance(error, ToolError):
        return RpcError.of(error)
    if isinstance(error, sqlite3.OperationalError):
        _log.error("The database failed: %s", error)
        return RpcError(Fault.UNAVAILABLE, f"The database failed: {error}.", retryable=True)
    # Without the error's own message, which could hold a secret or screen text.
    kind, trace = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    _log.error("Unexpected %s\n%s", kind, trace)
    return RpcError(Fault.UNAVAILABLE, f"Deskhand itself failed ({kind}). Its log has the details.")
