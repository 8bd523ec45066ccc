"""The chat agent, which talks with people and hands work to tools."""
