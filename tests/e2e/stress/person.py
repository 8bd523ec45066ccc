"""Someone who gives one desktop task after task, and starts it again when it has stopped."""

import time
from contextlib import closing, suppress

from e2e.stress.causes import check_cause
from e2e.stress.model import WORD
from support.gateway import Client, Refused
from websockets.exceptions import WebSocketException

from deskhand.agent.model.request import REQUEST_SECONDS

HANG_SECONDS = 90
_PAUSE_SECONDS = 3
_LOST = (ConnectionError, WebSocketException, EOFError)


class Person:
    def __init__(self, number, places, gateway, model, record):
        """`places` has each person's environment."""
        self.number = number
        self.environment = places[number]
        self._at_this_desktop = [n for n, each in enumerate(places) if each == self.environment]
        self.session = f"session-{number}"
        self.acknowledged = {}
        """The run of each message, by its text."""

        self.refused = set()
        self.shown = {}
        """The messages that events have shown in their final form, by ID."""

        self._gateway = gateway
        self._model = model
        self._record = record
        self._token = gateway.person("owner")["token"]

    def one_task(self):
        """Sees it to its end, on as many connections as that takes."""
        text = f"{WORD}-{self.number}-{len(self.acknowledged) + len(self.refused)}"
        while True:
            try:
                with closing(Client(self._gateway.ws)) as client:
                    try:
                        return self._pursue(client.sign_in(self._token), text)
                    finally:
                        self._note_shown(client)
            except _LOST:
                time.sleep(1)
            except TimeoutError:
                self._record.check(False, f"{self.session} got no answer in {HANG_SECONDS} s")

    def _pursue(self, client, text):
        if text not in self.acknowledged:
            if not self._has_desktop(client):
                return time.sleep(_PAUSE_SECONDS)
            try:
                self.acknowledged[text] = client.send(text, self.session, idempotencyKey=text)
            except Refused as refusal:
                self.refused.add(text)
                self._told(refusal.message)
                return time.sleep(_PAUSE_SECONDS)
        elif client.send(text, self.session, idempotencyKey=text) != self.acknowledged[text]:
            self._record.check(False, f"{text} was taken as new when it was sent again")
        if client.call("chat.history", sessionKey=self.session, limit=1)["live"]:
            self._await_end(client)
        return None

    def _has_desktop(self, client):
        def is_settled(event):
            is_ours = event["environmentId"] == self.environment
            return is_ours and event["environment"]["status"] != "starting"

        listed = client.call("environments.details")["environments"]
        (state,) = (each for each in listed if each["id"] == self.environment)
        if state["status"] in ("unavailable", "error"):
            self._told(state["error"] or "(no cause)")
            self._record.counts["desktop starts"] += 1
            client.call("environments.start", environmentId=self.environment)
            client.event(
                "environments.changed",
                lambda event: event["environmentId"] == self.environment and not is_settled(event),
            )
            return False
        if state["status"] == "starting":
            client.event("environments.changed", is_settled)
        return state["status"] == "available"

    def _await_end(self, client):
        """A turn may be silent while the model is, to it or to a task that it waits for."""
        active_at, heard = time.monotonic(), 0
        while not client.is_closed:
            time.sleep(0.5)
            events = [f["payload"] for f in client.frames if f.get("event") in ("chat", "agent")]
            if endings := [e for e in events if e.get("state") in ("final", "error", "aborted")]:
                if endings[0]["state"] == "error":
                    self._told(endings[0]["errorMessage"])
                return
            now = time.monotonic()
            asked = filter(None, map(self._model.asked_at.get, self._at_this_desktop))
            if len(events) > heard or any(now - each < REQUEST_SECONDS for each in asked):
                active_at, heard = now, len(events)
            if now - active_at > HANG_SECONDS:
                self._record.check(False, f"a turn of {self.session} hung")
                with suppress(Refused):
                    client.call("chat.abort", sessionKey=self.session)
                return
        raise ConnectionError

    def _note_shown(self, client):
        for frame in client.frames:
            payload = frame.get("payload", {})
            if frame.get("event") in ("session.message", "agent"):
                message = payload.get("data", payload)["message"]
                if message["state"] in ("done", "failed"):
                    self.shown[message["id"]] = message
                if message["state"] == "failed" and message["role"] == "tool":
                    self._told(message["content"][0]["text"] or message["summary"])

    def _told(self, failure):
        ignored = [at for person, at in self._model.ignored if person in self._at_this_desktop]
        check_cause(self._record, self.environment, failure, ignored)
