"""What can be told of pods without a cluster. scripts/test-kubernetes runs real ones."""

import asyncio
import json
import socket
import ssl
from contextlib import closing, nullcontext, suppress
from unittest.mock import AsyncMock

import pytest

from deskhand.config.paths import database_file
from deskhand.config.settings import Settings
from deskhand.environments.kubernetes import causes, manifests, provider
from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.profiles import profile_named
from deskhand.errors import ToolError
from deskhand.ipc import pod_link

OURS, THEIRS = Identity(b"ours"), Identity(b"theirs")


def profile(**table):
    table = {"provider": "kubernetes", "image": "deskhand", **table}
    return profile_named("pods", Settings(profiles={"pods": table}))


def test_a_pod_is_unprivileged_limited_and_holds_only_its_own_key():
    pod, again = (manifests.pod("My_desk.", OURS, profile(cpu_limit=1.5), 60) for _ in range(2))
    spec, (container,) = pod["spec"], pod["spec"]["containers"]
    assert spec["automountServiceAccountToken"] is False
    assert spec["securityContext"]["runAsNonRoot"]
    assert container["securityContext"] == {
        "allowPrivilegeEscalation": False,
        "readOnlyRootFilesystem": True,
        "capabilities": {"drop": ["ALL"]},
    }
    limits = {"cpu": "1.5", "memory": "2Gi", "ephemeral-storage": "4Gi"}
    assert container["resources"]["limits"] == limits
    assert container["resources"]["requests"]["ephemeral-storage"] == "4Gi"
    link = OURS.link(pod["metadata"]["annotations"][manifests.NONCE])
    assert {"name": pod_link.KEYS_VARIABLE, "value": json.dumps(link.pod)} in container["env"]
    its_key, our_key = (end.own.splitlines()[1] for end in (link.pod, link.gateway))
    assert json.dumps(pod).count(its_key) == 1
    assert our_key not in json.dumps(pod)
    assert its_key not in json.dumps(again)
    assert pod["metadata"]["name"].startswith("deskhand-my-desk--")
    assert len({OURS.pod_name("a"), OURS.pod_name("A"), THEIRS.pod_name("a")}) == 3
    assert OURS.label != THEIRS.label


def test_each_end_of_a_link_takes_only_the_other(monkeypatch):
    async def greet(_, writer):
        writer.write(b"hello")
        writer.close()

    async def answer(listening, dialling):
        door = socket.create_server(("127.0.0.1", 0))
        monkeypatch.setattr(pod_link, "PORT", door.getsockname()[1])
        async with await pod_link.listen(greet, door, listening):
            reader, writer = await pod_link.Dialler("127.0.0.1", dialling).connect()
            with closing(writer), suppress(OSError):
                return await reader.read()
            return b""

    gateway, pod = OURS.link("nonce")
    assert asyncio.run(answer(pod, OURS.link("nonce").gateway)) == b"hello"
    others = (*OURS.link("another"), *THEIRS.link("nonce"))
    for wrong in (pod, *others):
        assert asyncio.run(answer(pod, gateway._replace(own=wrong.own))) == b""
    for wrong in (gateway, *others):
        with pytest.raises(ssl.SSLCertVerificationError):
            asyncio.run(answer(pod._replace(own=wrong.own), gateway))


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [("deskhand/nonce", "another version"), (manifests.NONCE, "not answer")],
)
def test_a_pod_of_the_first_release_or_a_silent_one_is_kept(annotation, cause, monkeypatch):
    key = database_file().with_name("pods.key")
    key.parent.mkdir()
    key.write_text(f"1 {'ab' * 32}\n")
    assert (Identity.load().label, Identity.load().pod_name("main")) == (
        "54f7840217808aee",
        "deskhand-main-315d548efe",
    )
    pod = pod_with({"phase": "Running", "podIP": "127.0.0.1"}, annotations={annotation: "n"})
    monkeypatch.setattr(provider, "open_channel", AsyncMock(return_value=None))
    cluster = AsyncMock(**{"pod.return_value": pod})
    monkeypatch.setattr(provider, "opened", lambda *_: nullcontext(cluster))

    with pytest.raises(ToolError, match=f"{cause}.*loses its unsaved work"):
        asyncio.run(provider.KubernetesProvider(profile(), 60).start("main", lambda _: None))
    cluster.delete_pod.assert_not_called()


def container(**state):
    return {"containerStatuses": [{"name": "desktop", "state": state}]}


def condition(kind, value, message):
    return {"conditions": [{"type": kind, "status": value, "message": message}]}


def pod_with(status, **metadata):
    return {
        "metadata": metadata,
        "spec": {"nodeName": "n"},
        "status": {"phase": "Pending"} | status,
    }


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        ({"reason": "Evicted", "message": "Low on memory."}, "was evicted. Low on memory."),
        (condition("DisruptionTarget", "True", "Preempted"), "was evicted. Preempted"),
        ({"phase": "Failed", "reason": "OutOfcpu"}, "ended. OutOfcpu"),
        (container(waiting={"reason": "ImagePullBackOff", "message": "No"}), "be pulled. No"),
        (container(terminated={"reason": "OOMKilled"}), "memory_limit."),
        (container(terminated={"exitCode": 0, "message": "Idle.   "}), "Idle."),
        (container(terminated={"exitCode": 1, "message": "a\nNo module"}), "status 1. No module"),
    ],
)
def test_an_end_has_its_cause(status, cause):
    assert causes.why_ended(pod_with(status)).endswith(cause)


def test_what_may_pass_is_progress_and_a_deletion_is_not():
    for status in (
        condition("PodScheduled", "False", "Not yet"),
        container(waiting={"reason": "ErrImagePull", "message": "Not yet"}),
    ):
        assert causes.why_ended(pod_with(status)) is None
        assert causes.step(pod_with(status)).endswith("Not yet")
        assert causes.why_ended(pod_with(status, deletionTimestamp="now")) == causes.DELETED


@pytest.mark.parametrize(
    "table", [{"provider": "k8s"}, {"memory_limit": "2 GB"}, {"kubeconfig": "here"}, {"share": []}]
)
def test_a_bad_profile_names_its_key(table):
    with pytest.raises(ToolError, match=f"profiles.pods.{next(iter(table))} in "):
        profile(**table)


def test_the_key_lasts_is_private_and_is_never_replaced():
    key = database_file().with_name("pods.key")
    key.parent.mkdir()
    assert Identity.load() == Identity.load()
    assert key.stat().st_mode & 0o777 == 0o600
    key.write_text("2 newer")
    with pytest.raises(ToolError, match="not a key of format 1"):
        Identity.load()
