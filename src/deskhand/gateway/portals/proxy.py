"""One request to a portal."""

import asyncio
from contextlib import suppress
from html import escape
from urllib.parse import urlsplit

from deskhand.errors import ToolError
from deskhand.gateway.auth.access import Access
from deskhand.gateway.auth.people import People
from deskhand.gateway.portals import rewriting
from deskhand.gateway.portals.heads import UNREADABLE, RequestHead, own_response, read_response
from deskhand.gateway.portals.portal import Portal
from deskhand.ipc import relay
from deskhand.ipc.messages import OpenPort
from deskhand.ipc.relay import Stream

_NO_PASS = "This portal opens only from the Control UI, or by its address with the token."
_WAITING = """<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="1">
<meta name="color-scheme" content="light dark"><title>Waiting for the app</title>
<body style="font: 14px system-ui; display: grid; place-content: center; height: 90vh; \
text-align: center"><h1 style="font-size: 16px">Waiting for the app</h1><p>{}</p>"""


async def answer(
    portal: Portal, request: RequestHead, client: Stream, people: People, access: Access
) -> None:
    request.target, token = rewriting.split_token(request.target)
    origin = portal.origin(urlsplit(f"//{request.get('host')}").netloc.rpartition(":")[0])
    name = f"{rewriting.pass_name(portal)}="
    passes = [
        each.removeprefix(name) for each in rewriting.cookies(request) if each.startswith(name)
    ]
    holders = filter(None, map(portal.holder_of, [token] if token else passes))
    place = portal.environment.id
    if not (holder := next((h for h in holders if access.may_work_in(people.actor(h), place)), "")):
        return client[1].write(own_response(401, _NO_PASS))
    # To a browser, another portal is the same site, so its pages could use this one's cookie.
    is_foreign = request.get("sec-fetch-site") in ("same-site", "cross-site")
    if request.get("origin") not in ("", origin) or (
        is_foreign and request.get("sec-fetch-mode") != "navigate"
    ):
        return client[1].write(
            own_response(403, "Pages from other origins cannot use this portal.")
        )
    if token and request.method == "GET" and not request.get("upgrade"):
        cookie = rewriting.pass_cookie(portal, token)
        return client[1].write(own_response(303, Location=request.target, Set_Cookie=cookie))
    rewriting.for_app(request, portal, origin)
    with suppress(ToolError):
        async with access.as_long_as(lambda: access.require_work_in(people.actor(holder), place)):
            await _forward(portal, request, origin, client)
    return None


async def _forward(portal: Portal, request: RequestHead, origin: str, client: Stream) -> None:
    try:
        async with portal.environment.stream(OpenPort(portal.port)) as (channel, _):
            await _exchange(portal, request, origin, client, (channel.reader, channel.writer))
    except ToolError as error:
        page = _WAITING.format(escape(error.message))
        client[1].write(own_response(503, page, "text/html", Retry_After="1"))


async def _exchange(
    portal: Portal, request: RequestHead, origin: str, client: Stream, app: Stream
) -> None:
    app[1].write(request.encode())
    asking = asyncio.create_task(relay.pour(client[0], app[1]))
    try:
        while True:
            try:
                response = await read_response(app[0])
            except UNREADABLE:
                problem = f"What listens on port {portal.port} gave no HTTP answer."
                return client[1].write(own_response(502, problem))
            rewriting.for_browser(response, portal, origin)
            client[1].write(response.encode())
            if response.status not in (100, 102, 103):
                return await relay.pour(app[0], client[1])
    finally:
        asking.cancel()
