"""Real keys and clicks: what all seats share, and the seat of a private desktop."""
