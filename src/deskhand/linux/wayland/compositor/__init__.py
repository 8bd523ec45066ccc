"""What only the compositor can do: keep the focus, and list and capture native windows."""
