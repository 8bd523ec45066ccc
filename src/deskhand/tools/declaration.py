"""How a tool is declared. MCP, the agent, the command line and the API all derive from this."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from deskhand.errors import Code, ToolError
from deskhand.validation import plainly

_ODD_NAMES = {"bundle_id": "bundleId", "within": "in"}
# What hosts add to a call for their own use. So is any name that starts with "_".
_BOOKKEEPING = (
    "wait_for_previous",  # Gemini CLI
    "random_string",  # Cursor
    "task_progress",  # Cline
    *("toolCallId", "sessionId", "chatInput"),  # n8n
)
_CHAT_TRIGGER = ("action", "sendMessage")  # n8n too, under a name that is also ours.
# Any other keyword is refused somewhere: `pattern` and `maxLength` by llama.cpp,
# `exclusiveMinimum` and `additionalProperties` by Gemini. `parse` still checks them all.
_PUBLISHED = (
    *("type", "description", "properties", "required", "items", "enum", "default"),
    *("minimum", "maximum", "minItems", "maxItems", "minLength"),
)


def _wire_name(field: str) -> str:
    return _ODD_NAMES.get(field) or to_camel(field).replace("Id", "ID")


class Arguments(BaseModel):
    """Fields are snake_case in Python, and `windowID` and the like on the wire."""

    model_config = ConfigDict(
        alias_generator=_wire_name,
        validate_by_name=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _without_filler(cls, given: object) -> object:
        """Many models fill in every argument, with an empty value for what they do not mean."""
        if not isinstance(given, Mapping):
            return given
        fields = cls.model_fields | {each.alias: each for each in cls.model_fields.values()}
        return {
            name: value
            for name, value in given.items()
            if not _is_filler(str(name), value, fields.get(name))
        }

    @property
    def job_title(self) -> str:
        """For a call that has steps of its own, what to show them under."""
        return ""

    def shown(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What a chat may keep of the arguments."""
        return dict(given)


def _is_filler(name: str, value: object, field: FieldInfo | None) -> bool:
    if (name, value) == _CHAT_TRIGGER:
        return True
    if not field:
        return not value or name in _BOOKKEEPING or name.startswith("_")
    if value in ("", [], {}):
        return not field.is_required() and name != "text"  # An empty text clears a field.
    is_positive = any(hasattr(e, "gt") or getattr(e, "ge", 0) > 0 for e in field.metadata)
    return value is None or (value == 0 and is_positive and not field.is_required())


A = TypeVar("A", bound=Arguments)
C = TypeVar("C")
R_co = TypeVar("R_co", covariant=True)


@dataclass(frozen=True)
class Tool(Generic[C, A, R_co]):
    """`run` takes what the tool works on (a Context, for most) and its arguments."""

    name: str
    description: str
    arguments: type[A]
    run: Callable[[C, A], Awaitable[R_co]]
    read_only: bool = False
    deadline_seconds: float = 30

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the arguments, as plain and short as every provider accepts."""
        schema = self.arguments.model_json_schema()
        plain: dict[str, Any] = _simplify(schema, schema.get("$defs", {}))
        return plain

    def parse(self, arguments: Mapping[str, object]) -> A:
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            raise self.invalid(error) from None

    def invalid(self, error: ValidationError) -> ToolError:
        problems = " ".join(map(_describe, error.errors()[:5]))
        takes = ", ".join(self.schema["properties"]) or "no arguments"
        return ToolError(Code.INVALID_ARGUMENT, problems, f"{self.name} takes {takes}.")


AnyTool = Tool[Any, Any, Any]


def _describe(problem: ErrorDetails) -> str:
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in problem["loc"])
    return f"{place}: {plainly(problem)}" if place else plainly(problem)


def _simplify(schema: dict[str, Any], definitions: dict[str, Any]) -> Any:
    """Inlines references, and keeps one branch of a union, which is never the null one."""
    schema = dict(schema)
    if reference := schema.pop("$ref", None):
        schema = definitions[reference.rpartition("/")[2]] | schema
    if branches := schema.pop("anyOf", None):
        schema = next(branch for branch in branches if branch.get("type") != "null") | schema
    if "items" in schema:
        schema["items"] = _simplify(schema["items"], definitions)
    if "properties" in schema:
        schema.pop("description", None)
        schema["properties"] = {
            name: _simplify(field, definitions) for name, field in schema["properties"].items()
        }
    return {key: value for key, value in schema.items() if key in _PUBLISHED and value is not None}
