"""Tasks in VLC."""

import math
import re
import struct

from evals.desktop.scene import FOLDER, Scene, task
from evals.osworld import pictures
from evals.osworld.judging import case, in_home, read, require, same, saved
from evals.task import Case

_SETTINGS = in_home(".config/vlc/vlcrc")
_SECONDS, _RATE = 6, 44100
_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)


def _chunk(name: bytes, *parts: bytes) -> bytes:
    content = b"".join(parts)
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def _video() -> bytes:
    """An AVI file of one picture a second, and a tone."""
    frame = saved(pictures.landscape(320, 240), "JPEG")
    tone = struct.pack(f"<{_RATE}h", *(int(9000 * math.sin(n / 16)) for n in range(_RATE)))

    def stream(kind: bytes, rate: int, sample: int, layout: bytes) -> bytes:
        head = struct.pack("<8s12xII4xI8xI8x", kind, 1, rate, rate * _SECONDS, sample)
        return _chunk(b"LIST", b"strl", _chunk(b"strh", head), _chunk(b"strf", layout))

    headers = (
        _chunk(b"avih", struct.pack("<I8xII4xI4xII16x", 10**6, 0x10, _SECONDS, 2, 320, 240)),
        stream(b"vidsMJPG", 1, 0, struct.pack("<IIIHH4s20x", 40, 320, 240, 1, 24, b"MJPG")),
        stream(b"auds", _RATE, 2, struct.pack("<HHIIHHH", 1, 1, _RATE, 2 * _RATE, 2, 16, 0)),
    )
    movie, index = b"movi", b""
    for name, content in [(b"00dc", frame), (b"01wb", tone)] * _SECONDS:
        index += struct.pack("<4sIII", name, 0x10, len(movie), len(content))
        movie += _chunk(name, content)
    lists = _chunk(b"LIST", b"hdrl", *headers), _chunk(b"LIST", movie)
    return _chunk(b"RIFF", b"AVI ", *lists, _chunk(b"idx1", index))


def _mp3_seconds(content: bytes) -> float:
    """Of the MPEG-1 layer III frames that follow each other from the first."""
    first = re.search(rb"\xff[\xfa\xfb]", content[:4096])
    place, seconds = first.start() if first else 0, 0.0
    while head := re.match(rb"\xff[\xfa\xfb](.)", content[place : place + 3], re.S):
        bits = head[1][0]
        rate = (44100, 48000, 32000)[bits >> 2 & 3]
        place += max(1, 144_000 * _KILOBITS[bits >> 4] // rate + (bits >> 1 & 1))
        seconds += 1152 / rate
    return seconds


def _settings(content: bytes) -> dict[str, str]:
    return dict(re.findall(r"^([\w-]+)=(.*)", content.decode(), re.M))


@task
def extract_song(scene: Scene) -> Case:
    scene.put("concert.avi", _video())

    def look() -> None:
        seconds = _mp3_seconds(read(scene, "Evening Song.mp3"))
        require(abs(seconds - _SECONDS) < 1.5, f"The file holds {seconds:.1f} s of MP3 sound.")

    goal = (
        f"With VLC, save the sound of the video {FOLDER}/concert.avi as an MP3 file, "
        f'"{FOLDER}/Evening Song.mp3".'
    )
    return case(scene, goal, look, {"Evening Song.mp3": b"\xff\xfb\x90".ljust(417, b"\0") * 230})


@task
def raise_volume_limit(scene: Scene) -> Case:
    def look() -> None:
        limit = _settings(read(scene, _SETTINGS)).get("qt-max-volume")
        same({"The limit": limit}, {"The limit": "180"})

    goal = "VLC's volume control ends at 125%. Make it go up to 180%, and save that setting."
    return case(scene, goal, look, {_SETTINGS: b"[qt]\nqt-max-volume=180\n"})


@task
def allow_many_players(scene: Scene) -> Case:
    def look() -> None:
        settings = _settings(read(scene, _SETTINGS))
        require(settings.get("one-instance", "0") == "0", "VLC allows only one instance.")
        is_off = settings.get("one-instance-when-started-from-file") == "0"
        require(is_off, "VLC uses one instance when it is started from the file manager.")

    goal = (
        "I want to watch two videos at once, but each that I open from the file manager plays in "
        "the VLC that is already running. Make each get a VLC of its own, and save that setting."
    )
    return case(scene, goal, look, {_SETTINGS: b"one-instance-when-started-from-file=0\n"})
