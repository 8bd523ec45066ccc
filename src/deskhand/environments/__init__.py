"""Start, find, reach and stop a desktop."""
