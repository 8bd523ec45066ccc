"""The Gateway's health, and the settings that the Control UI changes."""

import asyncio
import os
from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from deskhand.config.settings import VARIABLES, Settings, config_file, load_settings
from deskhand.config.writer import change_settings
from deskhand.desktop.policy.blocklist import BLOCKED_BY_DEFAULT
from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.agent import load_agent
from deskhand.gateway.database import now
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Json, Key, Params
from deskhand.gateway.state import Gateway

Text = Annotated[str, Field(max_length=4096)]
Apps = Annotated[list[Key], Field(max_length=1000)]
_LISTS = ("blocked_apps", "unblocked_apps", "allowed_apps")


@method("health", Scope.READ)
async def health(gateway: Gateway, _: Connection, params: Params) -> Json:
    return {"ok": True, "ts": now()}


@method("settings.get", Scope.ADMIN)
async def get(gateway: Gateway, connection: Connection, params: Params) -> Json:
    settings, in_file = gateway.settings(), load_settings({})
    overridden = (
        name
        for name in SetParams.model_fields.keys() - _LISTS
        if gateway.flags.get(name) is not None or os.environ.get(VARIABLES[name], "").strip()
    )
    return {
        "model": settings.model,
        "modelUrl": settings.model_url,
        "hasModelKey": bool(settings.model_key),
        "textOnly": settings.text_only,
        **{to_camel(name): getattr(in_file, name) for name in _LISTS},
        "blockedByDefault": BLOCKED_BY_DEFAULT,
        "overridden": sorted(map(to_camel, overridden)),
        "problem": await _problem_with_model(settings),
        "file": str(config_file()),
    }


class SetParams(Params):
    model: Text | None = None
    model_url: Text | None = None
    model_key: Text | None = None
    text_only: bool | None = None
    blocked_apps: Apps | None = None
    unblocked_apps: Apps | None = None
    allowed_apps: Apps | None = None


@method("settings.set", Scope.ADMIN)
async def set_settings(gateway: Gateway, connection: Connection, params: SetParams) -> Json:
    changes = params.model_dump(exclude_none=True)
    if params.model_url is not None and params.model_url.strip() != load_settings({}).model_url:
        changes.setdefault("model_key", "")  # One server's key must never go to another.
    change_settings(changes)
    gateway.connections.publish("settings.changed", {"model": gateway.settings().model or None})
    return await get(gateway, connection, params)


async def _problem_with_model(settings: Settings) -> str | None:
    if not settings.model:
        return None
    await load_agent()
    from deskhand.agent.model.providers import endpoint_for

    try:
        await (await asyncio.to_thread(endpoint_for, settings)).http.aclose()
    except ToolError as error:
        return error.message
    return None
