"""What a profile says of its pods."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Quantity = Annotated[str, Field(pattern=r"^[0-9]+(\.[0-9]+)?(m|k|Ki|[MGT]i?)?$")]


def _absolute(path: Path) -> Path:
    if not (path := path.expanduser()).is_absolute():
        raise ValueError("the path must start with / or ~")
    return path


class PodOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    image: str = Field(min_length=1)
    namespace: str = Field(default="deskhand-desktops", pattern=r"^[a-z0-9][a-z0-9-]{0,62}$")
    kubeconfig: Annotated[Path, AfterValidator(_absolute)] | None = None
    """Without one, the Gateway is in the cluster. Nobody's current context is used by accident."""

    cpu_request: Quantity = "100m"
    cpu_limit: Quantity = "2"
    memory_request: Quantity = "768Mi"
    memory_limit: Quantity = "2Gi"
    scratch_limit: Quantity = "4Gi"
    persistent_home: bool = True
    home_size: Quantity = "5Gi"
    storage_class: str | None = None
    node_selector: dict[str, str] = {}
    image_pull_secrets: list[str] = []
