"""Reading a window: its tree, its changes and its pixels."""
