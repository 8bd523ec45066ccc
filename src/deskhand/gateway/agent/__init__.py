"""The chat agent at work in a turn."""
