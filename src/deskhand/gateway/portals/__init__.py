"""Web servers inside environments, each shown at an origin of its own."""
