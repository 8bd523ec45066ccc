"""The drawn tasks: a check fails when nothing was done, and passes on a right result alone."""

import asyncio
import subprocess
from pathlib import Path

import pytest

from evals.osworld import DRAWS, SKIPPED, TASKS
from evals.task import Stage, Unmet

BY_NAME = {task.name: task for task in TASKS}
OFFICE = {".docx", ".pptx", ".xlsx"}
# Only the running app can make their results.
NOT_IN_FILES = {"begin-account", "pivot-survey", "show-profiles"}
SLOW = {"forget-site"}


def _save_again(path, scratch):
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", path.suffix[1:], "--outdir"]
    subprocess.run([*command, scratch, path], check=True, capture_output=True)
    path.write_bytes((scratch / path.name).read_bytes())


async def _judge(name, save=lambda path: None):
    stage = Stage("drawn", desktop=None)
    workspace = stage.home / "workspace"
    workspace.mkdir(parents=True)
    (workspace / "bystander.txt").write_text("As it was")
    async with BY_NAME[name].prepare(stage, 1) as case:
        with pytest.raises(Unmet):
            await case.check()
        if name in NOT_IN_FILES:
            return
        for file, content in case.right.items():
            path = workspace / file
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content)
                save(path)
        await case.check()
        (workspace / "bystander.txt").write_text("Changed")
        with pytest.raises(Unmet, match="bystander"):
            await case.check()


def test_every_place_in_the_shuffle_is_taken_or_skipped():
    taken = [place for draw in DRAWS.values() for place, _, _ in draw]
    skipped = [place for places in SKIPPED.values() for place in places]
    assert sorted(taken + skipped) == list(range(1, taken[-1] + 1))
    assert {len(draw) for draw in DRAWS.values()} == {24}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n in SLOW)) for n in BY_NAME]
)
def test_only_a_right_result_passes(name):
    asyncio.run(_judge(name))


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(BY_NAME.keys() - NOT_IN_FILES - SLOW))
def test_a_right_result_passes_as_libreoffice_saves_it(name, tmp_path_factory):
    scratch = tmp_path_factory.getbasetemp() / "office"
    asyncio.run(_judge(name, lambda path: path.suffix in OFFICE and _save_again(path, scratch)))


@pytest.mark.slow
def test_a_trial_in_each_arm_is_judged_and_counted(tmp_path):
    def trial(*words, lines=""):
        command = [Path(__file__).parents[3] / "scripts" / "trial", "--out", tmp_path, *words]
        return subprocess.run(command, input=lines, capture_output=True, text=True).stdout

    for arm in ("tools", "pixels"):
        assert "chores_week_13" in trial("start", "rename-folder", "--arm", arm)
    try:
        assert "has no `batch`" in trial("batch", "rename-folder.tools")
        assert trial("call", "rename-folder.tools", "list_windows")
        assert "1.png" in trial("batch", "rename-folder.pixels", lines="open ~/workspace")
        (folder,) = tmp_path.glob("*.tools/desktops/*/home/workspace/chores_week_12")
        folder.rename(folder.with_name("chores_week_13"))
    finally:
        verdicts = [trial("finish", f"rename-folder.{arm}")[:6] for arm in ("tools", "pixels")]
    assert verdicts == ["Passed", "Failed"]
    assert trial("start", "rename-folder", "--arm", "tools") == ""
    row = trial("report").splitlines()[2]
    assert row.startswith("| rename-folder | yes | 1 |")
    assert row.endswith("| no | 1 | 1728 |")
