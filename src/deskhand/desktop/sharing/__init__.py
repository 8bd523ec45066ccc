"""Several conversations on one desktop: whose a window is, and whose turn it is."""
