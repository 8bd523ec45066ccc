"""The Gateway's health, and the settings that the Control UI changes."""

import asyncio
import os
from dataclasses import replace
from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from deskhand.config.settings import VARIABLES, Settings, config_file, key_holder, load_settings
from deskhand.config.writer import change_settings
from deskhand.desktop.policy.blocklist import BLOCKED_BY_DEFAULT, without_an_app
from deskhand.errors import Code, ToolError
from deskhand.gateway.agent.turn import load_agent
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import now
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.events import SettingsChanged
from deskhand.gateway.protocol.frames import Key, Ok, Params, Payload
from deskhand.gateway.state import Gateway
from deskhand.platforms import current_platform

Text = Annotated[str, Field(max_length=4096)]
Apps = Annotated[list[Key], Field(max_length=1000)]
_TEXTS = ("model", "model_url", "model_key")
_LISTS = ("blocked_apps", "unblocked_apps", "allowed_apps")


class Health(Ok):
    ts: int


@method("health", Scope.READ)
async def health(gateway: Gateway, _: Connection, params: Params) -> Health:
    return Health(ts=now())


class SettingsInfo(Payload):
    model: str
    model_url: str
    has_model_key: bool
    text_only: bool
    max_cost: float
    blocked_apps: list[str]
    unblocked_apps: list[str]
    allowed_apps: list[str]
    blocked_by_default: list[str]
    blocking_nothing: list[str]
    """Those of `blocked_apps` that match no app on this machine."""

    overridden: list[str]
    problem: str | None
    file: str


@method("settings.get", Scope.ADMIN)
async def get(gateway: Gateway, connection: Connection, params: Params) -> SettingsInfo:
    settings, in_file = gateway.settings(), load_settings({})
    installed = await asyncio.to_thread(current_platform().installed_apps)
    return SettingsInfo(
        model=settings.model,
        model_url=settings.model_url,
        has_model_key=bool(settings.model_key),
        text_only=settings.text_only,
        max_cost=settings.max_cost,
        **{name: getattr(in_file, name) for name in _LISTS},
        blocked_by_default=list(BLOCKED_BY_DEFAULT),
        blocking_nothing=without_an_app(in_file.blocked_apps, installed),
        overridden=sorted(map(to_camel, _overridden(gateway))),
        problem=await _problem_with_model(settings),
        file=str(config_file()),
    )


class SetParams(Params):
    model: Text | None = None
    model_url: Text | None = None
    model_key: Text | None = None
    text_only: bool | None = None
    max_cost: Annotated[float, Field(ge=0)] | None = None
    blocked_apps: Apps | None = None
    unblocked_apps: Apps | None = None
    allowed_apps: Apps | None = None
    must_answer: bool = False
    """Nothing is saved unless the model answers a request."""


@method("settings.set", Scope.ADMIN)
async def set_settings(gateway: Gateway, connection: Connection, params: SetParams) -> SettingsInfo:
    changes = params.model_dump(exclude_none=True, exclude={"must_answer"})
    before, fixed, problem = gateway.settings(), _overridden(gateway), None
    named = {name: changes[name].strip() for name in (changes.keys() & _TEXTS) - fixed}
    after = replace(before, **named)
    has_moved = key_holder(before) != key_holder(after)
    if named.get("model_key"):
        changes["model_key_for"] = key_holder(after)
        problem = await _try_key(after)
    elif "model_key" in named or (has_moved and (key_holder(before) or before.model_key)):
        changes |= {"model_key": "", "model_key_for": ""}  # One's key must never go to another.
        after = after if "model_key" in fixed else replace(after, model_key="")
    if params.must_answer:
        problem = problem if named.get("model_key") else await _try_model(after)
        if problem:
            raise ToolError(Code.INVALID_ARGUMENT, problem, "Nothing was saved.")
    change_settings(changes)
    gateway.connections.publish(SettingsChanged(model=gateway.settings().model or None))
    info = await get(gateway, connection, params)
    return info.model_copy(update={"problem": info.problem or problem})


def _overridden(gateway: Gateway) -> set[str]:
    return {
        name
        for name in SetParams.model_fields.keys() - {*_LISTS, "must_answer"}
        if gateway.flags.get(name) is not None or os.environ.get(VARIABLES[name], "").strip()
    }


async def _try_key(settings: Settings) -> str | None:
    if not settings.model:
        return None
    await load_agent()
    from deskhand.agent.model.trial import try_key

    return await try_key(settings)


async def _try_model(settings: Settings) -> str | None:
    await load_agent()
    from deskhand.agent.model.trial import try_model

    return await try_model(settings)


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
