"""The text of web/src/gateway/protocol.ts."""

import json
from enum import EnumType
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.queue import QueueMode
from deskhand.gateway.http.handshake import ConnectParams, HelloOk
from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol.commands import Dock
from deskhand.gateway.protocol.events import EVENTS
from deskhand.gateway.protocol.frames import Params

_HEAD = (
    "// `scripts/protocol-types` writes this from the Gateway's methods and events. Do not edit it."
)
_SCALARS = {
    str: "string",
    bytes: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "unknown",
    object: "unknown",
}


def protocol_types():
    types = Declarations()
    methods = {name: (each.params, each.result) for name, each in METHODS.items()}
    calls = (
        f'"{name}": {{ params: {types.of(params)}; result: {types.of(result)} }}'
        for name, (params, result) in {"connect": (ConnectParams, HelloOk), **methods}.items()
    )
    events = (f'"{name}": {types.union(shapes)}' for name, shapes in EVENTS.items())
    declared = {
        "Methods": _object(calls),
        "Events": _object(events),
        "Scope": _choices(scope.removeprefix("operator.") for scope in Scope),
        "QueueMode": types.of(QueueMode),
        "Dock": types.of(Dock),
    }
    declared |= sorted(types.bodies.items())
    lines = (f"export type {name} = {body};" for name, body in declared.items())
    return "\n\n".join((_HEAD, *lines)) + "\n"


class Declarations:
    """Turns annotations into TypeScript, and collects the named types that they mention."""

    def __init__(self):
        self.bodies = {}
        self._classes = {}

    def of(self, annotation):
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return self.of(arguments[0])
        if origin is Literal:
            return _choices(arguments)
        if origin in (Union, UnionType):
            return self.union(arguments)
        if origin is list:
            item = self.of(arguments[0])
            return f"({item})[]" if "|" in item else f"{item}[]"
        if origin is dict:
            return f"Record<string, {self.of(arguments[1])}>"
        return _SCALARS.get(annotation) or self._named(annotation)

    def union(self, annotations):
        return " | ".join(map(self.of, annotations))

    def _named(self, kind):
        name = kind.__name__
        assert self._classes.setdefault(name, kind) is kind, f"Two classes are called {name}."
        if isinstance(kind, EnumType):
            self.bodies[name] = _choices(kind)
        else:
            assert issubclass(kind, BaseModel), f"{name} has no TypeScript type."
            fields = [self._field(kind, field) for field in kind.model_fields.values()]
            self.bodies[name] = _object(fields) if fields else "Record<string, never>"
        return name

    def _field(self, model, field):
        if field.exclude_if:
            present = (each for each in get_args(field.annotation) if each is not NoneType)
            return f"{field.alias}?: {self.union(present)}"
        is_optional = issubclass(model, Params) and not field.is_required()
        return f"{field.alias}{'?' * is_optional}: {self.of(field.annotation)}"


def _choices(values):
    return " | ".join(map(json.dumps, values))


def _object(members):
    return "{\n" + "".join(f"  {member};\n" for member in members) + "}"


if __name__ == "__main__":
    print(protocol_types(), end="")
