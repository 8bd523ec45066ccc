"""What the chat model is sent: the latest part of the chat that fits its context."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from deskhand.agent.chat.events import CutOff, Happening, Heard, Said, Used
from deskhand.agent.model.turn import BUDGET, Turn

_OLD_REPLY_CHARACTERS = 2000
_DROPPED = "<notice>Older parts of this chat were dropped. Ask again for what you need.</notice>"


@dataclass(frozen=True)
class _Piece:
    """Kept or dropped whole."""

    messages: list[ModelMessage]
    size: int
    is_pinned: bool = False


class ChatHistory:
    def __init__(self, instructions: str, earlier: Iterable[Happening]) -> None:
        """`earlier` is newest first, and is read only as far as it fits."""
        self._instructions = instructions
        self._budget = BUDGET
        self._pieces: list[_Piece] = []
        self._has_dropped = False
        size = 0
        for happening in earlier:
            self._pieces.append(_recalled(happening))
            if (size := size + self._pieces[-1].size) > self._budget:
                break
        self._pieces.reverse()

    def brief(self, briefing: str) -> None:
        """Before this turn's messages, so that all which is older is sent as it was before."""
        self._pieces.append(_Piece([_told(briefing)], len(briefing), is_pinned=True))

    def hear(self, message: Heard) -> None:
        """This turn's own messages are never dropped."""
        self._pieces.append(replace(_recalled(message), is_pinned=True))

    def add(self, turn: Turn) -> None:
        results = [ModelRequest([each.part() for each in turn.results])] if turn.results else []
        self._pieces.append(_Piece([turn.response, *results], turn.size))

    async def shrink(self) -> bool:
        """For a model whose context is smaller than the budget. False if nothing can go."""
        self._budget = sum(piece.size for piece in self._pieces) * 2 // 3
        return self._drop_oldest()

    async def messages(self) -> list[ModelMessage]:
        self._drop_oldest()
        merged: list[ModelMessage] = [_told(_DROPPED)] if self._has_dropped else []
        # Some servers insist that the two sides take turns.
        for message in (each for piece in self._pieces for each in piece.messages):
            match merged[-1:], message:
                case [ModelRequest() as last], ModelRequest():
                    merged[-1] = ModelRequest([*last.parts, *message.parts])
                case [ModelResponse() as last], ModelResponse():
                    merged[-1] = replace(message, parts=[*last.parts, *message.parts])
                case _:
                    merged.append(message)
        return [
            replace(each, instructions=self._instructions) if each.kind == "request" else each
            for each in merged
        ]

    def _drop_oldest(self) -> bool:
        excess = sum(piece.size for piece in self._pieces) - self._budget
        kept = []
        for piece in self._pieces:
            if excess <= 0 or piece.is_pinned or piece is self._pieces[-1]:
                kept.append(piece)
            else:
                excess -= piece.size
        has_dropped, self._pieces = len(kept) < len(self._pieces), kept
        self._has_dropped |= has_dropped
        return has_dropped


def _recalled(happening: Happening) -> _Piece:
    match happening:
        case Heard():
            return _Piece([_told(str(happening))], len(str(happening)))
        case Said(text):
            return _Piece([ModelResponse([TextPart(text)])], len(text))
        case CutOff(why):
            return _Piece([_told(f"<notice>That turn ended early: {why}</notice>")], len(why))
        case Used(call_id, tool, arguments, reply):
            if len(reply) > _OLD_REPLY_CHARACTERS:
                half = _OLD_REPLY_CHARACTERS // 2  # A task's files and windows come last.
                reply = f"{reply[:half]}\n(The middle of this reply was dropped.)\n{reply[-half:]}"
            call = ToolCallPart(tool, dict(arguments), call_id)
            messages: list[ModelMessage] = [
                ModelResponse([call]),
                ModelRequest([ToolReturnPart(tool, reply, call_id)]),
            ]
            return _Piece(messages, len(call.args_as_json_str()) + len(reply))


def _told(text: str) -> ModelRequest:
    return ModelRequest([UserPromptPart(text)])
