"""A private desktop's home and servers."""
