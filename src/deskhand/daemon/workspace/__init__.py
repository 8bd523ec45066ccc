"""A desktop's workspace folder, and the commands and terminals that run in it."""
