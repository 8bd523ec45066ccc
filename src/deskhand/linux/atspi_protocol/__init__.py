"""AT-SPI itself: its roles, states, calls and coordinates. Nothing here talks to an app."""
