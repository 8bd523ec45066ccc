"""A routine's YAML file."""
