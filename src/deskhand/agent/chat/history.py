"""What the chat model is sent: the latest part of the chat that fits its context.

Old parts go many at a time, so that most requests start as the last did, for a provider's cache.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic_ai.messages import (
    CachePoint,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from deskhand.agent.chat.events import CutOff, Happening, Heard, Said, Used
from deskhand.agent.model.turn import BUDGET, IMAGE_CHARACTERS, Turn, as_content

_OLD_REPLY_CHARACTERS = 2000
_LEAST_RECALLED, _MOST_RECALLED = BUDGET // 3, BUDGET * 7 // 8
_PICTURE_DROPPED = "\n(The picture was dropped to save room.)"
_DROPPED = "<notice>Older parts of this chat were dropped. Ask again for what you need.</notice>"


@dataclass(frozen=True, eq=False)
class _Piece:
    """Kept or dropped whole."""

    messages: list[ModelMessage]
    size: int
    is_pinned: bool = False
    turn: Turn | None = None


class ChatHistory:
    def __init__(
        self, instructions: str, earlier: Iterable[tuple[int, Happening]], marks_cache: bool = False
    ) -> None:
        """`earlier` has positions in the chat, newest first, and is read only as far as it fits."""
        self._instructions = instructions
        self._budget = BUDGET
        self._pieces, self._has_dropped = _recall(earlier)
        if marks_cache:
            self._mark_cache()

    def _mark_cache(self) -> None:
        """The next turn is sent this one in other words, so only what is before it can serve."""
        for piece in reversed(self._pieces):
            if isinstance(part := piece.messages[0].parts[0], UserPromptPart):
                part.content = [str(part.content), CachePoint()]
                return

    def brief(self, briefing: str) -> None:
        """Before this turn's messages, so that all which is older is sent as it was before."""
        self._pieces.append(_Piece([_told(briefing)], len(briefing), is_pinned=True))

    def hear(self, message: Heard, pictures: Sequence[bytes] = ()) -> None:
        """This turn's own messages are never dropped, though their pictures may be."""
        self._pieces.append(replace(_recalled(message), is_pinned=True))
        if pictures:
            shown = UserPromptPart([*map(as_content, pictures)])
            self._pieces.append(_Piece([ModelRequest([shown])], len(pictures) * IMAGE_CHARACTERS))

    def add(self, turn: Turn) -> None:
        self._pieces.append(_whole(turn))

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
        """Once the budget is passed, goes down to about half of it. Old pictures go first."""
        if (size := sum(piece.size for piece in self._pieces)) <= self._budget:
            return False
        *older, last = self._pieces
        older = [_without_pictures(piece) for piece in older]
        left = sum(piece.size for piece in (*older, last))
        for piece in [each for each in older if not each.is_pinned]:
            if left <= self._budget and left - piece.size < self._budget // 2:
                break
            older.remove(piece)
            left -= piece.size
            self._has_dropped = True
        self._pieces = [*older, last]
        if left == size:
            return False
        for index, piece in enumerate(self._pieces):
            if piece.turn:
                piece.turn.forget_bound_thinking()
                self._pieces[index] = _whole(piece.turn)
        return True


def _recall(earlier: Iterable[tuple[int, Happening]]) -> tuple[list[_Piece], bool]:
    """Oldest first, and whether older ones were left out."""
    pieces: list[_Piece] = []
    starts: list[tuple[int, int]] = []
    size = 0
    for position, happening in earlier:
        piece = _recalled(happening)
        if (size := size + piece.size) > _MOST_RECALLED:
            # The roundest position, in binary, stays the choice for many turns with nothing stored.
            _, count = max(starts, default=(0, len(pieces)))
            return pieces[:count][::-1], True
        pieces.append(piece)
        if size >= _LEAST_RECALLED:
            starts.append((position & -position, len(pieces)))
    return pieces[::-1], False


def _whole(turn: Turn) -> _Piece:
    results = [ModelRequest([each.part() for each in turn.results])] if turn.results else []
    return _Piece([turn.response, *results], turn.size, turn=turn)


def _without_pictures(piece: _Piece) -> _Piece:
    if not piece.turn:
        return piece
    results = [
        replace(each, text=each.text + _PICTURE_DROPPED, image=None) if each.image else each
        for each in piece.turn.results
    ]
    return _whole(replace(piece.turn, results=results))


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
