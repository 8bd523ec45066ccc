"""`deskhand run` on the person's own files, from their folder. Only the model is scripted."""

import json
import re
import shlex
from pathlib import Path

import openpyxl
import pytest
from support.model_server import ModelServer, call, finish
from support.tasks import attended, command, play

README = Path(__file__).parents[3] / "README.md"


@pytest.fixture
def here(tmp_path_factory, monkeypatch):
    """Not `tmp_path`, which every test's desktop is given."""
    folder = tmp_path_factory.mktemp("my sums")
    monkeypatch.chdir(folder)
    return folder


def told(server):
    return server.requests[0].body["messages"][1]["content"]


def write_and_save(text, path):
    editor = yield call("open_app", bundleId="mousepad")
    steps = [
        {"action": "fill", "elementID": re.search(r"entry.*@(\w+)", editor)[1], "text": text},
        {"action": "select", "text": "File > Save As"},
        {"action": "fill", "target": 'entry "Name"', "text": path},
        {"shortcut": "enter", "expect": "closed"},
    ]
    yield call("perform_sequence", steps=steps)


@pytest.mark.parametrize("answer", ["y", pytest.param("", marks=pytest.mark.slow)])
def test_the_readmes_first_command_saves_where_it_says(here, desktop, answer):
    goal = shlex.split(re.search(r"^scripts/start run .*", README.read_text(), re.M)[0])[2]

    def model():
        yield from write_and_save("7006652", re.search(r'"(/.*?/product.txt)"', told(server))[1])
        yield finish("Saved.")

    with ModelServer(model()) as server, attended("run", goal, *server.flags) as (run, terminal):
        terminal.answer("[y/N]", answer)
        output, _ = run.communicate(timeout=120)

    assert f"Share {here}? ".encode() in terminal.shown
    file = (here if answer else desktop.workspace) / "product.txt"
    assert output == f"Achieved: Saved.\nFile written: {file}\n"
    assert file.read_text() == "7006652"
    assert desktop.shell(f"ls {shlex.quote(str(here))} 2>&- | wc -l").strip() == str(len(answer))


def test_a_script_is_given_the_flag_that_then_works(here, desktop):
    (file := here / "costs 2024.txt").write_text("12")
    goal = "Add a total to ./costs 2024.txt."

    def model():
        assert f'Shares: "{here}"' in told(server)
        path = re.search(r'"./costs 2024.txt" is "(.*)"', told(server))[1]
        yield call("open_app", bundleId="mousepad", path=path)
        steps = [{"shortcut": "ctrl+end"}, {"action": "type", "text": " in all"}]
        yield call("perform_sequence", steps=[*steps, {"shortcut": "ctrl+s"}])
        yield finish()

    with ModelServer(model()) as server:
        refused = command("run", goal, "--json", *server.flags)
        assert (refused.returncode, server.requests) == (1, [])
        flag = shlex.split(re.search(r"add: (.*)", json.loads(refused.stdout)["summary"])[1])
        assert desktop.shell(f"test -e {shlex.quote(str(file))}; echo $?").strip() == "1"
        done = command("run", goal, "--json", *flag, *server.flags)

    assert json.loads(done.stdout)["files"] == [str(file)]
    assert file.read_text() == "12 in all"


@pytest.mark.slow
def test_a_running_desktop_without_confinement_takes_the_share_too(unconfined, here, desktop):
    (here / "note.txt").write_text("Tea")
    desktop.call("list_windows")

    def model():
        assert '"Tea"' in (yield call("open_app", bundleId="mousepad", path=f"{here}/note.txt"))
        yield finish()

    with (
        ModelServer(model()) as server,
        attended("run", "Read note.txt", "--allow", "mousepad", *server.flags) as (run, terminal),
    ):
        terminal.answer("[y/N]", "y")
        assert run.communicate(timeout=120)[0] == "Achieved: Done.\n"


@pytest.mark.slow
def test_a_total_is_added_to_a_spreadsheet_in_one_command(here):
    book = openpyxl.Workbook()
    book.active.append([12, 30])
    book.save(file := here / "costs.xlsx")

    def model():
        yield call("open_app", path=re.search(r'"./costs.xlsx" is "(.*)"', told(server))[1])
        steps = [
            {"action": "fill", "elementID": "C1", "text": "=SUM(A1:B1)"},
            {"shortcut": "ctrl+s"},
            {"target": 'button "Use Excel*"', "optional": True},
        ]
        yield call("perform_sequence", steps=steps)
        yield finish()

    with (
        ModelServer(model()) as server,
        attended("run", "Add a total to ./costs.xlsx.", *server.flags) as (run, terminal),
    ):
        terminal.answer("[y/N]", "y")
        assert run.communicate(timeout=180)[0] == f"Achieved: Done.\nFile written: {file}\n"
    assert openpyxl.load_workbook(file, data_only=True).active["C1"].value == 42


@pytest.mark.slow
def test_with_no_share_a_path_is_only_text(here):
    with ModelServer(each for each in [finish("No.", achieved=False)]) as server:
        result = command("run", "Type ./a.txt", "--no-share", *server.flags)
    assert result.stdout == "Not achieved: No.\n"
    assert told(server).endswith("</desktop>\nType ./a.txt")


@pytest.mark.slow
def test_python_gets_the_files_that_the_person_can_see_apart_from_the_others(tmp_path):
    def model():
        yield from write_and_save("one", "/var/tmp/lost.txt")
        yield from write_and_save("two", str(tmp_path / "kept.txt"))
        yield finish(achieved=False)

    outcome, _, _ = play(model())
    assert outcome.files == (str(tmp_path / "kept.txt"),)
    assert outcome.hidden_files == ("/var/tmp/lost.txt",)
    assert [window.app for window in outcome.windows] == ["Mousepad"]
