"""Installed apps, and starting them."""
