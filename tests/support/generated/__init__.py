"""Pages made from a seed, and the check of the tools against what their DOM holds."""
