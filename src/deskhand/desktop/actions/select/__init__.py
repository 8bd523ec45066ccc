"""The select action."""
