"""Tasks that prove the tools and score models. Each subpackage is a set, and has `TASKS`."""
