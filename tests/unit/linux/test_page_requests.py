from types import SimpleNamespace

from deskhand.linux.devtools import requests


def test_polling_is_told_from_what_an_input_sends(monkeypatch):
    writes = requests.Writes()

    def is_told(path, at, touched_at):
        monkeypatch.setattr(requests, "time", SimpleNamespace(monotonic=lambda: at))
        request = {"method": "POST", "url": f"http://site/{path}?at={at}"}
        event = {"requestId": str(at), "type": "Fetch", "request": request}
        writes.note("requestWillBeSent", event, touched_at)
        return bool(writes.since(at))

    is_told("poll", 1, touched_at=0)
    is_told("poll", 3, touched_at=0)
    assert not is_told("poll", 5, touched_at=4.9)
    assert all(is_told("save", at, touched_at=at - 0.1) for at in (6, 7, 8))
    assert is_told("poll", 30, touched_at=29.9)
