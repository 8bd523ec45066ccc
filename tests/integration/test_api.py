"""`import deskhand`, and the examples in its manual."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.model_server import ModelServer, call, finish

import deskhand
from deskhand import Code, Step, ToolError, element_id
from deskhand.agent.toolset import TASK
from deskhand.tools import TOOLS

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


def test_each_tool_is_a_method():
    methods = {name for name in vars(deskhand.Desktop) if not name.startswith("_")}
    assert methods == {*TOOLS, TASK.name, "call", "routine", "recording"}
    for name, tool in TOOLS.items():
        assert getattr(deskhand.Desktop, name).__doc__ == tool.description
    assert all(getattr(deskhand, name) for name in deskhand.__all__)


def test_a_form_is_filled(connect):
    async def fill():
        async with deskhand.connect("other") as desktop:
            form = await desktop.open_app(bundle_id="gtk3-form")
            await desktop.perform_sequence(
                steps=[
                    Step(action="fill", element_id=element_id(form, "name"), text="Zoë"),
                    Step(element_id=element_id(form, "Agree")),
                ]
            )
            with pytest.raises(ToolError, match=r"^NOT_ACTIONABLE"):
                await desktop.perform(element_id=element_id(form, "Locked"))
            return await desktop.computer_use_screenshot()

    assert asyncio.run(fill()).image.startswith(b"\x89PNG")
    state = connect("other").state("gtk3-form")
    assert (state["name"], state["agree"]) == ("Zoë", True)


def test_bad_arguments_name_the_cause_and_not_the_text():
    async def misuse():
        async with deskhand.connect() as desktop:
            with pytest.raises(TypeError, match="keyword arguments only"):
                await desktop.open_app("calculator")
            await desktop.perform(action="fill", text="hunter2")

    with pytest.raises(ToolError, match="fill needs elementID") as caught:
        asyncio.run(misuse())
    assert caught.value.code is Code.INVALID_ARGUMENT
    assert "hunter2" not in str(caught.value)


def test_tasks_on_one_connection_take_turns():
    def model():
        for _ in range(2):
            assert "Waited" in (yield call("wait", milliseconds=200))
            yield finish()

    async def both(url):
        async with deskhand.connect(model="scripted", model_url=url) as desktop:
            return await asyncio.gather(*map(desktop.computer_use_task, ("One", "Two")))

    with ModelServer(model()) as server:
        assert all(outcome.achieved for outcome in asyncio.run(both(server.url)))
    goals = "".join(each.body["messages"][1]["content"][-3:] for each in server.requests)
    assert goals in ("OneOneTwoTwo", "TwoTwoOneOne")


def test_mypy_checks_keyword_arguments(tmp_path):
    mistakes = [
        'await desktop.open_app(bundle="calculator")',
        'await desktop.perform(action="poke", element_id="OK")',
        'await desktop.perform_sequence(steps=["click"])',
        'deskhand.Step(action="type", text=1)',
        "await desktop.list_windows() + 1",
    ]
    lines = ["import deskhand", "async def use(desktop: deskhand.Desktop) -> None:"]
    (tmp_path / "wrong.py").write_text("\n".join(lines + [f"    {each}" for each in mistakes]))
    for number, example in enumerate(EXAMPLES):
        (tmp_path / f"example_{number}.py").write_text(example)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(tmp_path)]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    refused = set(re.findall(r"(\w+)\.py:(\d+): error", report))
    assert refused == {("wrong", str(line)) for line in range(3, 8)}, report


def test_the_manuals_examples_print_what_it_says(monkeypatch, capsys):
    def model():
        yield call("open_app", bundleId="calculator")
        yield call("perform", shortcut="escape")
        changes = yield call("perform", action="type", text="512*2\n") + call("wait", until="2 =")
        yield finish(re.search(r'entry.* = "(\d+)"', changes)[1])

    with ModelServer(model()) as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        for example in EXAMPLES:
            exec(example, {"__name__": "__main__"})
            printed = capsys.readouterr().out.splitlines()
            promised = re.findall(r"print\(.*\)  # (.*)", example)
            assert promised
            assert printed[-len(promised) :] == promised
    assert len(EXAMPLES) == 4
