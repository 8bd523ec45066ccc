"""From the calls of a conversation to a routine."""
