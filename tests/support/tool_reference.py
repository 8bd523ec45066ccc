"""The text of docs/tool-reference.md."""

import json

from deskhand.agent.toolset import offered_tools
from deskhand.config.settings import Settings

_HEAD = """# Tool reference

What a model is told of each tool. `scripts/tool-reference` writes this from their declarations.
[Tools](tools.md) says how they behave.
"""
_FACTS = ("default", "minimum", "maximum", "maxItems")


def tool_reference():
    return "\n".join((_HEAD, *map(_section, offered_tools(Settings(model="any")))))


def _section(tool):
    required = tool.schema.get("required", ())
    rows = [
        _row(name, field, name in required) for name, field in tool.schema["properties"].items()
    ]
    table = ["| Argument | Takes | |", "|---|---|---|", *rows, ""] if rows else []
    return "\n".join((f"## `{tool.name}`\n", f"```text\n{tool.description}\n```\n", *table))


def _row(name, field, is_required):
    kind = ", ".join(f"`{each}`" for each in field.get("enum", ())) or field["type"]
    facts = [f"{fact} {json.dumps(field[fact])}" for fact in _FACTS if fact in field]
    takes = "; ".join((kind, *(["required"] if is_required else []), *facts))
    return f"| `{name}` | {takes} | {field.get('description', '')} |"


if __name__ == "__main__":
    print(tool_reference(), end="")
