from contextlib import closing
from itertools import islice

import pytest

from deskhand.gateway.chat import pictures
from deskhand.gateway.chat.attachments import names_for
from deskhand.gateway.chat.sessions import Sessions
from deskhand.gateway.chat.transcripts import Transcripts
from deskhand.gateway.database import open_database


def test_pictures_are_bounded_and_go_with_their_chat(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_IN_A_CHAT", 3)
    monkeypatch.setattr(pictures, "MOST_IN_ALL", 5)
    with closing(open_database(tmp_path / "db")) as database:
        sessions, transcripts = Sessions(database, None, None), Transcripts(database)

        def after_adding(keys):
            for key in keys:
                sessions.ensure(key, "maker", "main")
                step = transcripts.add(key, "run", "tool", "done", "")
                transcripts.pictures.add(key, step.id, b"jpeg")
            return [each for (each,) in database.execute("SELECT message_id FROM step_pictures")]

        assert after_adding("abbbb") == [1, 3, 4, 5]
        assert transcripts.pictures.get("a", 3) is None
        assert after_adding("cc") == [3, 4, 5, 6, 7]
        sessions.delete("b")
        assert after_adding("") == [6, 7]


@pytest.mark.parametrize(
    ("given", "stem", "suffix"),
    [
        ("../../.ssh/a.b.txt", "a.b", ".txt"),
        ("..", "attachment", ""),
        ("folder/", "attachment", ""),
        ("a\n\0\u202egpj.exe", "agpj", ".exe"),
        ("€" * 300 + ".csv", "€" * 66, ".csv"),
        ("a." + "b" * 300, "a." + "b" * 198, ""),
    ],
    ids=range(6),
)
def test_an_attachment_gets_a_plain_name(given, stem, suffix):
    assert [*islice(names_for(given), 2)] == [stem + suffix, f"{stem} (2){suffix}"]
