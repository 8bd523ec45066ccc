"""Windows, input and pixels."""
