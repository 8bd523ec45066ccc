"""What `deskhand doctor` tries. A check returns what it saw, or raises Failure or Skip."""
