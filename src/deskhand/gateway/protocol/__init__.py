"""The WebSocket protocol: its frames, its handshake and its connections."""
