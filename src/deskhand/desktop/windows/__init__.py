"""Choosing, listing and opening windows."""
