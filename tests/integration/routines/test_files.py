"""Routines that open a file, hold keys and export."""

import pytest

import deskhand
from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse


def test_a_recording_opens_and_exports_other_files_again_and_again(portal, desktop, tmp_path):
    months = ("may", "june", "july")
    for month in months:
        (tmp_path / f"{month}.txt").write_text(f"Notes of {month}")

    async def record_and_replay():
        async with deskhand.connect() as own:
            async with own.recording({"month": "may"}) as recorded:
                await own.open_app(path="may.txt")
                await own.perform(action="export", target="entry", text="copy of may.txt")
            text = write(recorded.draft.routine)
            assert "open-file: ${month}.txt\n    with: org.xfce.mousepad\n" in text
            routine = parse(text, "copy")
            return [await own.routine(routine, {"month": each}) for each in (*months[1:], "june")]

    *fresh, repeated = portal.call(record_and_replay)

    assert [each.achieved for each in fresh] == [True, True], fresh
    assert "is there already" in repeated.text
    for month in months:
        assert (desktop.workspace / f"copy of {month}.txt").read_text() == f"Notes of {month}"


@pytest.mark.slow
def test_a_file_that_was_open_before_gets_no_input(portal, desktop, tmp_path):
    (tmp_path / "notes.txt").write_text("Saved")
    desktop.call("open_app", path="notes.txt")
    desktop.do("fill", target="entry", text="Not saved")
    routine = parse("version: 2\nsteps:\n  - open-file: notes.txt\n  - press: ctrl+s\n", "save")

    async def replay():
        async with deskhand.connect() as own:
            return await own.routine(routine)

    assert "is open already" in portal.call(replay).text
    assert (tmp_path / "notes.txt").read_text() == "Saved"
