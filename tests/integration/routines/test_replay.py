"""Recording and replaying on real apps, which are the judges. Only the model is scripted."""

import asyncio
import json
import re

import pytest
from support.commands import deskhand as command
from support.driver import element
from support.mcp_driver import mcp_driver
from support.model_server import ModelServer, call, finish
from support.tasks import attended
from support.waiting import eventually

import deskhand
from deskhand import Stop, element_id
from deskhand.config.paths import routines_folder
from deskhand.routines import store
from deskhand.routines.format.dump import write
from evals.desktop.documents import spreadsheet

pytestmark = pytest.mark.usefixtures("shared_desktop")

APP = "gtk3-orders"
PASSWORD = "mirthful-quince-71"
REMINDING = """\
version: 2
about: Works gtk3-orders.
parameters:
  customer: Bob
steps:
  - open: gtk3-orders
    expect: window "Orders"
  - read: option "${customer} owes ${result} *"
    expect: number
  - click: button "Remind"
    row: ${customer}
  - fill: entry "Note"
    with: Please pay ${result}
  - click: button "Send"
    expect: change
  - menu: Orders > Archive
"""
SENDING = """\
version: 1
steps:
  - open: gtk3-orders
  - click: button "Remind"
    row: Bob
    timeout: 0.3
  - click: button "Send"
    expect: change
    timeout: 0.3
  - menu: Orders > Archive
"""


@pytest.fixture(autouse=True)
def no_saved_routines(deskhand_home):
    for path in routines_folder().glob("*.yaml"):
        path.unlink()


def with_api(work, **settings):
    async def run():
        async with deskhand.connect(**settings) as desktop:
            return await work(desktop)

    return asyncio.run(run())


def replay(name, /, **values):
    return with_api(lambda desktop: desktop.routine(name, values))


def pressed(desktop):
    return [each["pressed"] for each in desktop.journal(APP) if "pressed" in each]


def start_afresh(desktop, change=""):
    desktop.kill_apps()
    (desktop.home / "variant").write_text(change)
    for journal in desktop.home.glob("*.jsonl"):
        journal.unlink()


def test_a_recording_drops_dead_ends_and_reads_afresh_what_it_copied(desktop):
    async def work(api):
        async with api.recording({"customer": "Bob"}) as recording:
            window = await api.open_app(bundle_id=APP)
            note = element_id(window, "Note")
            await api.perform(element_id=element_id(window, "Orders", role="menu"))
            await api.perform(shortcut="escape")
            with pytest.raises(deskhand.ToolError):
                await api.perform(action="select", text="Orders > Burn")
            await api.perform(element_id=element(window.text, "Remind", nth=1))
            await api.perform(action="fill", element_id=note, text="Oops")
            await api.perform_sequence(
                steps=[
                    deskhand.Step(action="fill", element_id=note, text="Please pay 7.25"),
                    deskhand.Step(element_id=element_id(window, "Send")),
                    deskhand.Step(action="select", text="Orders > Archive"),
                ]
            )
        async with api.recording() as by_position:
            await api.perform(x=200, y=400)
        return recording.draft, by_position.draft

    start_afresh(desktop)
    draft, by_position = with_api(work)
    assert deskhand.save_routine("remind", draft).read_text() == REMINDING
    with pytest.raises(deskhand.ToolError, match="position"):
        deskhand.save_routine("blind", by_position)

    start_afresh(desktop, "reordered")
    assert replay("remind", customer="Carol").values == {"result": "130.00"}
    eventually(lambda: pressed(desktop) == ["remind Carol", "send", "archive"])
    assert desktop.state(APP)["note"] == "Please pay 130.00"


@pytest.mark.parametrize(
    ("change", "line", "expected", "presses"),
    [
        ("only Carol", 4, 'one button "Remind" in the row of "Bob"', []),
        ("renamed", 7, 'there is none. The nearest: "Send all"', ["remind Bob"]),
        ("twin out of view", 7, '"Send" in "Orders", but there are 2', ["remind Bob"]),
        ("deaf", 7, "Expected a change", ["remind Bob", "send"]),
        ("two menu items", 10, '"Archive", but there are 2', ["remind Bob", "send"]),
    ],
)
def test_a_changed_app_stops_the_replay(desktop, change, line, expected, presses):
    store.save("send", SENDING)
    start_afresh(desktop, change)
    outcome = replay("send")
    assert outcome.stop is Stop.APP_CHANGED
    assert f"(line {line})" in outcome.summary
    assert expected in outcome.summary
    assert pressed(desktop) == presses


