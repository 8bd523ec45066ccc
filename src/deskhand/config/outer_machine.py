"""The person's machine, as seen from within the container that scripts/container starts."""

from pathlib import Path

from deskhand.config.paths import config_folder

_OWN_MOUNTS = set(map(Path, ("/", "/tmp", "/var/tmp", "/run")))


def is_in_container() -> bool:
    return _addresses_file().exists()


def addresses() -> list[str]:
    """The container's own devices do not show them. None outside a container."""
    return _addresses_file().read_text().split() if is_in_container() else []


def is_out_of_sight(folder: Path) -> bool:
    """Whether the person's folder of that path is in none of those that the container has."""
    above = {folder, *folder.parents} - _OWN_MOUNTS
    return is_in_container() and not any(each.is_mount() for each in above)


def how_to_add(packages: str, list_name: str) -> str:
    """Nothing can be installed in a container that runs."""
    return (
        f"Add {packages} to deploy/{list_name}, and run `deskhand --stop`. "
        "The next command builds the image again."
    )


def _addresses_file() -> Path:
    """The script writes it before each command."""
    return config_folder() / "outer-addresses"
