"""Prints what one desktop in a pod costs, for the sizing in docs/kubernetes.md."""

import itertools
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from e2e.cluster.pods import begin_turn, invoke, pod_name
from playwright.sync_api import expect
from support.driver import element

SECONDS, STEP_SECONDS = 20, 2
PAGE = "<title>Notes</title><label>Note <input></label>" + "".join(
    f"<p>{f'Paragraph {number} has some plain words. ' * 12}" for number in range(300)
)


def cpu_seconds(processes):
    return sum(sum(each.cpu_times()[:4]) for each in processes)


def traffic(desktop):
    lines = Path(f"/proc/{desktop.pid}/net/dev").read_text().splitlines()
    counters = next(line for line in lines if "eth0:" in line).split()
    return int(counters[1]) + int(counters[9])


def process_one():
    for each in psutil.process_iter():
        with suppress(psutil.Error):
            if each.environ().get("HOSTNAME") == pod_name("main"):
                return each
    raise AssertionError("the pod has no process")


@pytest.mark.timeout(600)
def test_one_desktop(gateway, model, open_tab):
    client, server = gateway.connect(), psutil.Process(gateway.process.pid)
    turn = begin_turn(client, model)
    turn.use("workspace_write", path="index.html", content=PAGE)
    desktop = process_one()

    def family():
        return [desktop, *desktop.children(recursive=True)]

    def counters():
        return time.monotonic(), cpu_seconds(family()), cpu_seconds([server]), traffic(desktop)

    def measure(state, step=lambda: None):
        before = counters()
        for _ in range(SECONDS // STEP_SECONDS):
            due = time.monotonic() + STEP_SECONDS
            step()
            time.sleep(max(0, due - time.monotonic()))
        seconds, pod, ours, sent = (b - a for a, b in zip(before, counters(), strict=True))
        pss = sum(each.memory_full_info().pss for each in family())
        print(
            f"\n{state}: {pss / 2**20:.0f} MiB PSS, {pod / seconds:.1%} of a core, "
            f"{sent / seconds / 1000:.2f} kB/s. Gateway: {ours / seconds:.1%}, "
            f"{server.memory_full_info().pss / 2**20:.0f} MiB, {server.num_fds()} descriptors. "
            f"Over {seconds:.0f} s."
        )

    measure("No app")
    turn.bash("python3 -m http.server 8000 --bind 127.0.0.1", background=True)
    turn.bash("until (: </dev/tcp/127.0.0.1/8000) 2>/dev/null; do sleep 0.1; done")
    note = element(invoke(client, "open_urls", urls=["http://127.0.0.1:8000/"]), "Note", "entry")
    numbers = itertools.count()

    def work():
        text = f"Note number {next(numbers)}"
        assert text in invoke(client, "perform", action="fill", elementID=note, text=text)

    measure("Chromium, at work", work)
    tab = open_tab(gateway)
    tab.press("Desktop")
    expect(tab.pane("desktop").get_by_role("status")).to_have_text(["Watching"])
    measure("Chromium, at work and watched", work)
    measure("Chromium, scrolling and watched", lambda: invoke(client, "scroll", pages=1))
    tab.page.close()
    measure("Chromium, idle")