def test_an_mcp_client_lists_and_replays(desktop, portal):
    store.save("remind", REMINDING)
    start_afresh(desktop)
    with mcp_driver(portal) as mcp:
        assert "remind" in mcp.call("routine")
        assert "130.00" in mcp.call("routine", name="remind", set=["customer=Carol"])
    eventually(lambda: pressed(desktop) == ["remind Carol", "send", "archive"])


@pytest.mark.slow
def test_drags_and_scrolls_are_replayed(desktop, site):
    async def work(api):
        async with api.recording() as recording:
            page = await api.open_urls(urls=[site.url("widgets.html")])
            card, its_bin = (element(page.text, name) for name in ("Card", "Bin"))
            await api.perform(action="drag", element_id=card, to_element_id=its_bin)
            await api.open_urls(urls=[site.url("endless.html")])
            await api.scroll(pages=30)
        return recording.draft

    routine = with_api(work).routine
    eventually(lambda: site.reports)
    start_afresh(desktop)
    site.reports.clear()
    assert replay(routine).achieved
    eventually(lambda: site.state == {"dropped": "card"})
    assert "Post 40." in desktop.read()


@pytest.mark.slow
def test_a_browser_that_is_opened_again_and_again_gets_no_more_windows(desktop, site):
    steps = f'- open: chromium\n- press: ctrl+l\n- type: "{site.url("blue.html")}\\n"\n- pause: 1'
    store.save("go", f"version: 1\nsteps:\n{steps}")
    for _ in range(4):
        assert "Achieved" in command("routine", "run", "go")
    assert len(reads(desktop)) == 2


def mending_model():
    window = yield call("read_screen_ax")
    yield call("perform", elementID=element(window, "Send all"))
    yield call("perform", action="select", text="Orders > Archive")
    yield finish("The button is now called Send all.")


def test_the_agent_takes_over_and_the_mended_routine_is_only_offered(desktop):
    store.save("send", SENDING)
    start_afresh(desktop, "renamed")
    with ModelServer(mending_model()) as server:
        outcome = with_api(lambda api: api.routine("send"), model="scripted", model_url=server.url)
    assert outcome.achieved
    assert "The nearest" in json.dumps(server.requests[0].body)
    assert store.find("send").text() == SENDING
    assert 'click: button "Send all"' in write(outcome.draft.routine)

    start_afresh(desktop, "renamed")
    assert replay(outcome.draft.routine).achieved
    eventually(lambda: pressed(desktop) == ["remind Bob", "send", "archive"])


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "button"), [("", "Send"), ("Yes", "Send all")])
def test_on_a_terminal_only_a_yes_replaces_the_routine(desktop, answer, button):
    store.save("send", SENDING)
    start_afresh(desktop, "renamed")
    with (
        ModelServer(mending_model()) as server,
        attended("routine", "run", "send", *server.flags) as (run, terminal),
    ):
        terminal.answer("Replace send with it? [y/N] ", answer)
        assert run.wait() == 0
    assert f'click: button "{button}"\n' in store.find("send").text()


def test_a_saved_task_takes_parameters_and_never_holds_its_password(desktop, monkeypatch):
    def model():
        form = yield call("open_app", bundleId="gtk3-form")
        yield call(
            "perform", action="type", elementID=element(form, "Name"), text=f"Ada\t{PASSWORD}"
        )
        yield call("perform", elementID=element(form, "Agree"))
        question = yield call("perform", elementID=element(form, "Ask"))
        yield call("perform", elementID=element(question, "Yes"))
        yield finish()

    with ModelServer(model()) as server:
        saving = ("run", f"Sign Ada in with {PASSWORD}", *server.flags, "--save-as")
        assert "already a routine" in command(*saving, "find-and-replace", status=1)
        assert server.requests == []
        command(*saving, "sign-in")
    text = (routines_folder() / "sign-in.yaml").read_text()
    assert PASSWORD not in text
    assert all(each in text for each in ("name: Ada", "checked", 'new window "Question"', "closed"))

    start_afresh(desktop)
    running = ("routine", "run", "sign-in", "--set", "name=Zoë 007")
    assert "DESKHAND_PASSWORD_PASSWORD" in command(*running, "--set", "password=x", status=1)
    monkeypatch.setenv("DESKHAND_PASSWORD_PASSWORD", "another-secret")
    assert "another-secret" not in command(*running)
    state = {"name": "Zoë 007", "password": "another-secret", "agree": True, "sure": True}
    eventually(lambda: desktop.state("gtk3-form") == state)

    start_afresh(desktop)
    monkeypatch.delenv("DESKHAND_PASSWORD_PASSWORD")
    with attended(*running) as (run, terminal):
        terminal.answer("password: ", " typed sécret ")
        terminal.wait_for("Steps: ")
        assert run.wait() == 0
    assert b"cret" not in terminal.shown
    eventually(lambda: desktop.state("gtk3-form") == state | {"password": " typed sécret "})


