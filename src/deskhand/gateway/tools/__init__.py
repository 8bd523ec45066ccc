"""The chat agent's own tools. Each acts for a `Caller`."""
