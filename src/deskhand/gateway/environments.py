"""The environments that sessions can be attached to."""

from deskhand.environments.client import DesktopClient
from deskhand.errors import Code, ToolError
from deskhand.tree.text import brief


class Environments:
    def __init__(self, default_id: str) -> None:
        self.default_id = default_id

    def client(self, environment_id: str, conversation: str) -> DesktopClient:
        if environment_id != self.default_id:
            raise ToolError(
                Code.UNAVAILABLE,
                f"There is no environment {brief(environment_id)}. This Gateway has "
                f"{self.default_id}. Attach that one, or start a new chat.",
            )
        return DesktopClient(environment_id, conversation)
