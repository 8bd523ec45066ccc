"""The person's own desktop, worked entirely in the background."""
