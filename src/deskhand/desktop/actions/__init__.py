"""Giving input to a window, and checking what came of it."""
