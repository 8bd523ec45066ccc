import subprocess
import sys
from pathlib import Path

from support.commands import PIPES, assert_nothing_is_left

EXAMPLE = Path(__file__).parents[3] / "examples" / "calculate_and_save.py"


def test_it_computes_saves_and_cleans_up(deskhand_home, tmp_path):
    done = subprocess.run([sys.executable, EXAMPLE, "17 * 23"], cwd=tmp_path, **PIPES)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("Checked on disk: sum.txt holds '17 * 23 = 391'.\n")
    assert not [*deskhand_home.glob("*/example-*"), *tmp_path.iterdir()]
    assert_nothing_is_left(deskhand_home)


def test_a_failure_is_one_line_and_is_cleaned_up_too(deskhand_home, monkeypatch):
    monkeypatch.setenv("DESKHAND_BLOCKED_APPS", "calculator")

    done = subprocess.run([sys.executable, EXAMPLE], **PIPES)

    assert done.returncode == 1
    assert done.stderr.startswith("BLOCKED_APP")
    assert not list(deskhand_home.glob("*/example-*"))
    assert_nothing_is_left(deskhand_home)
