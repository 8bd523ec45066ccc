"""Apps that no tool may open, read, capture or control, and those that need approval first."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from deskhand.backend.types import App, Window
from deskhand.config.settings import Settings
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.text import brief
from deskhand.tree.node import Node

BLOCKED_BY_DEFAULT = (
    # Password managers
    *(
        "*keepass*",
        "*bitwarden*",
        "*1password*",
        "*seahorse*",
        "*kwallet*",
        "org.gnome.world.secrets",
    ),
    *("secrets", "gnome-passwordsafe", "*enpass*", "*lastpass*", "*nordpass*", "*dashlane*"),
    *("proton-pass", "proton pass", "me.proton.pass", "qtpass", "pwsafe", "*buttercup*", "keeweb"),
    *("com.belmoussaoui.authenticator", "org.kde.keysmith", "otpclient"),
    # System password prompts
    *("*polkit*", "*policykit*", "pinentry*", "gcr-prompter*", "*askpass*", "kdesu", "gksu"),
)

CONTROL_UI_MARK = "Deskhand · Control"
"""In the title of every page of the Control UI, where an agent could approve its own requests."""

AGENTS_BROWSER = "agent-browser"
"""Approving it must not open the person's own profile of the same browser to the agent."""


def is_blocked(app: App, settings: Settings) -> bool:
    if _matches(app.aliases, settings.blocked_apps):
        return True
    return _matches(app.aliases, BLOCKED_BY_DEFAULT) and not _matches(
        app.aliases, settings.unblocked_apps
    )


def is_window_blocked(window: Window, settings: Settings) -> bool:
    return CONTROL_UI_MARK in window.title or is_blocked(window.app, settings)


def check_app(app: App, settings: Settings) -> None:
    if is_blocked(app, settings):
        raise _refusal(brief(app.name))


def check_window(window: Window, settings: Settings) -> None:
    check_app(window.app, settings)
    if CONTROL_UI_MARK in window.title:
        raise _control_ui_refusal(window)


def check_allowed(app: App, allowed: list[str] | None) -> None:
    app_id = AGENTS_BROWSER if app.is_agents_browser else app.bundle_id
    if allowed is not None and not _matches(app.aliases | {_folded(app_id)}, allowed):
        name = f"{app.name} (the agent's own profile)" if app.is_agents_browser else app.name
        raise AppNotAllowed(app_id, name)


def check_pages(window: Window, root: Node | None) -> None:
    """A browser's title follows its page late, and not at all for a frame."""
    if root and any(n.role == "document" and CONTROL_UI_MARK in n.name for n in root.walk()):
        raise _control_ui_refusal(window)


def _control_ui_refusal(window: Window) -> ToolError:
    return _refusal(f"Window {window.stable_id} shows Deskhand's own Control UI, which")


def _matches(aliases: frozenset[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(alias, _folded(pattern)) for pattern in patterns for alias in aliases)


def _folded(name: str) -> str:
    return name.strip().casefold().removesuffix(".desktop")


def _refusal(subject: str) -> ToolError:
    return ToolError(
        Code.BLOCKED_APP,
        f"{subject} is blocked: it cannot be opened, read or controlled. "
        "Do not look for a way around. Stop, and report this to the person.",
    )
