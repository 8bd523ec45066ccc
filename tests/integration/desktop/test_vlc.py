"""VLC, judged by what it tells over MPRIS."""

import wave

import pytest
from support.driver import element, window_id
from support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("english")]


def seconds_played(desktop):
    answer = desktop.shell(
        "dbus-send --session --print-reply --dest=org.mpris.MediaPlayer2.vlc "
        "/org/mpris/MediaPlayer2 org.freedesktop.DBus.Properties.Get "
        "string:org.mpris.MediaPlayer2.Player string:Position"
    )
    return int(answer.split()[-1]) // 1_000_000


def open_file(desktop, path):
    chooser = desktop.do("shortcut", shortcut="ctrl+o")
    assert "is now your target" in chooser
    return desktop.do("type", text=f"{path}\n")


def test_opening_seeking_and_an_error(desktop):
    read = desktop.open("vlc")
    seek = element(read, "", "slider")
    with wave.open(str(desktop.home / "long.wav"), "w") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 600)
    back = open_file(desktop, desktop.home / "long.wav")
    assert window_id(back.partition("Back in")[2]) == window_id(read)
    desktop.call("wait", until="10:00")

    desktop.do("fill", seek, text="2500")
    eventually(lambda: 149 <= seconds_played(desktop) < 160)
    desktop.do("shortcut", shortcut="space")
    desktop.do("fill", seek, text="5000")
    eventually(lambda: seconds_played(desktop) in (299, 300, 301))

    dialog = desktop.do("shortcut", shortcut="ctrl+t")
    desktop.do("fill", element(dialog, "Go to time", "date"), text="00:07:20")
    desktop.do("click", element(dialog, "Go", "button"))
    eventually(lambda: seconds_played(desktop) == 440)

    (desktop.home / "bad.mp4").write_text("No film")
    assert "unable to open" in open_file(desktop, desktop.home / "bad.mp4")


def test_a_click_is_not_lost_to_a_list_of_completions(desktop):
    desktop.call("open_app", bundleId="vlc")
    (path := desktop.workspace / "song.mp3").touch()
    steps = [
        {"shortcut": "ctrl+r"},
        {"target": "Add*"},
        {"action": "fill", "target": "File name", "text": str(path)},
        {"target": 'button "Open"', "expect": "closed"},
    ]
    assert "song.mp3" in desktop.call("perform_sequence", steps=steps)


def test_a_search_says_that_it_could_not_look_into_rows_with_no_names(desktop):
    desktop.open("vlc")
    desktop.do("select", text="View > Playlist")
    assert "No match in what could be searched" in desktop.read(query="Media Library")


def test_a_state_that_only_an_icon_shows_is_not_told_as_no_change(desktop):
    stop = element(desktop.open("vlc"), "Stop playback", "button")
    eventually(lambda: "no change was seen" in desktop.do("click", stop))  # Its cone fades in.
    loop = {"target": 'checkbox "Click to toggle between loop*"'}
    for step in (loop, {"shortcut": "l"}):
        every, one, none = (desktop.call("perform", **step) for _ in range(3))
        assert "[checked]" in every
        assert "Only its pixels changed" in one
        assert "no longer checked" in none


def test_fields_in_a_group_box_are_named_by_the_labels_beside_them(desktop):
    desktop.open("vlc")
    desktop.do("shortcut", shortcut="ctrl+p")
    page = desktop.call("perform", target='checkbox "Video"')
    assert element(page, "Deinterlacing", "combobox")
    assert element(page, "Force Aspect Ratio", "entry")
