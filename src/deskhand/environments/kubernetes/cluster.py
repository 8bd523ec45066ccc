"""Every request that goes to the API server. The Role in deploy/kubernetes allows just these."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any

from aiohttp import ClientError
from kubernetes_asyncio import config
from kubernetes_asyncio.client.api.core_v1_api import CoreV1Api
from kubernetes_asyncio.client.api_client import ApiClient
from kubernetes_asyncio.client.configuration import Configuration

from deskhand.environments.kubernetes.manifests import GATEWAY_LABEL, Json
from deskhand.environments.kubernetes.options import PodOptions
from deskhand.errors import DesktopDown, Unavailable

_ANSWER_SECONDS = 15


class Cluster:
    def __init__(self, api: CoreV1Api, namespace: str, gateway_label: str) -> None:
        self._api = api
        self._namespace = namespace
        self._ours = f"{GATEWAY_LABEL}={gateway_label}"

    async def pods(self, **filters: Any) -> list[Json]:
        """Only this Gateway's."""
        found = await self._ask(self._api.list_namespaced_pod, label_selector=self._ours, **filters)
        return list(found["items"])

    async def pod(self, name: str) -> Json | None:
        return next(iter(await self.pods(field_selector=f"metadata.name={name}")), None)

    async def events(self, pod: Json) -> list[str]:
        about = f"involvedObject.uid={pod['metadata']['uid']}"
        found = await self._ask(self._api.list_namespaced_event, field_selector=about)
        return [event.get("message", "") for event in found["items"]]

    async def create_pod(self, pod: Json) -> None:
        await self._ask(self._api.create_namespaced_pod, body=pod)

    async def delete_pod(self, name: str) -> None:
        await self._ask(self._api.delete_namespaced_pod, HTTPStatus.NOT_FOUND, name=name)

    async def ensure_claim(self, claim: Json) -> None:
        create = self._api.create_namespaced_persistent_volume_claim
        await self._ask(create, HTTPStatus.CONFLICT, body=claim)

    async def delete_claim(self, name: str) -> None:
        delete = self._api.delete_namespaced_persistent_volume_claim
        await self._ask(delete, HTTPStatus.NOT_FOUND, name=name)

    async def _ask(
        self, request: Callable[..., Any], harmless: HTTPStatus | None = None, **arguments: object
    ) -> Json:
        try:
            response = await request(
                namespace=self._namespace,
                _preload_content=False,
                _request_timeout=_ANSWER_SECONDS,
                **arguments,
            )
            answer: Json = json.loads(await response.read())
        except (ClientError, OSError, ValueError) as error:
            why = str(error) or f"no answer in {_ANSWER_SECONDS} s"
            raise DesktopDown(f"The cluster cannot be reached: {why}.") from None
        if not response.ok and response.status != harmless:
            why = answer.get("message", response.reason)
            raise DesktopDown(f"The cluster refused: {why}.")
        return answer


@asynccontextmanager
async def opened(options: PodOptions, gateway_label: str) -> AsyncIterator[Cluster]:
    access = Configuration()
    try:
        if options.kubeconfig:
            await config.load_kube_config(str(options.kubeconfig), client_configuration=access)
        else:
            config.load_incluster_config(client_configuration=access)
        client = ApiClient(access)
    except Exception as error:
        # A parser's message would quote the file, with its tokens.
        why = error if isinstance(error, config.ConfigException | OSError) else type(error).__name__
        source = options.kubeconfig or "With no kubeconfig in the profile, the pod's own account"
        raise Unavailable(f"{source} cannot be used: {why}") from None
    async with client:
        yield Cluster(CoreV1Api(client), options.namespace, gateway_label)
