"""The Gateway: people, chat turns and routing. It never speaks X11 or D-Bus."""
