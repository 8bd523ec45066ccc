"""Replays a routine on the fake desktop."""

from deskhand.agent.approvals import ApprovalPolicy
from deskhand.agent.context import RunContext, Watcher
from deskhand.agent.routines import Replay
from deskhand.config.settings import Settings


def play(desktop, routine, **values):
    context = RunContext(desktop.client, Settings(), ApprovalPolicy(trusts_caller=True), Watcher())
    return desktop.wait_for(Replay(routine, context).run(values, None))
