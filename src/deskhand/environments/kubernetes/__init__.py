"""Environments that are pods. Only `cluster` needs the `kubernetes` extra."""
