"""The routes on the Gateway's port."""
