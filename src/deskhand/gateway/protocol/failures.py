"""The words for whatever went wrong in a request or a turn."""

import sqlite3

from deskhand import logs
from deskhand.errors import ToolError
from deskhand.gateway.protocol.frames import Fault, RpcError


def explain(error: BaseException) -> RpcError:
    if isinstance(error, RpcError):
        return error
    if isinstance(error, ToolError):
        return RpcError.of(error)
    if isinstance(error, sqlite3.OperationalError):
        logs.warn("database.failed", cause=str(error))
        return RpcError(Fault.UNAVAILABLE, f"The database failed: {error}.", retryable=True)
    logs.unexpected(error)
    kind = type(error).__name__
    return RpcError(Fault.UNAVAILABLE, f"Deskhand itself failed ({kind}). Its log has the details.")
