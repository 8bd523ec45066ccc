"""Reading and working the accessibility tree, over D-Bus."""
