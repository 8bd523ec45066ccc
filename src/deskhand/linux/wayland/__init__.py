"""The person's own desktop under Wayland, worked through the accessibility bus alone."""
