"""What a page does after an input, or out of sight."""

import pytest
from support.driver import element
from support.waiting import eventually

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

DEBOUNCED = """<form onsubmit="report({saved, own: setTimeout === own}); this.append('Sent');
  return false"><input aria-label=Name oninput="pass(value)"><button>Rename</button></form>
  <script>let saved = '', timer, own = setTimeout
  function pass(text) { clearTimeout(timer); timer = setTimeout(() => saved = text, 600) }
  </script>"""


@pytest.mark.parametrize("way", ["click", "enter", "line", "frame"])
def test_no_step_overtakes_a_field_that_passes_its_text_on_late(show, desktop, site, way):
    site.pages["/inner.html"] = "<script src=/report.js></script>" + DEBOUNCED
    page = show("<iframe src=inner.html></iframe>" if way == "frame" else DEBOUNCED)
    fill = {"action": "fill", "elementID": element(page, "Name"), "text": "Trial"}
    steps = {
        "enter": [fill, {"action": "shortcut", "shortcut": "enter"}],
        "line": [{**fill, "action": "type", "text": "Trial\n"}],
    }.get(way, [fill, {"elementID": element(page, "Rename")}])
    desktop.call("perform_sequence", steps=steps)
    assert eventually(lambda: site.state)["saved"] == "Trial"
    assert site.state["own"]


def test_a_request_is_told_where_nothing_else_came_of_a_step(show, desktop):
    page = show("""<button onclick="fetch('/note?key=k3y', {method: 'POST', body: 1})">Save</button>
      <button onclick="fetch('/note', {method: 'PUT'})">Put</button>""")
    saved = desktop.do("click", element(page, "Save"))
    assert "The page sent a request (POST, answered with status 200)." in saved
    assert "k3y" not in saved
    assert "Only" not in saved
    both = desktop.call("perform_sequence", steps=[{"elementID": element(page, "Put")}] * 2)
    assert "Step 2: The page sent a request (PUT, answered with status 501)." in both
    assert "No change" not in both


def test_beacons_and_reads_are_not_told(show, desktop):
    page = show("""<button onclick="navigator.sendBeacon('/b', 'a'); fetch('/c')">Idle</button>""")
    assert "request" not in desktop.do("click", element(page, "Idle"))


@pytest.mark.parametrize("way", ["fill", "tab", "tick"])
def test_a_value_that_is_dropped_as_the_focus_leaves_is_told(show, desktop, site, way):
    page = show("""<input aria-label=Due onblur="value = ''"><input aria-label=Note>
      <input type=checkbox aria-label=Urgent><button onclick="report({})">Send</button>""")
    leave = {
        "fill": {"action": "fill", "elementID": element(page, "Note"), "text": "Soon"},
        "tab": {"action": "shortcut", "shortcut": "tab"},
        "tick": {"elementID": element(page, "Urgent")},
    }[way]
    fill = {"action": "fill", "elementID": element(page, "Due"), "text": "next week"}
    reply = desktop.call("perform_sequence", steps=[fill, leave])
    assert 'as the focus left it: entry "Due" now holds ""' in reply
    desktop.fails("VALUE_CHANGED", "perform", elementID=element(page, "Send"))
    assert site.reports == []


def test_a_slider_that_jumps_back_on_its_way_is_taken_to_the_value(show, desktop, site):
    page = show("""<div role=slider tabindex=0 aria-label=Discount aria-valuenow=0 id=knob
      style="height:20px"></div><script>const echoes = new Set([5, 9]);
      knob.onkeydown = ({key}) => {
        const value = +knob.ariaValueNow + (key === "ArrowUp" ? 1 : -1);
        knob.ariaValueNow = echoes.delete(value) ? value - 3 : value;
        report({value: knob.ariaValueNow});
      }</script>""")
    desktop.do("fill", element(page, "Discount"), text="30")
    eventually(lambda: site.state == {"value": "30"})
