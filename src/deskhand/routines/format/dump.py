"""A routine as its file."""

import json
import re

from deskhand.routines.model import (
    CONTEXT_KEYS,
    FORMAT_VERSION,
    TIMEOUT_SECONDS,
    VERBS,
    Routine,
    RoutineStep,
)
from deskhand.tree.selectors import Description

_PLAIN = re.compile(r"(?![-?:,\[\]{}#&*!|>'\"%@` ])(?!.*(: | #)).+(?<![: ])")


def write(routine: Routine) -> str:
    lines = [f"version: {FORMAT_VERSION}"]
    if routine.about:
        lines.append(f"about: {_scalar(routine.about)}")
    if routine.parameters:
        lines.append("parameters:")
        for name, default in routine.parameters.items():
            lines.append(f"  {name}:" + ("" if default is None else f" {_scalar(default)}"))
    if routine.passwords:
        lines.append(f"passwords: [{', '.join(routine.passwords)}]")
    if routine.creates:
        lines += ["creates:", *(f"  - {_scalar(each)}" for each in routine.creates)]
    lines.append("steps:")
    return "\n".join((*lines, *map(write_step, routine.steps), ""))


def write_step(step: RoutineStep) -> str:
    verb = VERBS[step.verb]
    pairs = {step.verb: ""} | ({verb.text: step.text} if verb.text else {})
    pairs |= _element(verb.element, "", step.element) | _element("to", "to-", step.destination)
    options = {
        "window": step.window,
        "app": step.app,
        "around": step.around,
        **({"with": step.opener} if step.opener else {}),
        "modifiers": step.modifiers,
        "near": step.element.near if step.element else "",
        "optional": "true" if step.optional else "",
        "pages": f"{step.pages:g}" if step.pages != 1 else "",
        "timeout": f"{step.timeout:g}" if step.timeout != TIMEOUT_SECONDS else "",
        "expect": str(step.expect[0]) if len(step.expect) == 1 else "",
    }
    pairs |= {key: text for key, text in options.items() if text}
    lines = [f"{key}: {_scalar(text)}" for key, text in pairs.items()]
    if len(step.expect) > 1:
        lines += ["expect:", *(f"  - {_scalar(str(check))}" for check in step.expect)]
    return "  - " + "\n    ".join(lines)


def _element(key: str, prefix: str, element: Description | None) -> dict[str, str]:
    if not element:
        return {}
    context = {prefix + name: getattr(element, field) for name, field in CONTEXT_KEYS.items()}
    return {key: str(element) if element.role else _bare(element.name)} | {
        name: text for name, text in context.items() if text
    }


def _bare(name: str) -> str:
    """Only a text, which must not read as a role and a name."""
    return f'"{name}"' if name[:1].islower() or name.startswith('"') else name


def _scalar(text: str) -> str:
    """With as few quotes as will do. PyYAML would also quote 007 and yes, and fold long lines."""
    if text.isprintable():
        if _PLAIN.fullmatch(text):
            return text
        if '"' in text or "\\" in text:
            return "'" + text.replace("'", "''") + "'"
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)
