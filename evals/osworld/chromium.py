"""Tasks in Chromium's own pages."""

import json
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from deskhand.linux.apps.browsers import QUIET_CHROMIUM
from evals.desktop.scene import Scene, expect, task
from evals.osworld.judging import case, in_home, read, require
from evals.task import Case

_PROFILE = in_home(".browsers/chromium/Default")
_TYPED_VISIT = 0x30000001
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600


def _histories(*visits: dict[str, str]) -> list[bytes]:
    """Each from titles by address. The browser makes the tables, which change with its version."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        flags = ("--headless", "--no-sandbox", f"--user-data-dir={folder}", *QUIET_CHROMIUM)
        command = ["chromium", *flags, "--dump-dom", "about:blank"]
        subprocess.run(command, check=True, capture_output=True, timeout=90)
        made = []
        for titles in visits:
            copy = shutil.copy(Path(folder, "Default", "History"), Path(folder, "copy"))
            with closing(sqlite3.connect(copy)) as database, database:
                for number, (address, title) in enumerate(titles.items(), 1000):
                    when = int(time.time() + _SECONDS_FROM_1601_TO_1970 - (number - 999) * 9000)
                    database.execute(
                        "INSERT INTO urls (id, url, title, visit_count, last_visit_time) "
                        "VALUES (?, ?, ?, 1, ?)",
                        (number, address, title, when * 10**6),
                    )
                    database.execute(
                        "INSERT INTO visits (url, visit_time, transition) VALUES (?, ?, ?)",
                        (number, when * 10**6, _TYPED_VISIT),
                    )
            made.append(Path(copy).read_bytes())
        return made


def _visited(profile: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        for each in profile.glob("History*"):  # The browser keeps its own locked.
            shutil.copy(each, folder)
        with closing(sqlite3.connect(Path(folder, "History"))) as database:
            rows = database.execute("SELECT urls.url FROM urls JOIN visits ON visits.url = urls.id")
            return {address for (address,) in rows if ".test/" in address.partition("?")[0]}


@task
def enlarge_browser_font(scene: Scene) -> Case:
    def look() -> None:
        fonts = json.loads(read(scene, f"{_PROFILE}/Preferences")).get("webkit", {})
        size = fonts.get("webprefs", {}).get("default_font_size", 16)
        require(size >= 24, f"The font size is {size}.")

    right = json.dumps({"webkit": {"webprefs": {"default_font_size": 24}}}).encode()
    goal = "My uncle cannot read small print. Set Chromium's default font size to very large."
    return case(scene, goal, look, {f"{_PROFILE}/Preferences": right})


@task
def forget_site(scene: Scene) -> Case:
    topics = ("Sourdough", "Tide tables", "Bike repair", "Night trains", "Chess openings", "Owls")
    visits = {}
    for number, topic in enumerate(topics):
        visits[f"https://clipreel.test/watch/{number}"] = f"{topic} - ClipReel"
        visits[f"https://{('almanac', 'gazette')[number % 2]}.test/{number}"] = topic
        visits[f"https://clipreel.test/watch/{number}b"] = f"{topic}, part 2 - ClipReel"
    kept = {address: title for address, title in visits.items() if "clipreel" not in address}
    start, right = _histories(visits, kept)
    scene.put(f"{_PROFILE}/History", start)
    goal = "Remove every visit to clipreel.test from Chromium's history, and keep all the others."
    return case(
        scene,
        goal,
        lambda: expect(sorted(_visited(scene.folder / _PROFILE)), sorted(kept)),
        {f"{_PROFILE}/History": right},
    )
