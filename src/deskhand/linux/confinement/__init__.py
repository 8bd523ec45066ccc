"""Keeps a private desktop away from the person's files, processes and session."""
