"""The processes of a desktop on Linux: its keeper, its sandbox, and the session that it serves."""
