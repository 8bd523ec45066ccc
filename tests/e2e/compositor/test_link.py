"""The link to a real compositor: GNOME Shell's extension, and KWin's script."""

import base64
import io
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from PIL import Image
from support.compositor_client import COMMAND, CompositorClient
from support.compositors import CompositorSession
from support.homes import new_home
from support.person import CONTROL, EDITOR, SHIFT
from support.waiting import eventually

THEIRS = "The person's editor"
ALT, SUPER, TAB, ENTER, PAGE_UP, PAGE_DOWN, A, Q = 64, 133, 23, 36, 112, 117, 38, 24
INSTALL = f"from deskhand.linux.wayland.compositor.installation import *; install({COMMAND})"
only_gnome = pytest.mark.parametrize("person", ["gnome-shell"], indirect=True, scope="module")
both_kinds = pytest.mark.parametrize(
    "backend", [pytest.param("wayland", marks=pytest.mark.slow), "x11"]
)


@pytest.fixture(
    scope="module", params=["gnome-shell", pytest.param("kwin", marks=pytest.mark.slow)]
)
def person(request):
    def prepare(session):
        if request.param == "gnome-shell":
            session.run(sys.executable, "-c", INSTALL)
        session.environment["QT_FORCE_STDERR_LOGGING"] = "1"

    with (
        new_home() as home,
        closing(CompositorSession(home / "person", request.param, prepare)) as session,
    ):
        session.name, session.link = request.param, CompositorClient(session)
        yield session
        log = (session.home / "compositor.log").read_text()
        assert "deskhand@" not in log, log
        assert "kwin.js" not in log, log


@pytest.fixture
def link(person):
    assert person.link.ask("keep")
    yield person.link
    person.link.ask("rest")


@pytest.fixture
def start(person, link):
    """Starts an app with no tie to the link's process, as D-Bus would."""
    apps = {}

    def start(title, backend="wayland"):
        program = ("/usr/bin/python3", "-B", EDITOR.with_name("intruder.py"), title)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        apps[title] = person.start("env", f"GDK_BACKEND={backend}", *program, **pipes)
        eventually(lambda: link.windows().get(title, {"bounds": [0]})["bounds"][-1])
        return apps[title]

    yield start
    # The active one last, or the compositor may offer the focus to a window that is dying too.
    for title in sorted(apps, key=[active(link)].count):
        apps[title].kill()
        apps[title].wait()
        eventually(lambda title=title: title not in link.windows())
    eventually(lambda: list(link.windows()) == [THEIRS] and link.windows()[THEIRS]["active"])
    (person.home / "intruder.jsonl").unlink(missing_ok=True)


def tell(app, order):
    app.stdin.write(f"{order}\n".encode())
    app.stdout.readline()


def active(link):
    return next((title for title, window in link.windows().items() if window["active"]), None)


def has_order(link, titles):
    with suppress(AssertionError):
        eventually(lambda: list(link.windows()) == titles)
    assert list(link.windows()) == titles


def gets_a_key(person):
    before = person.received("key")
    person.tap(A)
    person.has_received("key", [*before, "a"])
    return not person.journal("intruder")


def picture(link, title):
    png = link.ask("capture", link.windows()[title]["number"])
    return png and Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")


def switch_to(person, title):
    """By Alt+Tab. A bare KWin has no shortcuts, so there it is told as by a task bar."""
    if person.name == "kwin":
        script = person.home / f"{secrets.token_hex()}.js"
        script.write_text(
            "const all = (workspace.windowList || workspace.clientList)();"
            "workspace[workspace.windowList ? 'activeWindow' : 'activeClient'] = "
            f"Array.from(all).find((each) => each.caption === '{title}');"
        )
        call = ("gdbus", "call", "--session", "-d", "org.kde.KWin", "-o", "/Scripting", "-m")
        person.run(*call, "org.kde.kwin.Scripting.loadScript", script)
        person.run(*call, "org.kde.kwin.Scripting.start")
        return
    press(person, ALT, TAB)


def press(person, *chord):
    for keycode in chord:
        person.key(keycode, True)
    for keycode in reversed(chord):
        person.key(keycode, False)


@both_kinds
def test_launches_and_dialogs_stay_behind_and_are_listed(person, link, start, backend):
    first = start("First", backend)
    assert gets_a_key(person)
    start("Second", backend)
    tell(first, "present")
    assert gets_a_key(person)
    tell(first, "ask")
    eventually(lambda: link.windows().get("Question", {"bounds": [0]})["bounds"][-1])
    assert gets_a_key(person)

    order = [THEIRS, "Second", "Question", "First"]
    if person.name == "kwin" and backend == "x11":
        order = [THEIRS, "Question", "Second", "First"]
    elif person.name == "kwin" and " 5." in person.run(person.home / "kwin_wayland", "--version"):
        order = [THEIRS, "Question", "First", "Second"]  # Its scripts cannot restack.
    has_order(link, order)
    windows = link.windows()
    assert active(link) == THEIRS
    assert windows["First"]["pid"] == first.pid
    assert windows["First"]["native"] == (backend == "wayland")
    assert backend == "wayland" or windows["First"]["number"] in person.x_windows()
    assert windows["Question"]["owner"] == windows["First"]["number"]
    assert windows["Question"]["dialog"]
    assert not windows["First"]["dialog"]

    tell(first, "answer")
    eventually(lambda: "Question" not in link.windows())
    assert gets_a_key(person)


