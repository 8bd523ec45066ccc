"""The task agent and the chat agent."""
