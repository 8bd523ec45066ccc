"""Entering text where an office app's own model takes it."""
