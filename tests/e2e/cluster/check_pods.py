"""Desktops in real pods. Only the model is scripted."""

import asyncio
import io
import json
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import openpyxl
import pytest
from e2e.cluster import pods
from e2e.cluster.pods import begin_turn, create, invoke, kubectl, living, pod_name, reaching
from e2e.ui import showing
from e2e.ui.test_results import attach, download
from playwright.sync_api import expect
from support.chat_model import Turn
from support.driver import element
from support.waiting import eventually

from deskhand.config.paths import database_file
from deskhand.config.settings import load_settings
from deskhand.environments.kubernetes import manifests
from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.kubernetes.provider import open_channel
from deskhand.environments.profiles import profile_named
from deskhand.ipc import pod_link

pytestmark = pytest.mark.timeout(600)

PAGE = """<title>Swatch</title><body style="background: blue"><h1>From the pod</h1>
<button onclick="document.body.style.background = 'lime'">Paint</button>"""
HOMELESS = {"persistent_home": False}


def runs(turn, word):
    """Whether a command line in the pod has the word. The brackets rule out grep's own."""
    return word in turn.bash(f"grep -aho -e '{word[:-1]}[{word[-1]}]' /proc/[0-9]*/cmdline")


def is_let_in(pod, keys):
    async def dial():
        if channel := await open_channel("main", pod_link.Dialler(pod["status"]["podIP"], keys)):
            channel.close()
        return channel is not None

    with ThreadPoolExecutor() as pool:  # Playwright's event loop may hold this thread.
        return pool.submit(asyncio.run, dial()).result()


def test_a_task_is_watched_with_a_portal_a_terminal_and_files(gateway, model, open_tab, tmp_path):
    tab = open_tab(gateway)
    tab.press("Desktop")
    tab.send("Paint my page, and show me")
    turn = Turn(model)
    turn.use("workspace_write", path="index.html", content=PAGE)
    turn.bash("python3 -m http.server 5173 --bind 127.0.0.1", background=True)
    turn.bash("until (: </dev/tcp/127.0.0.1/5173) 2>/dev/null; do sleep 0.1; done")
    turn.use("computer_use_task", goal="Paint the page")
    read = turn.use("open_urls", urls=["http://127.0.0.1:5173/"])
    showing.expect_colour(tab, "blue")
    turn.use("perform", action="click", elementID=element(read, "Paint"))
    showing.expect_colour(tab, "lime")
    turn.use("finish", achieved=True, summary="It is lime.")
    assert runs(turn, "--remote-debugging-pipe")
    turn.use("screen", action="portal_show", portalId=showing.open_portal(turn, "Page"))
    expect(showing.portal_heading(tab)).to_have_text("From the pod")
    turn.request.say("There it is.")

    (tmp_path / "sent.txt").write_text("up\n" * 1_000_000)
    tab.press("Files")
    tab.upload(tmp_path / "sent.txt")
    expect(tab.file("sent.txt")).to_be_visible()
    tab.press("Terminal")
    expect(tab.button("End the shell")).to_be_visible()
    tab.page.keyboard.type("hostname >>sent.txt; echo done-$((6*7))\n")
    expect(tab.pane("terminal")).to_contain_text("done-42")
    if not tab.pane("files").is_visible():
        tab.press("Files")
    is_whole = tab.download("sent.txt").path().read_text() == (
        "up\n" * 1_000_000 + f"{pod_name('main')}\n"
    )
    assert is_whole


