"""Which files are written, and by which process."""
