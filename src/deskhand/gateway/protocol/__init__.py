"""What goes over the wire: frames, events, and the shapes that they share."""
