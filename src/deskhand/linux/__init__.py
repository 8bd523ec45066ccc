"""The backend for Linux: X11, AT-SPI, desktop entries and the private session."""
