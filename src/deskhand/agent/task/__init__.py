"""The task agent, which pursues one goal on one desktop."""
