"""Deskhand beside cua-driver, on one desktop. See docs/performance.md."""
