"""The pod and the volume claim of one environment."""

import json
import secrets
from typing import Any

from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.kubernetes.options import PodOptions
from deskhand.ipc import pod_link

Json = dict[str, Any]

GATEWAY_LABEL = "deskhand/gateway"
NONCE = "deskhand/link-1"
"""The annotation from which its keys derive. Its name holds the version of the link."""

_USER = 1000


def home_claim(name: str, identity: Identity, options: PodOptions) -> Json:
    return {
        "metadata": _metadata(name, identity),
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": options.storage_class,
            "resources": {"requests": {"storage": options.home_size}},
        },
    }


def pod(name: str, identity: Identity, options: PodOptions, idle_seconds: int) -> Json:
    nonce = secrets.token_hex(16)
    claim: Json = {"persistentVolumeClaim": {"claimName": identity.pod_name(name)}}
    return {
        "metadata": _metadata(name, identity) | {"annotations": {NONCE: nonce}},
        "spec": {
            "restartPolicy": "Never",  # An empty desktop must not pass for the one that ended.
            "terminationGracePeriodSeconds": 10,
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "nodeSelector": options.node_selector,
            "imagePullSecrets": [{"name": each} for each in options.image_pull_secrets],
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": _USER,
                "runAsGroup": _USER,
                "fsGroup": _USER,
                "fsGroupChangePolicy": "OnRootMismatch",
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "containers": [
                _container([name, str(idle_seconds)], identity.link(nonce).pod, options)
            ],
            "volumes": [
                {"name": "home", **(claim if options.persistent_home else {"emptyDir": {}})},
                {"name": "tmp", "emptyDir": {}},
                {"name": "shm", "emptyDir": {"medium": "Memory"}},
            ],
        },
    }


def _metadata(name: str, identity: Identity) -> Json:
    labels = {"app.kubernetes.io/name": "deskhand-desktop", GATEWAY_LABEL: identity.label}
    return {"name": identity.pod_name(name), "labels": labels}


def _container(arguments: list[str], keys: pod_link.LinkKeys, options: PodOptions) -> Json:
    return {
        "name": "desktop",
        "image": options.image,
        "command": ["python3", "-P", "-m", "deskhand.linux.daemon.pod", *arguments],
        "env": [
            {"name": "XDG_DATA_HOME", "value": "/data"},
            {"name": "XDG_STATE_HOME", "value": "/tmp"},
            {"name": "POD_IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}},
            {"name": pod_link.KEYS_VARIABLE, "value": json.dumps(keys)},
        ],
        "ports": [{"containerPort": pod_link.PORT}],
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "resources": {
            "requests": {
                "cpu": options.cpu_request,
                "memory": options.memory_request,
                # GKE's Autopilot lowers this limit to its request.
                "ephemeral-storage": options.scratch_limit,
            },
            "limits": {
                "cpu": options.cpu_limit,
                "memory": options.memory_limit,
                "ephemeral-storage": options.scratch_limit,
            },
        },
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        },
        "volumeMounts": [
            {"name": "home", "mountPath": "/data"},
            {"name": "tmp", "mountPath": "/tmp"},
            {"name": "shm", "mountPath": "/dev/shm"},
        ],
    }
