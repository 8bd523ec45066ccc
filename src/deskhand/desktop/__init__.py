"""What the tools do on any platform, above the backend interface."""
