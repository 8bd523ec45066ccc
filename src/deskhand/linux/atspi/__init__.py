"""The accessibility tree, over D-Bus."""
