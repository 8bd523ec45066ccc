"""`/mcp`: the tools over streamable HTTP, under the caller's scopes and approvals."""

from collections.abc import Mapping
from typing import Any

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.context import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Send
from starlette.types import Scope as AsgiScope

from deskhand.agent.outcome import OnProgress
from deskhand.gateway.auth.people import Person, Requester
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.protocol.frames import Fault, RpcError
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.toolset import invoke
from deskhand.mcp_server import tool_server
from deskhand.reply import Reply

_STATUS = {Fault.UNAUTHORIZED: 401, Fault.RATE_LIMITED: 429, Fault.FORBIDDEN: 403}


class McpRoute:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self.manager = StreamableHTTPSessionManager(
            tool_server(gateway.settings, self._call, _conversation_of)
        )

    async def __call__(self, scope: AsgiScope, receive: Receive, send: Send) -> None:
        try:
            person = scope["person"] = self._authenticate(Request(scope))
        except RpcError as error:
            headers = {"WWW-Authenticate": "Bearer"}
            refusal = PlainTextResponse(error.message, _STATUS[error.fault], headers)
            await refusal(scope, receive, send)
            return
        # The library then keeps each MCP session to the person who opened it.
        scope["user"] = AuthenticatedUser(AccessToken(token="", client_id=person.id, scopes=[]))
        await self.manager.handle_request(scope, receive, send)

    def _authenticate(self, request: Request) -> Person:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        address = getattr(request.client, "host", "")
        person = self._gateway.sign_in.with_token(
            token if scheme.lower() == "bearer" else "", address
        )
        if Scope.READ not in person.scopes:
            raise RpcError.missing(Scope.READ)
        return person

    async def _call(
        self,
        context: ServerRequestContext[Any],
        name: str,
        arguments: Mapping[str, object],
        on_progress: OnProgress,
    ) -> Reply:
        assert isinstance(context.request, Request)
        person: Person = context.request.scope["person"]
        requester = Requester(person.id, person.name, person.scopes, person.access_version, None)
        caller = Caller(self._gateway, requester, None, _conversation_of(context))
        return await invoke(caller, name, arguments, on_progress)


def _conversation_of(context: ServerRequestContext[Any]) -> str:
    """Newer clients have no sessions, and so share one conversation for each person."""
    request = context.request
    assert isinstance(request, Request)
    return f"mcp:{request.scope['person'].id}:{request.headers.get('mcp-session-id', '')}"
