"""The deskhand command."""
