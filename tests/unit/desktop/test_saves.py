from dataclasses import replace
from pathlib import Path

import pytest

from deskhand.backend.disk import FileWrite
from deskhand.backend.types import App, Window
from deskhand.desktop.saves import names
from deskhand.desktop.saves.credit import Cause, Credit, Evidence
from deskhand.tree.geometry import Rect

ROOT = Path("/nowhere")
EDITOR = Window(1, 7, "a.txt - Pad", App("pad", "Pad", frozenset({"pad"})), Rect(0, 0, 9, 9))


class DiskWrittenAt:
    def __init__(self, *moments):
        self.moments = moments

    def bytes_written(self, pid, start, end):
        return sum(4096 for each in self.moments if start <= each <= end)

    def counts_bytes(self, file):
        return True

    def holds_open(self, pid, file):
        return False


def written(name, at=10.5, first_name=None):
    return FileWrite(ROOT / name, first_name or Path(name).name, at - 0.02, at, at + 0.02)


def step(start=10, end=11, title=EDITOR.title, fields=(), beside=(), pages=False):
    return Cause([EDITOR], [EDITOR, *beside], pages, [title], list(fields), start=start, end=end)


def credit(write, cause=None, rivals=(), others=()):
    evidence = Evidence(DiskWrittenAt(10.5), [ROOT], rivals, [*others, write])
    return evidence.credit(cause or step(), write)


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (written("a.txt"), Credit.NAMED),
        (written("a.txt", at=15), Credit.NAMED),
        (written("a.txt", at=9), None),
        (written("a.txt", at=30), None),
        (written("deep/out.csv"), Credit.TIMED),
        (written("out.csv", at=10.8), None),
        *(
            (written(name), None)
            for name in ("a.txt~", ".~lock.a.txt#", "a.txt.bak", "x.log", "pad.json", "Pad/state")
        ),
        (written(".config/x/recent.json"), None),
    ],
)
def test_a_file_is_a_steps_by_its_name_or_its_moment(write, expected):
    assert credit(write) == expected


def test_a_named_file_must_be_no_bigger_than_what_the_app_wrote(tmp_path):
    (tmp_path / "a.txt").write_text("x" * 5000)
    assert credit(written(tmp_path / "a.txt")) is None


def test_a_moment_is_no_evidence_where_something_else_explains_the_file():
    write = written("out.csv")
    assert credit(write, others=[written("a.txt")]) is None
    assert credit(write, others=[written("earlier.csv", at=9.9)]) is None
    assert credit(write, rivals=[step(10.2, 10.9, "b.txt")]) is None
    assert credit(write, step(pages=True)) is None
    assert credit(write, step(beside=[replace(EDITOR, title="out.csv - Pad")])) is None
    assert credit(write, step(beside=[replace(EDITOR, title="", blocked=True)])) is None
    assert credit(written("a-2.txt"), others=[written("a.txt")]) == Credit.TIMED


def test_two_conversations_in_one_process_each_get_their_own():
    ours, theirs = step(), step(10.2, 10.9, "b.txt - Pad")
    verdicts = [credit(written(name), ours, [theirs]) for name in ("a.txt", "b.txt")]
    assert verdicts == [Credit.NAMED, None]


@pytest.mark.parametrize("draft", ["x.zip.crdownload", "x.Yz.zip.part", ".org.chromium.Chromium.a"])
def test_a_download_is_known_by_its_draft(draft):
    write, browsing = written("x.zip", at=100, first_name=draft), step(pages=True)
    assert credit(write, browsing) == Credit.DOWNLOAD
    assert credit(write, browsing, [step(12, 13, pages=True)]) == Credit.SHARED_DOWNLOAD
    assert credit(write, browsing, [step(98, 99, pages=True)]) is None
    assert credit(write, step()) is None

    asker = step(12, 13, pages=True)
    asker.addresses = ["https://example.org/a/x.zip?v=2"]
    again = written("x (1).zip", at=14, first_name=draft)
    assert credit(again, browsing, [asker]) is None


def test_a_field_names_a_file_whatever_ending_the_app_gives_it():
    cause = step(title="", fields=["/x/report.odt", "photo"])
    files = ("report.odt", "report.pdf", "photo.png", "report.odt.bak", "photo.lock", "photos.png")
    assert [cause.names(ROOT / each) for each in files] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    "text", ["*~/a - b/n.txt - Mousepad", "n.txt (~/a - b) - Editor", "/nowhere/a - b/n.txt"]
)
def test_a_title_tells_the_folder(text):
    assert ROOT / "a - b" in set(names.folders_in(text, ROOT))
