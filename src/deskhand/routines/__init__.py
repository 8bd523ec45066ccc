"""Routines: work that is recorded once, kept as a file, and replayed with no model."""
