"""What `deskhand doctor` checks and advises on Linux."""
