"""What was acknowledged is there after a SIGKILL, exactly once."""

import itertools
import os
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support.gateway import Refused
from support.waiting import eventually
from websockets.exceptions import ConnectionClosed

KILLS = int(os.environ.get("GATEWAY_KILLS", "5"))
SESSIONS = ("a", "b", "c")
MODES = ("steer", "followup", "collect", "interrupt")


@pytest.mark.slow
def test_sigkill_at_random_moments_under_load(gateway, model):
    model.answer_all = lambda request: request.say("ok")
    chance, numbers = random.Random(3), itertools.count()
    acknowledged, unanswered = set(), {}

    def send(client, session, number):
        unanswered[number] = session
        with suppress(Refused):  # The session's queue is full.
            client.send(
                f"m{number}", session, idempotencyKey=f"{number}", queueMode=MODES[number % 4]
            )
            acknowledged.add(f"m{number}")
        del unanswered[number]

    def load(client, session):
        with suppress(ConnectionError, ConnectionClosed):
            while True:
                send(client, session, next(numbers))

    for _ in range(KILLS):
        client = gateway.connect()
        for number, session in list(unanswered.items()):
            send(client, session, number)
        client.ending(client.send("Warm up", "warm"))
        count = len(acknowledged)
        with ThreadPoolExecutor(6) as pool:
            loads = [pool.submit(load, gateway.connect(), session) for session in SESSIONS * 2]
            eventually(lambda count=count: len(acknowledged) > count + 20)
            threading.Event().wait(chance.uniform(0, 0.5))  # The random moment.
            gateway.kill()
        for each in loads:
            each.result()
        gateway.start()

    client = gateway.connect()
    messages = [message for session in SESSIONS for message in client.whole_history(session)]
    stored = Counter(each["content"][0]["text"] for each in messages if each["role"] == "user")
    assert acknowledged <= stored.keys()
    assert set(stored.values()) == {1}
    states = {each["state"] for each in messages}
    assert "interrupted" in states
    assert not states & {"queued", "steering", "running"}
    assert {each["status"] for each in client.call("sessions.list")["sessions"]} == {"done"}
