"""Starting, finding and ending processes."""
