"""What the model is sent: the goal, notes on the turns that were dropped, and the latest turns.

Turns are dropped many at a time and are never edited once sent. In between, each request only
adds to the one before, which is what providers' prompt caches need.
"""

from collections import deque

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    TextPart,
    UserPromptPart,
)

from deskhand.agent.model.turn import BUDGET, Turn
from deskhand.agent.task.prompt import NOTE
from deskhand.desktop.response import AppGuidance, Response, as_reply

_NOTE_CHARACTERS = 8_000
_STEPS_LISTED = 40
_DROPPED = (
    "Earlier replies were dropped to save room. The changes that actions report build on reads "
    "that you no longer have. So call read_screen_ax before you work in any window that has no "
    "whole read below."
)


class History:
    def __init__(self, instructions: str, goal: str) -> None:
        self.budget = BUDGET
        self.turns: list[Turn] = []
        self.answers: list[str] = []
        """What the person has said since the goal. It is never dropped."""

        self.briefing = ""
        """Where the task began. It is set before the first request."""

        self._instructions = instructions
        self._goal = goal
        self._steps: deque[str] = deque(maxlen=_STEPS_LISTED)
        self._notes = ""
        self._guidance: list[str] = []
        self._digest: list[ModelMessage] = []

    @property
    def size(self) -> int:
        return sum(turn.size for turn in self.turns)

    def messages(self) -> list[ModelMessage]:
        opening = UserPromptPart(f"{self.briefing}\n{self._goal}".lstrip())
        messages = [self._request([opening]), *self._digest]
        for turn in self.turns:
            parts: list[ModelRequestPart] = [result.part() for result in turn.results]
            parts += [UserPromptPart(turn.remark)] if turn.remark else []
            messages += [turn.response, self._request(parts)]
        return messages

    def steer(self, message: str) -> None:
        """Only before a request: what has been sent is never edited."""
        said = f"The person has just written this. It comes before the goal:\n{message}"
        if self.turns:
            self.turns[-1].remark = f"{self.turns[-1].remark}\n{said}".strip()
            self.answers.append(said)
        else:
            self._goal += f"\n{said}"

    def shrink(self) -> bool:
        """For a model whose context is smaller than the budget. False if nothing can go."""
        self.budget = self.size * 2 // 3
        return len(self.turns) > 1

    def drop_old_turns(self) -> bool:
        """Once the budget is passed, goes down to a third of it. The last turn always stays."""
        if self.size <= self.budget or len(self.turns) < 2:
            return False
        while self.size > self.budget // 3 and len(self.turns) > 1:
            self._take_notes(self.turns.pop(0))
        for turn in self.turns:
            turn.forget_bound_thinking()
        record = ["My notes so far:", self._notes or "(none)", "My steps before those below:"]
        guidance = (
            [as_reply(Response([AppGuidance(self._guidance)]), str).text] if self._guidance else []
        )
        notice = [*self.answers, *guidance, _DROPPED]
        self._digest = [
            # In the model's own role, since they hold names from the screen.
            ModelResponse([TextPart("\n".join((*record, *self._steps)))]),
            self._request([UserPromptPart("\n".join(notice))]),
        ]
        return True

    def _take_notes(self, turn: Turn) -> None:
        noted = (call.args_as_dict().get(NOTE) for call in turn.response.tool_calls)
        if note := "\n".join(map(str, filter(None, (turn.response.text, *noted)))).strip():
            notes = f"{self._notes}\n{note}".strip()
            if len(notes) > _NOTE_CHARACTERS:
                notes = f"(older notes were dropped) …{notes[-_NOTE_CHARACTERS:]}"
            self._notes = notes
        for result in turn.results:
            self._steps += [result.summary] if result.summary else []
            # The desktop gives an app's guidance only once.
            self._guidance += [each for each in result.guidance if each not in self._guidance]

    def _request(self, parts: list[ModelRequestPart]) -> ModelMessage:
        return ModelRequest(parts, instructions=self._instructions)
