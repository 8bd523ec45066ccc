"""Finds the session's compositor."""

from collections.abc import Mapping

from deskhand.linux.wayland.compositor.protocol import Compositor


async def find_compositor(environment: Mapping[str, str]) -> Compositor | None:
    """None where there is no link to it. That may change, and asking again is cheap."""
    return None
