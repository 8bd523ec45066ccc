"""What a person may do."""

from collections.abc import Iterable
from enum import StrEnum

from deskhand.errors import Code, ToolError
from deskhand.text import brief


class Scope(StrEnum):
    READ = "operator.read"
    WRITE = "operator.write"
    APPROVALS = "operator.approvals"
    ADMIN = "operator.admin"


Scopes = frozenset[Scope]

_GRANTS: dict[str, Iterable[Scope]] = {
    Scope.READ: [Scope.READ],
    Scope.WRITE: [Scope.READ, Scope.WRITE],
    Scope.APPROVALS: [Scope.APPROVALS],
    Scope.ADMIN: Scope,
}


def granted_by(names: Iterable[str]) -> Scopes:
    """With all that they include. A name that is not ours grants nothing."""
    return frozenset(scope for name in names for scope in _GRANTS.get(name, ()))


def parse_scopes(names: Iterable[str]) -> list[Scope]:
    """As people type them: `admin` will do for `operator.admin`."""
    typed = [name.strip().lower().removeprefix("operator.") for name in names if name.strip()]
    unknown = [name for name in typed if f"operator.{name}" not in _GRANTS]
    if unknown or not typed:
        problem = f"There is no scope {brief(unknown[0])}" if unknown else "No scope was given"
        raise ToolError(Code.INVALID_ARGUMENT, f"{problem}.", f"The scopes are {', '.join(Scope)}.")
    return [scope for scope in Scope if scope.removeprefix("operator.") in typed]


def spelled_out(scopes: Scopes) -> list[Scope]:
    return [scope for scope in Scope if scope in scopes]
