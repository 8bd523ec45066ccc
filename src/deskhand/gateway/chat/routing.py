"""Who may join a turn, and whose tab a `screen` command reaches. It does no input or output.

1. `screen` is offered only in a turn that came from a connection which takes UI commands.
2. That connection is captured when the message is accepted, and stays with the turn.
3. A command goes to that one connection.
4. If it has closed, or there is none, the command fails. No other tab stands in.
5. Someone with the same scopes may steer and become a participant, with a target of their own.
   A participant steers from another tab only once their own has closed, and it becomes the target.
6. `user` names a participant, and is required once there are several.
7. If that person's access has changed since their message was accepted, the command fails.
8. Outside a turn, only the `ui.command` method has a target: the connection that calls it.
"""

from collections.abc import Callable

from deskhand.errors import Code, ToolError, Unavailable
from deskhand.gateway.auth.people import Person, Requester
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.protocol.shapes import Obstacle
from deskhand.text import brief, quote


class TurnParty:
    """The people in one turn."""

    def __init__(self, owner: Requester) -> None:
        self.owner = owner
        self._participants = {owner.id: owner}

    @property
    def is_offered_screen(self) -> bool:  # Rule 1
        return self.owner.target is not None

    @property
    def participants(self) -> list[Requester]:
        return list(self._participants.values())

    def obstacle(self, sender: Requester, is_open: Callable[[str], object]) -> Obstacle | None:
        """What keeps them from steering (rule 5)."""
        known = self._participants.get(sender.id, sender)
        if sender.scopes != self.owner.scopes:
            return "other-access"
        return "other-tab" if sender.target != known.target and is_open(known.connection) else None

    def join(self, sender: Requester) -> None:
        self._participants[sender.id] = sender

    def may_collect(self, sender: Requester) -> bool:  # Rule 5
        return sender == self.owner

    def target(
        self,
        user: str | None,
        needs: Scope,
        person_now: Callable[[str], Person | None],
        is_open: Callable[[str], bool],
    ) -> Requester:
        """Whose one connection to send to (rule 3). Raises ToolError."""
        asker = self._named(user)
        person = person_now(asker.id)
        if not person or person.access_version != asker.access_version:  # Rule 7
            raise ToolError(
                Code.DENIED,
                f"The access of {quote(asker.name)} has changed since they asked.",
                "Tell them to ask again.",
            )
        if needs not in asker.scopes:
            raise ToolError(
                Code.DENIED, f"{quote(asker.name)} lacks the {needs} scope, which that view needs."
            )
        if asker.target is None or not is_open(asker.target):  # Rule 4
            raise no_target()
        return asker

    def _named(self, user: str | None) -> Requester:  # Rule 6
        if not user and len(self._participants) == 1:
            return self._participants[self.owner.id]
        if user in self._participants:
            return self._participants[user]
        problem = (
            f"{brief(user)} is not in this turn" if user else "Several people are in this turn"
        )
        choices = ", ".join(f"{p.id} ({quote(p.name)})" for p in self._participants.values())
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"{problem}.",
            f"Set user to the requester_profile.id of whoever asked for this: {choices}. If that "
            "is not clear, ask them.",
        )


def no_target() -> ToolError:  # Rules 4 and 8
    return Unavailable(
        "This request did not come from a Control UI that is still open, so no view was changed.",
        "Ask again from an open Control UI.",
    )
