"""What a pod's status means to the person who waits for it."""

from deskhand.environments.kubernetes.manifests import Json

DELETED = "Its pod was deleted."

_PULL_FAILURES = {"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"}
# A first failed pull is tried again.
_HOPELESS = (_PULL_FAILURES - {"ErrImagePull"}) | {"CreateContainerConfigError"}


def why_ended(pod: Json) -> str | None:
    """None while it runs, or may yet."""
    status = pod["status"]
    if status.get("reason") == "Evicted":
        return f"Its pod was evicted. {status.get('message', '')}".strip()
    if disruption := _condition(pod, "DisruptionTarget", "True"):
        return f"Its pod was evicted. {_said(disruption)}"
    if pod["metadata"].get("deletionTimestamp"):
        return DELETED
    if ended := _state(pod, "terminated"):
        return _why_terminated(ended)
    if status["phase"] in ("Failed", "Succeeded"):
        return f"Its pod ended. {_said(status)}".strip()
    waiting = _state(pod, "waiting")
    return _why_waiting(waiting) if waiting.get("reason") in _HOPELESS else None


def step(pod: Json) -> str | None:
    """How far its start has come. None where only its events can tell."""
    if refusal := _condition(pod, "PodScheduled", "False"):
        return f"Its pod cannot be scheduled yet. {_said(refusal)}"
    if not pod["spec"].get("nodeName"):
        return "Waiting for a node"
    if pod["status"]["phase"] == "Running":
        return "Starting the desktop, and connecting to its pod"
    waiting = _state(pod, "waiting")
    return _why_waiting(waiting) if waiting.get("message") else None


def _why_waiting(waiting: Json) -> str:
    is_pull = waiting.get("reason") in _PULL_FAILURES
    return f"Its {'image cannot be pulled' if is_pull else 'pod cannot start'}. {_said(waiting)}"


def _why_terminated(ended: Json) -> str:
    if ended.get("reason") == "OOMKilled":
        return "Its pod ran out of memory. Raise the profile's memory_limit."
    # The desktop's own words, or after a crash the end of its log.
    said: str = ended.get("message", "").strip().rpartition("\n")[2]
    if said and not ended["exitCode"]:
        return said
    return f"Its process ended with status {ended['exitCode']}. {said}".strip()


def _said(part: Json) -> str:
    return str(part.get("message") or part.get("reason", ""))


def _condition(pod: Json, kind: str, value: str) -> Json | None:
    conditions: list[Json] = pod["status"].get("conditions", [])
    return next((c for c in conditions if (c["type"], c["status"]) == (kind, value)), None)


def _state(pod: Json, state: str) -> Json:
    containers: list[Json] = pod["status"].get("containerStatuses", [])
    return next((c["state"].get(state, {}) for c in containers if c["name"] == "desktop"), {})
