"""The files that a conversation's steps save, export or download."""
