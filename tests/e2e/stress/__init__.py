"""What scripts/stress runs. The default tests collect none of it."""
