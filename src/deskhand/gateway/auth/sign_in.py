"""Who a credential belongs to, and how often an address may get one wrong."""

import time
from collections import Counter
from collections.abc import Callable
from typing import NoReturn

from deskhand import logs
from deskhand.config.secrets import OWNER
from deskhand.gateway.auth.links import SignInLinks
from deskhand.gateway.auth.people import People, Person
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.protocol.frames import Fault, RpcError

_MOST_FAILURES = 10
_WINDOW_SECONDS = 60


class SignIn:
    """A right credential always works: all on this machine share one address, so a lockout would
    let any local program shut everyone out, and guessing 256 bits is hopeless at any rate."""

    def __init__(self, people: People, links: SignInLinks) -> None:
        self._people = people
        self._links = links
        self._failures: Counter[str] = Counter()
        self._window_end = 0.0

    def owners_first_link(self, gateway_address: str) -> tuple[str, Callable[[], None]]:
        """And the write that makes it work."""
        owner = self._people.named(OWNER) or self._people.add(OWNER, [Scope.ADMIN])
        return self._links.first(owner, gateway_address)

    def with_token(self, token: str, address: str) -> Person:
        return self._people.with_token(token.strip()) or self._fail(
            address,
            "That token is wrong or was removed. Ask an admin for a new one.",
            "AUTH_TOKEN_MISMATCH" if token else "AUTH_TOKEN_MISSING",
        )

    def with_code(self, code: str, address: str) -> Person:
        return self._people.get(self._links.redeem(code) or "") or self._fail(
            address,
            "That sign-in link was used, or has expired.",
            "AUTH_BOOTSTRAP_TOKEN_INVALID",
        )

    def _fail(self, address: str, message: str, detail: str) -> NoReturn:
        now = time.monotonic()
        if now > self._window_end:
            self._failures.clear()
            self._window_end = now + _WINDOW_SECONDS
        self._failures[address] += 1
        if self._failures[address] <= _MOST_FAILURES:  # Or a flood would push all else out.
            logs.warn("sign_in.failed", address=address, cause=detail)
        if self._failures[address] > _MOST_FAILURES:
            raise RpcError(
                Fault.RATE_LIMITED,
                "Too many failed sign-ins from this address. Wait a minute.",
                details={"code": "AUTH_RATE_LIMITED"},
                retryable=True,
                retryAfterMs=round((self._window_end - now) * 1000),
            )
        raise RpcError(Fault.UNAUTHORIZED, message, details={"code": detail})
