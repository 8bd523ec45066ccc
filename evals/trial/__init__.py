"""Trials, in which a model that drives a shell does a task with the tools or with pixels."""
