"""Routines and messages that run at set times."""
