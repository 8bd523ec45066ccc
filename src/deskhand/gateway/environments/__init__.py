"""The desktops that chats are attached to."""
