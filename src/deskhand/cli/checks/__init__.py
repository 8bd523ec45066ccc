"""What `deskhand doctor` tries on every platform."""
