"""The rules of ARCHITECTURE.md that import-linter cannot check."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src" / "deskhand"
MODULES = [path for path in SOURCE.rglob("*.py") if path.name != "__init__.py"]


def test_no_folder_has_more_than_twenty_modules():
    assert Counter(path.parent for path in MODULES).most_common(1)[0][1] <= 20


def test_no_two_public_classes_share_a_name():
    texts = (path.read_text(encoding="utf-8") for path in MODULES)
    names = Counter(name for text in texts for name in re.findall(r"^class ([A-Z]\w*)", text, re.M))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_path_in_the_architecture_exists():
    text = (ROOT / "ARCHITECTURE.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w/-]+(?:/|\.py|\.ts))`", text)
    assert len(paths) > 100
    assert [p for p in paths if not ((SOURCE / p).exists() or (ROOT / p).exists())] == []