@both_kinds
def test_the_person_still_switches_windows(person, link, start, backend):
    losses = link.ask("losses")
    link.ask("keep", start("First", backend).pid)

    switch_to(person, "First")
    eventually(lambda: active(link) == "First")
    start("Second", backend)
    person.tap(A)
    assert eventually(lambda: person.journal("intruder")) == [{"key": "a"}]
    has_order(link, ["First", "Second", THEIRS])
    assert active(link) == "First"

    person.move(1400, 850)
    person.click()
    eventually(lambda: active(link) == THEIRS)
    has_order(link, [THEIRS, "First", "Second"])
    assert link.ask("losses") == losses


def test_a_focus_that_cannot_be_given_back_is_counted(person, link, start):
    losses, first = link.ask("losses"), start("First", "x11")
    switch_to(person, "First")
    eventually(lambda: active(link) == "First")
    tell(first, "refuse focus")

    start("Second")

    eventually(lambda: link.ask("losses") > losses, 8)
    assert (active(link), link.ask("losses")) == ("Second", losses + 1)


@only_gnome
def test_a_covered_window_is_captured_as_it_is_now(link, start):
    app = start("First")
    assert picture(link, "First").getpixel((200, 200)) == (0, 255, 0)
    tell(app, "#0000ff")
    image = picture(link, "First")
    assert image.getpixel((200, 200)) == image.getpixel((2, 200)) == (0, 0, 255)
    assert list(image.size) == link.windows()["First"]["bounds"][2:]

    tell(app, "minimise")
    eventually(lambda: link.windows()["First"]["minimised"])
    assert picture(link, "First") is None
    assert link.ask("capture", 999_999) is None


@only_gnome
def test_no_other_program_is_answered(person, link, tmp_path):
    number = str(link.windows()[THEIRS]["number"])
    call = ["gdbus", "call", "--session", "-d", "org.gnome.Shell", "-o", "/org/deskhand/Shell"]
    for method, *arguments in (["Capture", number], ["List"], ["KeepFocus", "[1]"]):
        command = [*call, "-m", f"org.deskhand.Shell1.{method}", *arguments]
        done = subprocess.run(command, env=person.environment, capture_output=True, text=True)
        assert "AccessDenied" in done.stderr
        assert not done.stdout

    def lists(*command, **options):
        options |= {"env": person.environment, "capture_output": True, "text": True}
        done = subprocess.run(command, input='["list"]\n', timeout=60, **options)
        assert THEIRS in done.stdout or "'NoneType' object has no attribute 'stack'" in done.stderr
        return THEIRS in done.stdout

    assert lists(*COMMAND)
    assert not lists(*COMMAND[:2], shutil.copy(COMMAND[2], tmp_path))
    assert not lists("bwrap", "--dev-bind", "/", "/", *COMMAND)
    (tmp_path / "bin").mkdir()
    another_python = shutil.copy(sys.executable, tmp_path / "bin")
    shutil.copy(f"{sys.prefix}/pyvenv.cfg", tmp_path)
    (tmp_path / "lib").symlink_to(f"{sys.prefix}/lib")
    assert not lists(another_python, *COMMAND[1:])


@pytest.mark.slow
@both_kinds
def test_a_dialog_of_the_app_that_they_are_in_is_theirs(person, link, start, backend):
    first = start("First", backend)
    switch_to(person, "First")
    eventually(lambda: active(link) == "First")

    tell(first, "ask")
    eventually(lambda: active(link) == "Question")
    start("Second", backend)
    has_order(link, ["Question", "First", "Second", THEIRS])
    tell(first, "answer")
    eventually(lambda: active(link) == "First")


@pytest.mark.slow
@only_gnome
def test_so_is_what_it_starts_as_a_terminal_would(person, link, start):
    first = start("First")
    switch_to(person, "First")
    eventually(lambda: active(link) == "First")
    tell(first, "start")
    eventually(lambda: active(link) == "Child")


@pytest.mark.slow
@only_gnome
def test_an_app_that_they_start_in_the_overview_is_theirs(person, link):
    person.tap(SUPER)
    eventually(lambda: picture(link, THEIRS) is None)
    for keycode in (58, 32, 30, 39, 26, 33):  # mousep
        person.tap(keycode)
    # The Shell drops an Enter that comes before its search has a result.
    eventually(lambda: picture(link, THEIRS) or person.tap(ENTER))

    title = eventually(lambda: "Mousepad" in (active(link) or "") and active(link))
    has_order(link, [title, THEIRS])
    press(person, CONTROL, Q)
    has_order(link, [THEIRS])


@pytest.mark.slow
@only_gnome
@both_kinds
def test_an_app_cannot_pull_them_back_to_its_workspace(person, link, start, backend):
    first = start("First", backend)
    press(person, SUPER, SHIFT, PAGE_DOWN)
    eventually(lambda: link.windows()["First"]["elsewhere"])

    assert picture(link, "First") is None
    tell(first, "present")
    tell(first, "ask")
    eventually(lambda: "Question" in link.windows())
    assert gets_a_key(person)
    assert not link.windows()[THEIRS]["elsewhere"]
    press(person, SUPER, SHIFT, PAGE_UP)
    eventually(lambda: not link.windows()["First"]["elsewhere"])


@pytest.mark.slow
def test_the_watch_lapses_by_itself(person, link, start):
    link.ask("rest")

    def gets_the_focus():
        app = start("First", "x11")
        time.sleep(2)  # The pace of the tries.
        has_it = active(link) == "First"
        app.kill()
        has_order(link, [THEIRS])
        return has_it

    assert not gets_the_focus()
    eventually(gets_the_focus, 90)
