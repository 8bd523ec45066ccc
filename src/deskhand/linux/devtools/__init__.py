"""The agent's own Chromium, read and worked over its DevTools pipe."""
