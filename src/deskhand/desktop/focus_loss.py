"""Telling each conversation, once, that the person has lost their keyboard focus to the agent."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from deskhand.desktop.context import Context
from deskhand.desktop.response import Part, Unfinished
from deskhand.errors import Code, ToolError

_CAUSE = (
    "A window that the agent brought up took the person's keyboard focus, so what they typed may "
    "have gone into it."
)
_ADVICE = "Save nothing. Stop, and ask the person to check that window."


def check(context: Context, outcome: str = "", parts: Sequence[Part] = ()) -> None:
    """Raises FOCUS_LOST, with what came of the call."""
    conversation, losses = context.conversation, context.apps.focus_losses()
    if losses != conversation.focus_losses_known:
        conversation.focus_losses_known = losses
        raise Unfinished(Code.FOCUS_LOST, f"{_CAUSE} {outcome}".strip(), _ADVICE, parts)


@contextmanager
def watched(context: Context) -> Iterator[None]:
    """Around a call. A loss outranks any other failure, which a model would try to get past."""
    check(context, "This call did not run.")
    try:
        yield
    except ToolError as error:
        parts = error.parts if isinstance(error, Unfinished) else ()
        check(context, f"The call failed too: {error.sentences}", parts)
        raise
    check(context, "The call ran.")
