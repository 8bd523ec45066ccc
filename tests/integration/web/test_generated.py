"""Generated pages, judged by their DOM. scripts/generated-pages runs any range of seeds."""

import os

import pytest
from support.generated.check import faults_of


def test_generated_pages_are_read_and_worked_truly(visit, desktop, site, browser):
    first, last = map(int, os.environ.get("PAGE_SEEDS", "1 3").split())
    failed = []
    for seed, fault in faults_of(range(first, last + 1), browser, visit, desktop, site):
        print(f"\nSeed {seed}: {fault}", flush=True)
        failed.append(seed)
    assert not failed, f"{len(failed)} of {last - first + 1} seeds fail: {failed}"


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_click_after_a_scroll_does_not_go_to_the_frame_that_was_there(visit, desktop, site):
    assert not dict(faults_of([372], "chromium", visit, desktop, site))
