"""Which apps are blocked, and which have been approved. The guard enforces both."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from deskhand.backend.types import App, last_part
from deskhand.config.settings import Rules, Settings
from deskhand.text import fold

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
    return _is_blocked(app, tuple(rules.blocked_apps), tuple(rules.unblocked_apps))


def without_an_app(entries: Iterable[str], installed: Collection[App]) -> list[str]:
    """The entries of a block list that block none of these."""
    return [entry for entry in entries if not any(_is_called(app, entry) for app in installed)]


def approval_id(app: App) -> str:
    return AGENTS_BROWSER if app.is_agents_browser else app.bundle_id


def is_approved(app: App, rules: Rules) -> bool:
    names = app.aliases | {_folded(approval_id(app))}
    return rules.approved_apps is None or _matches(names, rules.approved_apps)


@lru_cache(maxsize=256)  # Every look at the windows asks this of each.
def _is_blocked(app: App, blocked: tuple[str, ...], unblocked: tuple[str, ...]) -> bool:
    by_default = _matches(app.aliases, BLOCKED_BY_DEFAULT) and not _matches(app.aliases, unblocked)
    return by_default or any(_is_called(app, entry) for entry in blocked)


def _is_called(app: App, entry: str) -> bool:
    """By every name that `open_app` knows it by. Exemptions and approvals must be exact."""
    wanted = fold(entry).removesuffix(".desktop")
    return _matches(app.aliases, [entry]) or any(
        phrase in app.aliases | app.other_names or app.has_words(phrase)
        for phrase in {wanted, last_part(wanted)} - {""}
    )


def _matches(aliases: frozenset[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(alias, _folded(pattern)) for pattern in patterns for alias in aliases)


def _folded(name: str) -> str:
    return name.strip().casefold().removesuffix(".desktop")
