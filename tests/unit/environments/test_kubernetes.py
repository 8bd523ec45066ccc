"""What can be told of pods without a cluster. scripts/test-kubernetes runs real ones."""

import asyncio
import json

import pytest

from deskhand.config.paths import database_file
from deskhand.config.settings import Settings
from deskhand.environments.kubernetes import causes, manifests
from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.profiles import profile_named
from deskhand.errors import ToolError
from deskhand.ipc import tcp_auth

OURS, THEIRS = Identity(b"ours"), Identity(b"theirs")


def profile(**table):
    table = {"provider": "kubernetes", "image": "deskhand", **table}
    return profile_named("pods", Settings(profiles={"pods": table}))


def test_a_pod_is_unprivileged_limited_and_holds_no_credential():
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
    credential = OURS.credential(pod["metadata"]["annotations"][manifests.NONCE])
    assert credential.hex() not in json.dumps(pod)
    assert tcp_auth.digest_of(credential) in container["command"]
    assert tcp_auth.digest_of(credential) not in json.dumps(again)
    assert pod["metadata"]["name"].startswith("deskhand-my-desk--")
    assert len({OURS.pod_name("a"), OURS.pod_name("A"), THEIRS.pod_name("a")}) == 3
    assert OURS.label != THEIRS.label


def test_only_the_pods_own_credential_is_served():
    credential = OURS.credential("nonce")
    digest = tcp_auth.digest_of(credential)

    async def greet(_, writer):
        writer.write(b"hello")

    async def answer_to(offered):
        async with await asyncio.start_server(tcp_auth.guarded(greet, digest), "127.0.0.1") as door:
            reader, writer = await asyncio.open_connection(*door.sockets[0].getsockname())
            writer.write(offered)
            writer.write_eof()
            answer = await reader.read()
            writer.close()
            return answer

    assert asyncio.run(answer_to(credential)) == b"hello"
    for wrong in (b"", credential[:-1], bytes.fromhex(digest), OURS.credential("another")):
        assert asyncio.run(answer_to(wrong)) == b""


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
