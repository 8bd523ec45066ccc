"""Pure data and functions: nodes, pruning, element IDs, rendering and diffs."""
