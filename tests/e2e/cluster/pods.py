"""The test cluster, as its administrator sees it."""

import json
import subprocess
from pathlib import Path

import tomlkit
from support.chat_model import Turn

from deskhand.config.settings import config_file
from deskhand.environments.kubernetes.identity import Identity

FOLDER = Path("/run/cluster")


def kubectl(*arguments, **options):
    command = ["kubectl", "--kubeconfig", FOLDER / "admin.json", "-n", "deskhand-desktops"]
    return subprocess.check_output([*command, *arguments], text=True, **options)


def write_profiles(**profiles):
    """The Gateway acts as the service account of deploy/kubernetes."""
    common = {
        "provider": "kubernetes",
        "image": "localhost/deskhand:0.1.0",
        "kubeconfig": str(FOLDER / "gateway.json"),
    }
    tables = {name: common | table for name, table in {"local": {}, **profiles}.items()}
    config_file().write_text(tomlkit.dumps({"idle_seconds": 600, "profiles": tables}))


def pod_name(name):
    return Identity.load().pod_name(name)


def living(kind="pods"):
    items = json.loads(kubectl("get", kind, "--output=json"))["items"]
    return {each["metadata"]["name"]: each for each in items}


def create(client, profile):
    return client.call("environments.create", profileId=profile, idempotencyKey=profile)["id"]


def changed(client, name, matches):
    def is_it(event):
        return event["environmentId"] == name and matches(event["environment"])

    return client.event("environments.changed", is_it)["environment"]


def reaching(client, name, status):
    return changed(client, name, lambda environment: environment["status"] == status)


def invoke(client, name, /, **args):
    result = client.call("tools.invoke", name=name, args=args)
    assert result["ok"], result
    return result["output"]["content"][0]["text"]


def begin_turn(client, model):
    client.send("Work in the pod")
    return Turn(model)
