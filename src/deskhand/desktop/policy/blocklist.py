"""Which apps are blocked, and which have been approved. The guard enforces both."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from deskhand.backend.types import App
from deskhand.config.settings import Rules, Settings

BLOCKED_BY_DEFAULT = (
    # Password managers
    "*keepass*",
    "*bitwarden*",
    "*1password*",
    "*seahorse*",
    "*kwallet*",
    "org.gnome.world.secrets",
    "secrets",
    "gnome-passwordsafe",
    "*enpass*",
    "*lastpass*",
    "*nordpass*",
    "*dashlane*",
    "proton-pass",
    "proton pass",
    "me.proton.pass",
    "qtpass",
    "pwsafe",
    "*buttercup*",
    "keeweb",
    "com.belmoussaoui.authenticator",
    "org.kde.keysmith",
    "otpclient",
    # System password prompts
    "*polkit*",
    "*policykit*",
    "pinentry*",
    "gcr-prompter*",
    "*askpass*",
    "kdesu",
    "gksu",
)

CONTROL_UI_MARK = "Deskhand · Control"
"""In the title of every page of the Control UI, where an agent could approve its own requests."""

AGENTS_BROWSER = "agent-browser"
"""Approving it must not open the person's own profile of the same browser to the agent."""


def is_blocked(app: App, rules: Rules | Settings) -> bool:
    return _is_blocked(app.aliases, tuple(rules.blocked_apps), tuple(rules.unblocked_apps))


def approval_id(app: App) -> str:
    return AGENTS_BROWSER if app.is_agents_browser else app.bundle_id


def is_approved(app: App, rules: Rules) -> bool:
    names = app.aliases | {_folded(approval_id(app))}
    return rules.approved_apps is None or _matches(names, rules.approved_apps)


@lru_cache(maxsize=256)  # Every look at the windows asks this of each.
def _is_blocked(
    aliases: frozenset[str], blocked: tuple[str, ...], unblocked: tuple[str, ...]
) -> bool:
    is_by_default = _matches(aliases, BLOCKED_BY_DEFAULT) and not _matches(aliases, unblocked)
    return is_by_default or _matches(aliases, blocked)


def _matches(aliases: frozenset[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(alias, _folded(pattern)) for pattern in patterns for alias in aliases)


def _folded(name: str) -> str:
    return name.strip().casefold().removesuffix(".desktop")
