"""What a platform must provide. Nothing here is particular to one."""
