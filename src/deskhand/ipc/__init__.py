"""The connection between a client and a desktop process."""
