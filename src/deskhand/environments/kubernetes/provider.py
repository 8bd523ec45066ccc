"""Starts, finds and stops pods."""

import asyncio
import math
from collections.abc import Collection
from contextlib import AbstractAsyncContextManager, ExitStack, suppress

from deskhand.config.paths import HOST
from deskhand.environments.kubernetes import causes, manifests
from deskhand.environments.kubernetes.cluster import Cluster, opened
from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.kubernetes.manifests import Json
from deskhand.environments.kubernetes.options import PodOptions
from deskhand.environments.provider import Report
from deskhand.errors import Code, DesktopDown, ToolError, Unavailable
from deskhand.ipc import protocol
from deskhand.ipc.client import Channel
from deskhand.ipc.pod_link import Dialler

_POLL_SECONDS = 0.5
_GREETING_SECONDS = 15
_STATUS_SECONDS = 20
_DELETE_SECONDS = 60


class KubernetesProvider:
    def __init__(self, options: PodOptions, idle_seconds: int) -> None:
        self._options = options
        self._idle_seconds = idle_seconds
        self._identity = Identity.load()
        # Each request of a portal is a connection, and must not also be one to the API server.
        self._diallers: dict[str, Dialler] = {}

    async def start(self, name: str, report: Report) -> None:
        if name == HOST:
            raise ToolError(Code.INVALID_ARGUMENT, "The person's own desktop cannot be a pod.")
        pod_name = self._identity.pod_name(name)
        async with self._cluster() as cluster:
            if not (pod := await cluster.pod(pod_name)) or causes.why_ended(pod):
                if pod:
                    report("Removing its last pod")
                    await _delete(cluster, pod_name)
                await self._create(cluster, name)
            elif dialler := self._dialler(name, pod):
                # Not waited for: a start that runs out of time deletes the pod, with its windows.
                if channel := await open_channel(name, dialler):
                    return channel.close()
                raise DesktopDown(
                    "Its pod runs, but does not answer.",
                    "Try again, or stop it in the Control UI, which loses its unsaved work.",
                )
            while pod := await cluster.pod(pod_name):
                if why := causes.why_ended(pod):
                    await cluster.delete_pod(pod_name)  # Or a late pull could still start it.
                    raise DesktopDown(why)
                report(causes.step(pod) or ["Has a node", *await cluster.events(pod)][-1])
                dialler = self._dialler(name, pod)
                if dialler and (channel := await open_channel(name, dialler)):
                    return channel.close()
                await asyncio.sleep(_POLL_SECONDS)
        raise DesktopDown(causes.DELETED)

    async def connect(self, name: str) -> Channel | None:
        if name not in self._diallers:
            async with self._cluster() as cluster:
                pod = await cluster.pod(self._identity.pod_name(name))
            if not (dialler := pod and self._dialler(name, pod)):
                return None
            self._diallers[name] = dialler
        if not (channel := await open_channel(name, self._diallers[name])):
            self._diallers.pop(name, None)
        return channel

    async def why_stopped(self, name: str) -> str:
        """The kubelet reports an end some time after the connection has closed."""
        async with self._cluster() as cluster:
            for _ in range(math.ceil(_STATUS_SECONDS / _POLL_SECONDS)):
                pod = await cluster.pod(self._identity.pod_name(name))
                if why := causes.why_ended(pod) if pod else causes.DELETED:
                    return why
                await asyncio.sleep(_POLL_SECONDS)
        return "Its pod no longer answers. Its node or the network may be down."

    async def stop(self, name: str) -> None:
        self._diallers.pop(name, None)
        async with self._cluster() as cluster:
            await _delete(cluster, self._identity.pod_name(name))

    async def remove(self, name: str) -> None:
        await self.stop(name)
        async with self._cluster() as cluster:
            await cluster.delete_claim(self._identity.pod_name(name))

    async def remove_orphans(self, known: Collection[str]) -> None:
        async with self._cluster() as cluster:
            found = {pod["metadata"]["name"] for pod in await cluster.pods()}
            for orphan in found - set(map(self._identity.pod_name, known)):
                await cluster.delete_pod(orphan)

    async def _create(self, cluster: Cluster, name: str) -> None:
        identity, options = self._identity, self._options
        if options.persistent_home:
            await cluster.ensure_claim(manifests.home_claim(name, identity, options))
        await cluster.create_pod(manifests.pod(name, identity, options, self._idle_seconds))

    def _cluster(self) -> AbstractAsyncContextManager[Cluster]:
        return opened(self._options, self._identity.label)

    def _dialler(self, name: str, pod: Json) -> Dialler | None:
        address = pod["status"].get("podIP")
        if not address or pod["status"]["phase"] != "Running" or causes.why_ended(pod):
            return None
        # Else it would pass for one that never got ready, and be deleted with its windows.
        if not (nonce := pod["metadata"].get("annotations", {}).get(manifests.NONCE)):
            raise DesktopDown(
                f"The pod of {name} runs another version of Deskhand.",
                "Stop it in the Control UI, which loses its unsaved work, then start it again.",
            )
        return Dialler(address, self._identity.link(nonce).gateway)


async def open_channel(name: str, dialler: Dialler) -> Channel | None:
    with suppress(OSError, EOFError), ExitStack() as on_failure:
        async with asyncio.timeout(_GREETING_SECONDS):
            reader, writer = await dialler.connect()
            on_failure.callback(writer.close)
            greeting = protocol.greeting_from(await reader.readuntil(), name)
        on_failure.pop_all()
        return Channel(reader, writer, greeting)
    return None


async def _delete(cluster: Cluster, pod_name: str) -> None:
    """Waits until it is gone, so that no two desktops ever share a home."""
    await cluster.delete_pod(pod_name)
    for _ in range(math.ceil(_DELETE_SECONDS / _POLL_SECONDS)):
        if not await cluster.pod(pod_name):
            return
        await asyncio.sleep(_POLL_SECONDS)
    raise Unavailable(f"Pod {pod_name} has not ended. Its node may be down.")
