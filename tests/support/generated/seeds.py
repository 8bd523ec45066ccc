"""Runs a check on the seeds that scripts/generated-documents names, or on a quick sample."""

import os

from deskhand.errors import ToolError


def check_seeds(check, sample):
    first, last = map(int, os.environ.get("DOCUMENT_SEEDS", sample).split())
    failed = []
    for seed in range(first, last + 1):
        try:
            check(seed)
        except (AssertionError, ToolError) as fault:
            print(f"\nSeed {seed}: {str(fault)[:2000]}", flush=True)
            failed.append(seed)
    assert not failed, f"{len(failed)} of {last - first + 1} seeds fail: {failed}"
