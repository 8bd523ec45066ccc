"""How a network address is written: in `reach` and `proxy`, in a URL, and within a sentence."""

import re
from contextlib import suppress
from ipaddress import ip_network
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

MACHINE = "localhost"
"""With no port, it stands for every address of this machine."""

_PORTS = {"http": 80, "https": 443}
_NAME = r"(?:[\w-]{1,63}\.)*(?![\d.]+(?![\w.-]))[\w-]{1,63}\.?"
# A bare word is no address here: it may be a password, and would be sent to the name server.
_IN_TEXT = (
    r"\bhttps?://[^\s/?#<>\"'`]+"
    r"|(?<![\w.@/:-])(?:(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]+\])(?::\d+)?"
    r"|(?:[\w-]+\.)+[a-z][\w-]*:\d+)(?![\w@-]|\.\w)"
)
# Whoever made a link chose its path and its query, so an address there is not the person's word.
_BEFORE_THE_PATH = r'((?:[^\s/?#\\<>"]*https?://)?[^\s/?#\\<>"]*)[^\s<>"]*'


class Address(NamedTuple):
    host: str
    """A name, an IP address or a range."""

    port: int = 0
    """0 stands for all."""

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else self.host


def parse_address(text: str) -> Address:
    """HOST, HOST:PORT, RANGE or RANGE:PORT. Raises ValueError."""
    with suppress(ValueError):
        return Address(_range(text))
    if found := re.fullmatch(r"(?:\[(.+)\]|([^:]+))(?::([0-9]{1,5}))?", text):
        host, port = found[1] or found[2], int(found[3] or 0)
        if not found[3] or 0 < port < 2**16:
            is_name = found[2] and re.fullmatch(_NAME, host)
            return Address(host.lower() if is_name else _range(host), port)
    raise ValueError(text)


def _range(text: str) -> str:
    # Not `strict=False`: 192.168.1.5/24 may have been meant as one host.
    network = ip_network(text)
    if "%" in text:
        raise ValueError(text)
    return str(network if "/" in text else network.network_address)


def address_of(url: str) -> Address | None:
    """The one host and port of a web address."""
    with suppress(ValueError):
        parts = urlsplit(url.strip().replace("\\", "/"))  # As browsers read it.
        if parts.scheme in _PORTS and parts.hostname and parts.port != 0:
            return Address(parts.hostname, parts.port or _PORTS[parts.scheme])
    return None


def addresses_in(text: str) -> list[Address]:
    text = " ".join(re.findall(_BEFORE_THE_PATH, text, re.IGNORECASE))
    words = (each.rstrip(".,;:!)") for each in re.findall(_IN_TEXT, text, re.IGNORECASE))
    found = (address_of(each if "://" in each else f"http://{each}") for each in words)
    return list(dict.fromkeys(filter(None, found)))


def parse_proxy(url: str) -> tuple[Address, SplitResult]:
    """Raises ValueError, which must not be shown: it may repeat a credential."""
    if not (address := address_of(url)) or (parts := urlsplit(url)).path not in ("", "/"):
        raise ValueError
    return address, parts
