"""The export action."""
