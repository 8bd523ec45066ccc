"""Only for scripts/test-kubernetes. pytest collects no `check_*.py` by itself."""

import json
import secrets

import pytest
from e2e.cluster.pods import FOLDER, kubectl, write_profiles
from e2e.ui.conftest import browser, open_tab  # noqa: F401

from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.kubernetes.manifests import GATEWAY_LABEL


@pytest.fixture
def gateway(model, serve):
    """Its own environment is a pod, as in deploy/kubernetes, and two volumes are free."""
    for _ in range(2):
        (folder := FOLDER / f"volume-{secrets.token_hex(4)}").mkdir()
        anywhere = {"matchExpressions": [{"key": "kubernetes.io/os", "operator": "Exists"}]}
        spec = {
            "capacity": {"storage": "5Gi"},
            "accessModes": ["ReadWriteOnce"],
            "local": {"path": str(folder)},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [anywhere]}},
        }
        volume = {"apiVersion": "v1", "kind": "PersistentVolume", "spec": spec}
        kubectl("create", "-f-", input=json.dumps(volume | {"metadata": {"name": folder.name}}))
    write_profiles()
    yield (gateway := serve(*model.flags))
    gateway.kill()
    ours = f"--selector={GATEWAY_LABEL}={Identity.load().label}"
    kubectl("delete", "pods,persistentvolumeclaims", ours, "--wait=false")
