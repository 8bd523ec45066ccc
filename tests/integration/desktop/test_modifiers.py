"""Keys that are held during a click or a drag."""

import pytest
from support.driver import element
from support.waiting import eventually

PAGE = """<!doctype html><title>Held</title><script src=report.js></script>
<button>Take</button><p style="height: 200px"><button>Drop</button>
<script>
for (const kind of ["click", "dblclick", "mouseup"]) addEventListener(kind, (event) =>
  report({ [kind]: ["ctrl", "shift", "alt"].filter((key) => event[key + "Key"]).join("+") }))
</script>"""


def check_each_gesture(desktop, site):
    site.pages["/held.html"] = PAGE
    read = desktop.call("open_urls", urls=[site.url("held.html")])
    for event, step in [
        ("click", {"modifiers": "ctrl"}),
        ("dblclick", {"action": "double_click", "modifiers": "ctrl+shift"}),
        ("mouseup", {"action": "drag", "toTarget": "Drop", "modifiers": "shift"}),
        ("click", {"modifiers": "alt"}),
        ("click", {"modifiers": ""}),
    ]:
        desktop.call("perform", elementID=element(read, "Take"), **step)
        eventually(lambda event=event, step=step: site.state.get(event) == step["modifiers"])


def test_a_page_hears_of_them(desktop, site, monkeypatch):
    monkeypatch.setenv("DESKHAND_BROWSER", "chromium")
    check_each_gesture(desktop, site)


@pytest.mark.slow
@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_page_on_host_hears_of_them(log_in, connect, site, monkeypatch, browser):
    log_in()
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    check_each_gesture(connect("host"), site)


@pytest.mark.slow
@pytest.mark.usefixtures("english")
@pytest.mark.parametrize(
    ("name", "app"), [("main", "thunar"), ("main", "nautilus"), ("host", "nautilus")]
)
def test_they_extend_a_selection_of_files(log_in, connect, tmp_path, name, app):
    person = log_in()
    for letter in "abcde":
        (tmp_path / f"{letter}.txt").touch()
    desktop = connect(name)
    desktop.call("open_app", bundleId=app, path=str(tmp_path))
    before = person.surroundings()

    for letter, held in (("a", ""), ("c", "shift"), ("e", "ctrl")):
        desktop.call("perform", target=f"{letter}.txt*", modifiers=held)

    selected = "".join(line for line in desktop.read().splitlines() if "selected]" in line)
    assert [letter for letter in "abcde" if f"{letter}.txt" in selected] == list("abce")
    assert person.surroundings() == before


@pytest.mark.parametrize("name", ["main", "host"])
def test_a_cancelled_drag_leaves_no_key_down(log_in, connect, portal, name):
    person = log_in() if name == "host" else None
    desktop = connect(name)
    judge = person or desktop
    desktop.open("key-counter")
    drag = {"action": "drag", "x": 9, "y": 9, "toX": 300, "toY": 200, "modifiers": "ctrl"}
    dragging = portal.start_task_soon(desktop.client.call, "perform", drag)
    eventually(lambda: "button-press" in judge.state("key-counter"))
    dragging.cancel()

    desktop.do("type", text="a")

    eventually(lambda: judge.state("key-counter").get("up", {}).get("key") == "a")
    assert "button-release" in judge.state("key-counter")


@pytest.mark.slow
@pytest.mark.usefixtures("english")
@pytest.mark.parametrize("name", ["main", "host"])
def test_they_extend_a_selection_of_cells(log_in, connect, name):
    log_in()
    desktop = connect(name)
    if "modal dialog" in desktop.open("libreoffice-calc") + desktop.call("list_windows"):
        desktop.do("shortcut", shortcut="escape")
    desktop.do("click", "B2")

    assert "B2:C4" in desktop.do("click", "C4", modifiers="shift")
    desktop.fails("NOT_ACTIONABLE", "perform", elementID="C400", modifiers="shift")
