"""Each person's secrets by name, and the one site or app that each may go to."""

import ipaddress
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from deskhand.config.advice import is_for_control_ui
from deskhand.config.paths import desktops_folder
from deskhand.errors import Code, NotThere, ToolError, Unavailable
from deskhand.locks import exclusive
from deskhand.text import brief

FORMAT_VERSION = 1
OWNER = "owner"
"""The person whose secrets the command line, MCP and Python use."""

LONGEST_VALUE = 1000
REFERENCE = re.compile(r"\{\{secret:([A-Za-z0-9][A-Za-z0-9_.-]{0,63})\}\}")

_MOST = 200
_LOCK_SECONDS = 5
_APP = "app:"
_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:.]+")
_APP_ID = re.compile(r"(org|com|io|net)(\.[\w-]+){2,}")
_UNTYPABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

_Store = dict[str, dict[str, dict[str, str]]]
"""By person, then by name."""


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int | None
    """None for the scheme's own."""

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + (f":{self.port}" if self.port is not None else "")

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return self.host == "localhost"


def origin_of(address: str) -> Origin | None:
    """None unless it is a web address that every parser reads alike."""
    with suppress(ValueError):
        parts = urlsplit(address)
        host, port = parts.hostname or "", parts.port
        is_plain = _HOST.fullmatch(host) and not re.search(r"[\\\s]", parts.netloc)
        if parts.scheme in _PORTS and is_plain:
            return Origin(parts.scheme, host, None if port == _PORTS[parts.scheme] else port)
    return None


def reference(name: str) -> str:
    return f"{{{{secret:{name}}}}}"


def secrets_file() -> Path:
    """In one of Deskhand's own folders, which confinement hides."""
    return desktops_folder().with_name("secrets.json")


def list_secrets(person: str) -> dict[str, str]:
    """Each name, with its site or app."""
    return {name: each["for"] for name, each in sorted(_load().get(person, {}).items())}


def set_secret(person: str, name: str, site_or_app: str, value: str) -> None:
    place = check_secret(name, site_or_app)
    if not value.strip() or len(value) > LONGEST_VALUE or _UNTYPABLE.search(value):
        raise _invalid(f"A secret is one line of 1 to {LONGEST_VALUE} characters, with no tab.")
    with _changing() as store:
        own = store.setdefault(person, {})
        if name not in own and len(own) >= _MOST:
            raise _invalid(f"A person can have {_MOST} secrets.", "Remove one first.")
        own[name] = {"for": place, "value": value}


def remove_secret(person: str, name: str) -> None:
    with _changing() as store:
        if not store.get(person, {}).pop(name, None):
            raise _unknown(name, store.get(person, {}))


def remove_all_secrets(person: str) -> None:
    if person in _load():
        with _changing() as store:
            store.pop(person, None)


def check_secret(name: str, site_or_app: str) -> str:
    """The site or app as it is stored. Raises INVALID_ARGUMENT."""
    if not REFERENCE.fullmatch(reference(name)):
        raise _invalid(
            "A secret's name is a letter or digit, then up to 63 letters, digits, _, . or -."
        )
    given = site_or_app.strip().lower()
    is_site = re.search(r"[.:/]|^localhost$", given) and not _APP_ID.fullmatch(given)
    if given.startswith(_APP) or not is_site or given.endswith(".desktop"):
        app = given.removeprefix(_APP).removesuffix(".desktop").strip()
        if app and app.isprintable() and len(app) <= 200 and "*" not in app:
            return _APP + app
    elif "@" not in given and (site := origin_of(given if "://" in given else f"https://{given}")):
        return str(site)
    raise _invalid(
        "A secret is for one site or one app.",
        "Give it as example.org, http://host:8080 or app:NAME, with no wildcard or user name, and "
        "a host that is not ASCII in its xn-- form.",
    )


def secret_for(person: str, name: str, origin: str | None, apps: Collection[str]) -> str:
    """The value, for a field in a page of that origin, or else in an app with those names."""
    own = _load().get(person, {})
    if name not in own:
        raise _unknown(name, own)
    place = own[name]["for"]
    if _may_go_to(place, origin, apps):
        return own[name]["value"]
    if origin is None:
        where = f"the app {brief(next(iter(apps), ''))}"
    else:
        where = f"a page of {brief(origin, 200)}" if origin else "a page that has no web address"
    raise ToolError(
        Code.DENIED,
        f"The secret {name} is only for {place}, and this field is in {where}, so nothing was "
        "entered.",
        "Do not look for a way around. Stop, and report this to the person.",
    )


def _may_go_to(place: str, origin: str | None, apps: Collection[str]) -> bool:
    if origin is None:
        return place in (_APP + app.lower() for app in apps)
    if not (site := origin_of(place)):
        return False
    # Loopback traffic never leaves the machine, so it needs no TLS.
    return origin_of(origin) in (site, site._replace(scheme="http") if site.is_loopback else site)


def _unknown(name: str, own: Collection[str]) -> ToolError:
    or_else = "" if is_for_control_ui() else ", or with `deskhand secret set`"
    return NotThere(
        Code.INVALID_ARGUMENT,
        f"There is no secret {brief(name)}. There are: {', '.join(sorted(own)) or 'none'}.",
        f"The person can add one in Settings{or_else}.",
    )


def _invalid(cause: str, advice: str = "") -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, cause, advice)


def _load() -> _Store:
    path = secrets_file()
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != FORMAT_VERSION:
            raise Unavailable(f"{path} is from another version of Deskhand.", "Upgrade Deskhand.")
        return {
            person: {
                name: {"for": e["for"] + "", "value": e["value"] + ""} for name, e in own.items()
            }
            for person, own in stored["people"].items()
        }
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Unavailable(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable(f"{path} is damaged.", "Restore it, or delete it.") from None


@contextmanager
def _changing() -> Iterator[_Store]:
    from deskhand.config.whole_files import write_whole  # It is slow to import.

    path = secrets_file()
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with exclusive(path.with_suffix(".lock"), _LOCK_SECONDS):
            yield (store := _load())
            write_whole(path, json.dumps({"version": FORMAT_VERSION, "people": store}, indent=1))
    except OSError as error:
        raise Unavailable(f"{path} cannot be written: {error.strerror or error}.") from None
