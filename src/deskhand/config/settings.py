"""Settings: flags, then DESKHAND_* variables, then config.toml."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from deskhand.config.paths import config_folder
from deskhand.errors import Code, ToolError

FORMAT_VERSION = 1

# Whoever can only set a variable for one command must not be able to lift a block.
_FILE_ONLY = {"unblocked_apps", "allowed_apps", "profiles", "model_key_for"}
# An approval that lasts belongs in `allowed_apps`, where it can be seen and revoked.
_NOT_IN_FILE = {"allow"}

_FOLDERS = {"share", "share_read_only"}


@dataclass(frozen=True)
class Settings:
    desktop: str = "main"
    model: str = ""
    model_url: str = ""
    model_key: str = field(default="", repr=False)
    model_key_for: str = ""
    text_only: bool = False
    max_steps: int = 60
    max_seconds: int = 900
    max_cost: float = 0.0
    browser: str = ""
    blocked_apps: tuple[str, ...] = ()
    unblocked_apps: tuple[str, ...] = ()
    allowed_apps: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    idle_seconds: int = 60
    confine: bool = True
    share: tuple[str, ...] = ()
    share_read_only: tuple[str, ...] = ()
    reach: tuple[str, ...] = ()
    proxy: str = field(default="", repr=False)
    max_environments: int = 8
    profiles: Mapping[str, Any] = field(default_factory=dict)
    host: str = "127.0.0.1"
    port: int = 7878
    public_url: str = ""
    portal_url: str = ""
    portal_port: int = 7879


def config_file() -> Path:
    return config_folder() / "config.toml"


def load_settings(environ: Mapping[str, str] = os.environ, **flags: object) -> Settings:
    """A flag that is None was not given."""
    values = _read_file(config_file())
    stored_key = values.pop("model_key", "")
    in_file = Settings(**values)
    for name in _DEFAULTS:
        if (variable := VARIABLES.get(name)) and (text := environ.get(variable, "").strip()):
            _put(values, name, _convert(name, text, variable))
        if (flag := flags.get(name)) is not None:
            _put(values, name, _convert(name, flag, f"--{name.replace('_', '-')}"))
    if _may_use_key(Settings(**values), in_file):
        values.setdefault("model_key", stored_key)
    return Settings(**values)


def _may_use_key(settings: Settings, in_file: Settings) -> bool:
    """One provider's key must never go to another, which a flag or a variable may have named."""
    if holder := in_file.model_key_for or in_file.model_url.rstrip("/"):
        return holder == key_holder(settings)
    if settings.model_url:
        # The file may leave its server to a flag, and may name a model such as qwen3:8b.
        return settings.model == in_file.model or not key_holder(in_file)
    # A key with no label may be a server's, left behind when `model` was changed.
    return not key_holder(settings)


def key_holder(settings: Settings) -> str:
    """The server's address or the provider's name, or nothing if neither is named."""
    provider, colon, _ = settings.model.partition(":")
    return settings.model_url.rstrip("/") or (provider if colon else "")


class Rules(NamedTuple):
    """The settings that a desktop applies. A confined one cannot read them, so calls carry them."""

    blocked_apps: Sequence[str] = ()
    unblocked_apps: Sequence[str] = ()
    browser: str = ""
    approved_apps: Sequence[str] | None = None
    """None if the caller needs no approval."""


def desktop_rules(approved_apps: Sequence[str] | None = None) -> Rules:
    settings = load_settings()
    return Rules(settings.blocked_apps, settings.unblocked_apps, settings.browser, approved_apps)


def folders(value: object, source: str) -> tuple[str, ...]:
    """Absolute. In a file they must be given so, since each command runs in another folder."""
    items = value.split(os.pathsep) if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise _invalid(source, "must be a list of folders")
    paths = [os.path.expanduser(item) for item in items if item.strip()]  # noqa: PTH111
    if not source.startswith(("--", "DESKHAND_")) and not all(map(os.path.isabs, paths)):
        raise _invalid(source, "must hold paths that start with / or ~")
    return tuple(map(os.path.abspath, paths))


def check_desktop_name(name: str, source: str = "") -> None:
    """The name becomes a folder's."""
    if not re.fullmatch(r"\w[\w.-]{0,39}", name, re.ASCII):
        raise _invalid(
            f"The desktop name {name!r}" + (source and f" ({source})"),
            "must be 1 to 40 letters, digits, '_', '.' or '-', and not start with '.' or '-'",
        )


_DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Settings)}
VARIABLES = {name: f"DESKHAND_{name.upper()}" for name in _DEFAULTS if name not in _FILE_ONLY}
PASSWORD_PREFIX = "DESKHAND_PASSWORD_"
"""Of the variables that give `deskhand routine run` its passwords."""

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _put(values: dict[str, Any], name: str, value: object) -> None:
    # Lists add up, for the same reason that some settings are file-only.
    values[name] = values.get(name, ()) + value if isinstance(value, tuple) else value


def _read_file(path: Path) -> dict[str, Any]:
    """Read each time, since a file's date and size can miss a change."""
    try:
        return dict(_parse(path.read_text(encoding="utf-8-sig"), path, os.environ.get("HOME")))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise _invalid(str(path), f"cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise _invalid(str(path), f"cannot be read as UTF-8 TOML: {error}") from None


@lru_cache(maxsize=1)
def _parse(text: str, path: Path, _home: str | None) -> Mapping[str, Any]:
    """The home folder is part of the cache's key, because `~` stands for it."""
    table = tomllib.loads(text)
    if str(version := table.pop("version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise _invalid(str(path), f"has version {version!r}; this Deskhand reads {FORMAT_VERSION}")
    known = [name for name in _DEFAULTS if name not in _NOT_IN_FILE]
    if unknown := sorted(table.keys() - known):
        raise _invalid(
            str(path), f"has no setting {unknown[0]!r}. The settings are {', '.join(known)}"
        )
    return {key: _convert(key, table[key], f"{key} in {path}") for key in table}


def _convert(name: str, value: object, source: str) -> Any:
    default = _DEFAULTS[name]
    text = str(value).strip()
    if name in _FOLDERS:
        return folders(value, source)
    if name == "reach":
        return _addresses(value, source)
    if name == "proxy" and text:
        _check_proxy(text, source)
    if name == "profiles":
        if not isinstance(value, dict) or not all(isinstance(v, dict) for v in value.values()):
            raise _invalid(source, "must be tables, such as [profiles.NAME]")
        return value
    if isinstance(default, bool):
        if text.lower() not in _BOOLEANS:
            raise _invalid(source, "must be true or false")
        return _BOOLEANS[text.lower()]
    if name in ("port", "portal_port"):
        if not (re.fullmatch(r"[0-9]{1,5}", text) and int(text) < 2**16):
            raise _invalid(source, "must be a port from 1 to 65535, or 0 for any free one")
        return int(text)
    if isinstance(default, float):
        # Not "1,000", which is one dollar in some places and a thousand in others.
        if not (amount := re.fullmatch(r"\$?([0-9]{1,9}([.][0-9]*|,[0-9]{1,2})?|[.][0-9]+)", text)):
            raise _invalid(source, "must be an amount in US dollars, such as 0.50, or 0 for no cap")
        return float(amount[1].replace(",", "."))
    if isinstance(default, int):
        if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
            raise _invalid(source, "must be a whole number from 1 to 999999999")
        return int(text)
    if isinstance(default, tuple):
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise _invalid(source, "must be a list of app names")
        parts = (part.strip() for item in items for part in re.split(r"[,;\n]", item))
        return tuple(filter(None, parts))
    if not isinstance(value, str):
        raise _invalid(source, "must be text in quotes")
    if name == "desktop":
        check_desktop_name(text, source)
    return text


def _addresses(value: object, source: str) -> tuple[str, ...]:
    from deskhand.config.addresses import parse_address  # Few commands need it.

    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise _invalid(source, "must be a list of addresses")
    entries = tuple(filter(None, map(str.strip, ",".join(items).split(","))))
    for entry in entries:
        try:
            parse_address(entry)
        except ValueError:
            raise _invalid(
                source, f"has {entry!r}, which is no HOST, HOST:PORT or range such as 10.1.0.0/16"
            ) from None
    return entries


def _check_proxy(url: str, source: str) -> None:
    from deskhand.config.addresses import parse_proxy

    try:
        parse_proxy(url)
    except ValueError:
        raise _invalid(
            source, "must be like http://HOST:PORT, or http://USER:PASSWORD@HOST:PORT"
        ) from None


def _invalid(source: str, problem: str) -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, f"{source} {problem}.")
