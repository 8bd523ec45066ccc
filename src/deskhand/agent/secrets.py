"""What a model is told of the person's secrets: their names, and where each may go."""

from deskhand.config.secrets import list_secrets, reference
from deskhand.errors import ToolError
from deskhand.ipc.secrets import WhoseSecrets

FOR_TASK = (
    "To enter a stored password, fill the password field with just its name as written here. Each "
    "works only on its own site or app:"
)
FOR_CHAT = (
    "Tasks can sign in with these stored passwords, whose values nobody sees. Put the name in the "
    "goal, and do not ask for the password:"
)


def secrets_note(how: str, whose: WhoseSecrets) -> str:
    """A last line for the instructions, or nothing."""
    try:
        own = list_secrets(whose())
    except ToolError:
        return ""  # Using one would say why.
    names = ", ".join(f"{reference(name)} for {place}" for name, place in own.items())
    return names and f"\n- {how} {names}."