def test_an_attachment_is_changed_in_calc_and_comes_back(gateway, model, open_tab, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Tea", 3], ["Cake", 4.5]):
        book.active.append(row)
    book.save(sheet := tmp_path / "costs.xlsx")
    tab = open_tab(gateway)
    attach(tab, sheet)
    tab.send("Add a total")
    turn = Turn(model)
    (path,) = json.loads(re.search('"attachments": (.*)}</context>', turn.request.latest)[1])
    turn.use("computer_use_task", goal="Add a total to the spreadsheet")
    turn.use("open_app", path=path)
    assert "7.5" in turn.use("perform", action="fill", elementID="B3", text="=SUM(B1:B2)")
    turn.use("perform", action="shortcut", shortcut="ctrl+s")
    turn.use("perform", action="click", target='button "Use Excel*"')
    turn.use("finish", achieved=True, summary="The sum is 7.5.")
    assert runs(turn, "child.serve"), "Calc was worked without the link to its model"
    turn.request.say("I added the total.")

    changed = io.BytesIO(download(tab, sheet.name).read_bytes())
    assert openpyxl.load_workbook(changed, data_only=True).active["B3"].value == 7.5
    tab.messages.locator(".assistant").get_by_title(f"Preview {sheet.name}").click()
    expect(tab.dialog.get_by_role("row").last).to_contain_text("7.5")
    tab.press("Close", tab.dialog)
    tab.press("Step through")
    picture = tab.dialog.get_by_alt_text("after this step")
    tab.until(lambda: picture.evaluate("image => image.naturalWidth"))


def test_a_portal_outlives_the_gateway_and_a_stop_keeps_the_home(gateway, model, open_tab):
    turn = begin_turn(client := gateway.connect(), model)
    turn.use("workspace_write", path="index.html", content=PAGE)
    turn.bash("python3 -m http.server 5173 --bind 127.0.0.1", background=True)
    turn.request.say("It is being served.")
    portal = client.call("portal.open", port=5173)
    gateway.kill()
    gateway.start()

    (page := open_tab(gateway).page).goto(portal["url"])
    expect(page.get_by_role("heading")).to_have_text("From the pod")
    client = gateway.connect()
    assert client.call("environments.stop", environmentId="main")["lines"] == ['Job "python3"']
    assert pod_name("main") not in living()
    client.call("environments.start", environmentId="main")
    assert "From the pod" in begin_turn(client, model).bash("cat index.html")


def test_a_pod_is_confined_and_the_role_is_narrow(gateway, model):
    turn = begin_turn(client := gateway.connect(), model)
    status = turn.bash("cat /proc/self/status")
    for line in ("Uid:\t1000", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert line in status
    assert "No such file" in turn.bash("ls /var/run/secrets")
    assert "Read-only file system" in turn.bash("touch /var/tmp/x")
    assert "Permission denied" in turn.bash("cat /proc/1/environ")
    assert client.call("environments.details")["environments"][0]["confined"]

    pod = living()[pod_name("main")]
    gateway_end, pod_end = Identity.load().link(pod["metadata"]["annotations"][manifests.NONCE])
    assert is_let_in(pod, gateway_end)
    assert not is_let_in(pod, gateway_end._replace(own=pod_end.own))
    account = "--as=system:serviceaccount:deskhand:gateway"
    for request in ("get secrets", "create pods --subresource=exec", "list pods -n default"):
        with pytest.raises(subprocess.CalledProcessError) as refusal:
            kubectl("auth", "can-i", account, *request.split())
        assert refusal.value.output == "no\n"


def test_each_end_has_its_cause_and_the_home_lasts(gateway, model):
    turn = begin_turn(client := gateway.connect(), model)
    turn.bash("echo still here >kept.txt")

    def expect_end(cause):
        assert cause in reaching(client, "main", "unavailable")["error"]
        client.call("environments.start", environmentId="main")
        assert "still here" in turn.bash("cat kept.txt")

    kubectl("delete", "pod", pod_name("main"), "--wait=false")
    expect_end("Its pod was deleted.")
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction"}
    eviction["metadata"] = {"name": pod_name("main")}
    path = f"/api/v1/namespaces/deskhand-desktops/pods/{pod_name('main')}/eviction"
    kubectl("create", "--raw", path, "-f-", input=json.dumps(eviction))
    expect_end("Its pod was evicted. Eviction API")
    manager = "$(grep -lx openbox /proc/[0-9]*/comm | cut -d/ -f3)"
    turn.bash(f"kill -9 {manager}")
    expect_end("openbox was ended by signal 9.")


def test_pods_that_cannot_start_say_why_and_are_removed(gateway):
    pods.write_profiles(
        huge={"cpu_request": 999, "cpu_limit": 999, "start_seconds": 20, **HOMELESS},
        absent={"image": "127.0.0.1:1/absent:1", **HOMELESS},
        foreign={"namespace": "default"},
    )
    client = gateway.connect()
    huge, absent, foreign = (create(client, each) for each in ("huge", "absent", "foreign"))
    waiting = pods.changed(client, huge, lambda it: "Insufficient cpu" in it["progress"][-1])
    assert waiting["status"] == "starting"
    for name, cause in (
        (huge, "cannot be scheduled yet. 0/1 nodes"),
        (absent, "Its image cannot be pulled"),
        (foreign, "is forbidden"),
    ):
        assert cause in reaching(client, name, "error")["error"]
        eventually(lambda name=name: pod_name(name) not in living())


def test_a_restart_finds_its_pods_and_removes_only_its_own_orphans(gateway):
    client = gateway.connect()
    reaching(client, forgotten := create(client, "local"), "available")
    invoke(client, "open_app", bundleId="mousepad")
    invoke(client, "perform", action="type", text="unsaved")
    profile = profile_named("local", load_settings()).model_copy(update=HOMELESS)
    anothers = manifests.pod(forgotten, Identity(b"another Gateway"), profile, 600)
    kubectl("create", "-f-", input=json.dumps({"apiVersion": "v1", "kind": "Pod", **anothers}))
    gateway.kill()
    with closing(sqlite3.connect(database_file())) as database, database:
        database.execute("DELETE FROM environments")
    gateway.start()

    client = gateway.connect()
    assert "unsaved" in invoke(client, "read_screen_ax")
    eventually(lambda: pod_name(forgotten) not in living(), 90)
    assert "deletionTimestamp" not in living()[anothers["metadata"]["name"]]["metadata"]
    assert pod_name(forgotten) in living("persistentvolumeclaims")
    kubectl("delete", "pod", anothers["metadata"]["name"], "--wait=false")


def test_destroying_deletes_the_pod_and_its_home(gateway):
    client = gateway.connect()
    reaching(client, name := create(client, "local"), "available")
    assert living("persistentvolumeclaims")[pod_name(name)]["status"]["phase"] == "Bound"
    client.call("environments.destroy", environmentId=name)
    assert pod_name(name) not in living()
    eventually(lambda: pod_name(name) not in living("persistentvolumeclaims"), 90)
