"""What a portal changes in a request and its answer, so that the app believes it is on localhost.

Browsers share cookies among the ports of one host. So on a port of its own, an app's cookies carry
the portal's ID in their names, and only those are passed to it.
"""

import re
from urllib.parse import urlsplit

from deskhand.gateway.portals.heads import RequestHead, ResponseHead
from deskhand.gateway.portals.portal import TOKEN_PARAMETER, Portal

_BLANKS = " \t"
"""Python's own white space has bytes that end a UTF-8 letter, such as à."""

_OURS = "deskhand_"
_FORWARDING = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto")


def cookies(request: RequestHead) -> list[str]:
    return [each.strip(_BLANKS) for line in request.all("cookie") for each in line.split(";")]


def pass_name(portal: Portal) -> str:
    return f"{_OURS}pass_{portal.id}"


def pass_cookie(portal: Portal, token: str) -> str:
    origin = urlsplit(portal.wildcard or "")
    # A frame from another site than the Control UI's gets no other kind of cookie.
    is_secure = origin.scheme == "https" or (origin.hostname or "").endswith(".localhost")
    site = "SameSite=None; Secure; Partitioned" if is_secure else "SameSite=Lax"
    return f"{pass_name(portal)}={token}; Path=/; HttpOnly; {site}"


def split_token(target: str) -> tuple[str, str | None]:
    """The target without its token, which never starts with two slashes, and the token."""
    path, _, query = target.partition("?")
    pairs = query.split("&")
    tokens = [pair for pair in pairs if pair.startswith(f"{TOKEN_PARAMETER}=")]
    if not tokens:
        return target, None
    rest = "&".join(pair for pair in pairs if pair not in tokens)
    return "/" + path.lstrip("/\\") + (rest and f"?{rest}"), tokens[0].partition("=")[2]


def for_app(request: RequestHead, portal: Portal, origin: str) -> None:
    local, prefix = f"localhost:{portal.port}", _prefix(portal)
    own = (each.removeprefix(prefix) for each in cookies(request) if each.startswith(prefix))
    request.put("Cookie", "; ".join(each for each in own if not each.startswith(_OURS)))
    request.put("Host", local)
    for name in ("Origin", "Referer"):
        value = request.get(name.lower())
        is_own = f"{value}/".startswith(f"{origin}/") and TOKEN_PARAMETER not in value
        request.put(name, value.replace(origin, f"http://{local}", 1) if is_own else "")
    for name in _FORWARDING:
        request.put(name)
    # One request to a connection, so that no other passes unchecked.
    request.put("Connection", "Upgrade" if request.get("upgrade") else "close")


def for_browser(response: ResponseHead, portal: Portal, origin: str) -> None:
    local = rf"^https?://(localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0):{portal.port}(?=[/?#]|$)"
    response.put("Location", re.sub(local, lambda _: origin, response.get("location")))
    response.put("Set-Cookie", *(_cookie(each, portal) for each in response.all("set-cookie")))
    # The panel is a frame. Clearing this host's cookies would sign out of every other portal.
    for name in ("X-Frame-Options", "Clear-Site-Data", "Keep-Alive"):
        response.put(name)
    if response.status >= 200:
        response.put("Connection", "close")


def _cookie(line: str, portal: Portal) -> str:
    return _prefix(portal) + re.sub(r"(?i);\s*domain\s*=[^;]*", "", line)


def _prefix(portal: Portal) -> str:
    return "" if portal.wildcard else f"{_OURS}{portal.id}_"
