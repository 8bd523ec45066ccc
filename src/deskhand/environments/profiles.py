"""The kinds of environment that can be created: `local`, and those in the settings."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from deskhand.config.settings import Settings, config_file, folders
from deskhand.environments.kubernetes.options import PodOptions
from deskhand.environments.local_provider import LocalProvider
from deskhand.environments.provider import Provider
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.text import brief
from deskhand.validation import plainly

BUILT_IN = "local"

Folders = Annotated[tuple[str, ...], BeforeValidator(lambda v: folders(v, "A profile's share"))]


class LocalProfile(BaseModel):
    """It adds to the top-level settings."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    provider: Literal["local"] = "local"
    start_seconds: float = Field(default=60, gt=0)
    confine: bool | None = None
    share: Folders = ()
    share_read_only: Folders = ()

    def build(self, settings: Settings) -> Provider:
        return LocalProvider(
            replace(
                settings,
                confine=settings.confine if self.confine is None else self.confine,
                share=settings.share + self.share,
                share_read_only=settings.share_read_only + self.share_read_only,
            )
        )


class KubernetesProfile(PodOptions):
    provider: Literal["kubernetes"]
    start_seconds: float = Field(default=300, gt=0)

    def build(self, settings: Settings) -> Provider:
        try:
            from deskhand.environments.kubernetes.provider import KubernetesProvider
        except ModuleNotFoundError:
            raise Unavailable("Pods need Deskhand's extra: pip install '.[kubernetes]'.") from None
        return KubernetesProvider(self, settings.idle_seconds)


Profile = LocalProfile | KubernetesProfile
_KINDS: dict[str, type[Profile]] = {"local": LocalProfile, "kubernetes": KubernetesProfile}


def tables(settings: Settings) -> dict[str, Any]:
    return {BUILT_IN: {}, **settings.profiles}


def profile_named(name: str, settings: Settings) -> Profile:
    if name not in (known := tables(settings)):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no profile {brief(name)} in the settings. There are: {', '.join(known)}.",
        )
    if not (kind := _KINDS.get(str(known[name].get("provider", "local")))):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"profiles.{name}.provider in {config_file()} must be {' or '.join(_KINDS)}.",
        )
    try:
        return kind.model_validate(known[name])
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, ("profiles", name, *first["loc"])))
        raise ToolError(
            Code.INVALID_ARGUMENT, f"{place} in {config_file()}: {plainly(first)}"
        ) from None
