"""A real `deskhand serve`, and a plain client of its protocol."""

import itertools
import json
import re
import subprocess
import tempfile
import threading
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from deskhand.config.paths import database_file, gateway_log
from deskhand.gateway.auth.people import People
from deskhand.gateway.auth.scopes import parse_scopes
from deskhand.gateway.database import open_database
from support.driver import DESKHAND

_KEYS = itertools.count(1)


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.error, self.code, self.message = error, error["code"], error["message"]


class Client:
    """`frames` holds all that it has received."""

    def __init__(self, url, **options):
        self.socket = connect(url, max_size=None, proxy=None, legacy=True, **options)
        self.frames = []
        self.methods = {}
        """The method that each request ID was for."""

        self.is_closed = False
        self._changed = threading.Condition()
        self._taken = set()
        threading.Thread(target=self._receive, daemon=True).start()

    def sign_in(self, token, scopes=("operator.admin",), ui=False, **params):
        self.hello = self.call(
            "connect",
            **{
                "minProtocol": 4,
                "maxProtocol": 4,
                "client": {"id": "test", "version": "1", "platform": "linux", "mode": "test"},
                "scopes": list(scopes),
                "caps": ["ui-commands"] if ui else [],
                "auth": {"token": token},
                **params,
            },
        )
        return self

    def start(self, method, /, **params):
        request_id = str(len(self.methods))
        self.methods[request_id] = method
        frame = {"type": "req", "id": request_id, "method": method, "params": params}
        self.socket.send(json.dumps(frame))
        return request_id

    def result(self, request_id):
        frame = self.take(lambda each: each.get("id") == request_id)
        if not frame["ok"]:
            raise Refused(frame["error"])
        return frame["payload"]

    def call(self, method, /, **params):
        return self.result(self.start(method, **params))

    def fails(self, code, method, /, **params):
        with pytest.raises(Refused) as caught:
            self.call(method, **params)
        assert caught.value.code == code, caught.value
        return caught.value

    def send(self, message, session="main", **params):
        """Returns the run's ID."""
        params.setdefault("idempotencyKey", f"key-{next(_KEYS)}")
        return self.call("chat.send", sessionKey=session, message=message, **params)["runId"]

    def history(self, session="main"):
        """Each message as its role, state and text."""
        messages = self.call("chat.history", sessionKey=session, limit=1000)["messages"]
        return [(each["role"], each["state"], each["content"][0]["text"]) for each in messages]

    def whole_history(self, session):
        messages, cursor = [], None
        while True:
            page = self.call("chat.history", sessionKey=session, limit=1000, cursor=cursor)
            messages = page["messages"] + messages
            if not (cursor := page["nextCursor"]):
                return messages

    def event(self, name, matches=lambda payload: True):
        """Waits for the first such event that has not been returned yet."""
        return self.take(lambda f: f.get("event") == name and matches(f["payload"]))["payload"]

    def ending(self, run_id):
        return self.event("chat", lambda p: p["runId"] == run_id and p["state"] != "delta")

    def events(self, name):
        """All that were sent before now, since an answer follows them on the same socket."""
        with suppress(Refused):
            self.call("health")
        return [frame["payload"] for frame in self.frames if frame.get("event") == name]

    def take(self, matches, seconds=90):
        with self._changed:
            index = 0
            while True:
                self._changed.wait_for(lambda i=index: self.frames[i:] or self.is_closed, seconds)
                if index == len(self.frames):
                    raise (ConnectionError if self.is_closed else TimeoutError)(self.frames[-5:])
                if index not in self._taken and matches(self.frames[index]):
                    self._taken.add(index)
                    return self.frames[index]
                index += 1

    def close_code(self):
        """Waits until the Gateway has closed it."""
        with self._changed:
            assert self._changed.wait_for(lambda: self.is_closed, 60)
        return self.socket.close_code

    def close(self):
        self.socket.close()

    def _receive(self):
        with suppress(ConnectionClosed):
            for text in self.socket:
                with self._changed:
                    self.frames.append(json.loads(text))
                    self._changed.notify_all()
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()


class ServedGateway:
    def __init__(self, flags, port):
        self.flags = flags
        self.port = port
        self.clients = []
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._tokens = {}
        self.start()

    def start(self):
        """Again, it takes the same port."""
        command = [DESKHAND, "serve", "--no-open", "--port", str(self.port), *self.flags]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._log, text=True
        )
        with self.process.stdout as lines:
            self.link = next((line.strip() for line in lines if "#signin=" in line), None)
        assert self.link, self.log()
        self.port = self.port or int(re.search(r":(\d+)/", self.link)[1])
        self.origin, self.ws = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        self._log.seek(0)
        return self._log.read() + (gateway_log().read_text() if gateway_log().exists() else "")

    def person(self, name, scopes="admin"):
        """`{id, token}`. They are added, as by `deskhand user add`, when first named."""
        if name not in self._tokens:
            with closing(open_database(database_file())) as database:
                people = People(database)
                person = people.named(name) or people.add(name, parse_scopes(scopes.split(",")))
                self._tokens[name] = {"id": person.id, "token": people.issue_token(person)}
        return self._tokens[name]

    def stranger(self, **options):
        self.clients.append(Client(self.ws, **options))
        return self.clients[-1]

    def share(self, key="main", visibility="shared"):
        """A chat of the owner's, which lends the desktop that `serve` was given."""
        owner = self.connect()
        owner.call("sessions.create", key=key)
        owner.call("session.visibility.set", sessionKey=key, visibility=visibility)
        owner.close()

    def connect(self, name="owner", scopes="admin", ui=False):
        asked = parse_scopes(scopes.split(",")) if name == "owner" else ["operator.admin"]
        client = self.stranger().sign_in(self.person(name, scopes)["token"], asked, ui=ui)
        client.person_id = self.person(name)["id"]
        return client

    def close(self):
        for client in self.clients:
            client.close()
        self.kill()
        log = self.log()
        self._log.close()
        assert "Traceback" not in log, log
        assert '"trace"' not in log, log
