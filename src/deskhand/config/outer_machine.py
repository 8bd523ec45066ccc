"""The person's machine, as seen from within the container that scripts/container starts."""

from pathlib import Path

from deskhand.config.paths import config_folder


def is_in_container() -> bool:
    return _addresses_file().exists()


def addresses() -> list[str]:
    """The container's own devices do not show them. None outside a container."""
    return _addresses_file().read_text().split() if is_in_container() else []


def _addresses_file() -> Path:
    """The script writes it before each command."""
    return config_folder() / "outer-addresses"