def test_an_example_works_twice_and_writes_over_nothing(desktop):
    for name in ("Ada", "R&D *"):
        assert replay("find-and-replace", name=name).achieved
    assert [re.findall("Dear (.*?),", each) for each in reads(desktop)] == [["R&D *"], ["Ada"]]


def reads(desktop):
    windows = re.findall(r"Stable Window ID: (\S+)", desktop.call("list_windows"))
    return [desktop.read(windowID=each) for each in windows]


ADDING = """\
version: 1
parameters: {app: , item: }
steps:
  - open: ${app}
  - press: ctrl+o
    expect: new window "Open*"
  - type: "~/workspace/list.txt\\n"
    expect: [closed, retitled]
  - press: ctrl+end
  - type: ${item}
  - menu: File > Save
    expect: retitled
"""


ADDING_BY_PATH = re.sub(
    r"open: .*retitled\]", "open-file: list.txt\n    with: ${app}", ADDING, flags=re.DOTALL
).replace("version: 1", "version: 2")


@pytest.mark.slow
@pytest.mark.parametrize("text", [ADDING, ADDING_BY_PATH], ids=["open", "open-file"])
@pytest.mark.parametrize("app", ["mousepad", "featherpad"])
def test_runs_leave_somebodys_unsaved_text_alone_and_close_their_own_windows(desktop, app, text):
    store.save("add", text)
    desktop.open(app)
    desktop.do("type", text="Not saved")
    (file := desktop.home / "workspace/list.txt").write_text("0")
    for item in "12":
        outcome = replay("add", app=app, item=item)
        assert outcome.achieved, outcome.summary
    eventually(lambda: "".join(file.read_text().split()) == "012")
    its, theirs = reads(desktop)
    assert ("list.txt" in its, '= "Not saved"' in theirs) == (True, True)


@pytest.mark.slow
def test_a_document_that_a_run_left_unsaved_is_kept_and_stops_the_next(desktop):
    changing = ADDING.partition("  - press: ctrl+end")[0].replace("list.txt", "costs.ods")
    store.save("add", f"{changing}  - fill: cell A1\n    with: ${{item}}\n  - click: cell B1\n")
    (desktop.home / "workspace/costs.ods").write_bytes(spreadsheet([("Old", 1)]))
    assert replay("add", app="libreoffice-calc", item="First").achieved
    outcome = replay("add", app="libreoffice-calc", item="Second")
    assert (outcome.stop, "is open already" in outcome.summary) == (Stop.NOT_READY, True)
    (window,) = reads(desktop)
    assert "First" in window


@pytest.mark.slow
def test_a_sum_is_never_added_to_the_calculators_last_result(desktop):
    steps = '- type: "(2+3)*4\\n"\n  expect: item "* = *"\n- read: entry = "${result}"'
    for verb in ("open", "switch"):
        store.save(verb, f"version: 1\nsteps:\n- {verb}: org.gnome.Calculator\n{steps}")
    desktop.open("Calculator")
    desktop.do("type", text="10*10\n")
    assert replay("switch").stop is Stop.NOT_READY
    assert [replay("open").values for _ in range(2)] == [{"result": "20"}] * 2
    assert [re.findall(r'entry = "(\d+)"', each) for each in reads(desktop)] == [["20"], ["100"]]


@pytest.mark.slow
def test_a_file_is_written_over_only_by_a_routine_that_was_recorded_doing_so(desktop):
    def recorded(*answer):
        async def work(api):
            async with api.recording({"name": "first", "note": "Hello"}) as recording:
                await api.open_app(bundle_id="mousepad")
                steps = [
                    deskhand.Step(action="type", text="Hello"),
                    deskhand.Step(action="shortcut", shortcut="ctrl+shift+s"),
                    deskhand.Step(action="fill", target="Name", text="first.txt"),
                    deskhand.Step(target='button "Save"'),
                ]
                await api.perform_sequence(steps=[*steps, *answer])
            return recording.draft.routine

        desktop.kill_apps()
        return with_api(work)

    def text(name):
        return (desktop.home / "workspace" / f"{name}.txt").read_text()

    assert replay(recorded(), name="first", note="Other").stop is Stop.NOT_READY
    assert text("first") == "Hello"
    replacing = recorded(deskhand.Step(target="Replace", expect="closed"))
    for name, note in (("second", "New"), ("second", "Newer"), ("first", "Newest")):
        outcome = replay(replacing, name=name, note=note)
        assert outcome.achieved, outcome.summary + write(replacing)
        assert text(name) == note
    assert len(reads(desktop)) == 1
