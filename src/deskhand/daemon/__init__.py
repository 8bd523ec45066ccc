"""The desktop process."""
