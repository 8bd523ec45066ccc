"""The person's own desktop under Wayland: X11's routes for XWayland, and actions for the rest."""
