"""The `environment` tool."""

import secrets
from typing import Literal

from pydantic import Field

from deskhand.environments.profiles import BUILT_IN, tables
from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.tools.caller import Caller
from deskhand.reply import Reply
from deskhand.text import quote
from deskhand.tools.declaration import Arguments, Tool


class EnvironmentArguments(Arguments):
    action: Literal["create", "attach", "list", "release"]
    environment_id: str | None = Field(
        default=None, alias="environmentId", description="Default: the attached one."
    )
    profile_id: str = Field(default=BUILT_IN, alias="profileId", description="For create.")


async def _environment(caller: Caller, arguments: EnvironmentArguments) -> Reply:
    environments = caller.gateway.environments
    caller.require()
    await environments.find_again()
    if arguments.action == "list":
        lines = [_line(each, each.id == caller.environment_id) for each in _on_offer(caller)]
        profiles = f"Profiles: {', '.join(tables(caller.gateway.settings()))}"
        return Reply("\n".join((*lines, profiles)), summary="Listed the environments")
    if arguments.action == "create":
        caller.require(Scope.ADMIN)
        key = secrets.token_hex(8)
        created = await environments.create(arguments.profile_id, caller.requester.id, key)
        return _attach(caller, created)
    environment = caller.reach(arguments.environment_id, Right.MANAGE)
    if arguments.action == "release":
        return await _release(caller, environment)
    if environment.is_stopped and not environments.is_a_default(environment):
        caller.require(Scope.ADMIN)
    if environment.id != caller.environment_id:
        caller.require_choice()
    await environments.start(environment)
    return _attach(caller, environment)


def _on_offer(caller: Caller) -> list[Environment]:
    """The attached one, and those that everyone in this turn could attach."""
    gateway, actors = caller.gateway, caller.actors
    gateway.environments.default_of(caller.requester.id)
    return [
        each
        for each in gateway.environments
        if min(gateway.access.to_environment(actor, each.id) for actor in actors) is Right.MANAGE
        or (each.id == caller.environment_id and gateway.access.may_work_in(caller.actor, each.id))
    ]


def _attach(caller: Caller, environment: Environment) -> Reply:
    caller.attach(environment.id)
    waiting = "\nOther tools wait until it is ready." if environment.status == "starting" else ""
    return Reply(_line(environment, True) + waiting, summary=f"Attached {environment.id}")


async def _release(caller: Caller, environment: Environment) -> Reply:
    caller.require(Scope.ADMIN)
    gateway, default_id = caller.gateway, caller.default_id
    if environment.id in (default_id, gateway.environments.own_id):
        raise ToolError(
            Code.INVALID_ARGUMENT, f"{environment.id} is the default, and always stays."
        )
    if set(gateway.sessions.attached_to(caller.actor, environment.id)) - {caller.session_key}:
        text = f"{environment.id} keeps running, because other chats use it."
    elif lines := (await environment.open_work()).lines():
        raise ToolError(
            Code.DENIED,
            f"{environment.id} keeps running, because these may hold unsaved work: "
            f"{'; '.join(lines).removesuffix('.')}.",
            "Save and close the windows and end the jobs that are yours, then release it again. "
            "Otherwise tell the person, who can stop it in the Control UI and lose that work.",
        )
    else:
        await gateway.environments.stop(environment)
        text = f"Stopped {environment.id}. Its files are kept, and attach starts it again."
    if caller.environment_id == environment.id:
        caller.attach(default_id)
        text += f" This chat now uses {default_id}."
    return Reply(text, summary=f"Released {environment.id}")


def _line(environment: Environment, is_attached: bool) -> str:
    status = "starts when first used" if environment.starts_at_use else environment.status
    facts = [status, *(["attached to this chat"] if is_attached else [])]
    if environment.label:
        facts.insert(0, f"named {quote(environment.label)}")
    if environment.status == "available" and (seen := environment.greeting):
        shared = ", ".join(map(quote, (*seen["share"], *seen["share_read_only"])))
        sight = f"confined to its home{shared and f' and {shared}'}"
        facts.append(sight if environment.is_confined else "unconfined")
    return f"environmentId {environment.id}: {', '.join(facts)}. {environment.error or ''}".strip()


ENVIRONMENT = Tool(
    "environment",
    "An environment is a desktop with a workspace folder, and all other tools work in the one "
    "attached to this chat. One is attached already: create another only for work that must be "
    "kept apart. create and attach both attach it, and start it if need be. release stops it, "
    "once it has no window or job left.",
    EnvironmentArguments,
    _environment,
)
