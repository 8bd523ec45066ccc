"""What the machine must have, for scripts/setup and for the advice in our messages."""
