"""scripts/eval, on a sample of MiniWoB++."""

import json
import subprocess
from pathlib import Path

import pytest
from support.commands import PIPES
from support.driver import element
from support.model_server import ModelServer, call, finish

from deskhand.environments import local

EVAL = Path(__file__).parents[3] / "scripts" / "eval"


def evaluate(folder, *arguments):
    return subprocess.run([EVAL, "--out", folder, *arguments], **PIPES)


def runs_in(folder):
    return json.loads((folder / "results.json").read_text())["runs"]


def test_a_sample_of_the_reference_solutions_passes(tmp_path):
    sample = ["click-menu", "email-inbox", "enter-time", "use-slider"]
    done = evaluate(tmp_path, *sample, "--seeds", "3")

    assert done.returncode == 0, done.stdout + done.stderr
    assert [(run["task"], run["passed"]) for run in runs_in(tmp_path)] == [
        (name, True) for name in sample
    ]
    assert "no agent's score" in done.stdout
    assert local.list_desktops() == []


@pytest.mark.slow
def test_a_model_is_judged_by_the_page_and_not_by_its_claim(tmp_path):
    def script():
        page = yield call("read_screen_ax")
        yield call("perform", elementID=element(page, "OK", "button"))
        yield finish()

    with ModelServer(script()) as model:
        done = evaluate(tmp_path, "click-dialog-2", *model.flags)

    assert 'labeled \\"Cancel' in json.dumps(model.requests[0].body)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "0 of 1 runs passed" in done.stdout
    (run,) = runs_in(tmp_path)
    assert (run["passed"], run["calls"]) == (False, 2)
    assert min(run["input_tokens"], run["output_tokens"]) > 0
    trace = (tmp_path / "click-dialog-2-1.md").read_text()
    for part in ("Clicked button", "Achieved: Done.", "The page's reward is -1."):
        assert part in trace


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["click-lnik"], "no set or task 'click-lnik'"),
        (["--seeds", "5-1"], "range such as 1-10"),
        (["--model", "anthropic:any"], "needs a key"),
    ],
)
@pytest.mark.slow
def test_a_mistake_is_named_before_anything_runs(tmp_path, arguments, cause):
    done = evaluate(tmp_path, *arguments)

    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert list(tmp_path.iterdir()) == []
