"""The person's settings, and where Deskhand's files live."""
