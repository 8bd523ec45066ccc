"""How the agent's browser is started: a profile of its own, no first run, no background traffic."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

import psutil

from deskhand.linux.apps.entries import AppEntry
from deskhand.linux.private.home import SKELETON

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
FIREFOXES = ("firefox", "firefox-esr")

# Firefox heeds the preference that silences Remote Settings only with this.
VARIABLES = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}

_SNAPS = "/snap/bin/"
_PROFILES = ".browsers"
_NOWHERE = "http://127.0.0.1:9/"
_AWAKE = "--disable-backgrounding-occluded-windows"
_ACCESSIBLE = ("--force-renderer-accessibility", _AWAKE)
_PIPED = (
    "--remote-debugging-pipe",
    # Or pages see `navigator.webdriver`, and some then let no person sign in.
    "--disable-blink-features=AutomationControlled",
    # Or reading its own controls turns on the tree of every page too.
    "--disable-platform-accessibility-integration",
    _AWAKE,
)
_ON_DESCRIPTORS_3_AND_4 = ("sh", "-c", 'exec "$@" 3<&1 4>&1 >&2', "sh")
_READABLE_FILE_DIALOG = "--gtk-version=4"
QUIET_CHROMIUM = (
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-search-engine-choice-screen",
    "--password-store=basic",
    "--disable-gpu",
    "--disable-smooth-scrolling",
    "--force-prefers-reduced-motion",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-breakpad",
    "--disable-domain-reliability",
    "--no-pings",
    "--disable-default-apps",
    "--disable-component-extensions-with-background-pages",
    # Or a dialog silently drops the clicks of its first half second.
    "--disable-input-event-activation-protection",
    (
        "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,"
        "NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,AimServerEligibilityEnabled,"
        "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
    ),
    # These services have no switch, only an address.
    *(f"--{name}={_NOWHERE}" for name in ("gaia-url", "gcm-checkin-url")),
    f"--component-updater=url-source={_NOWHERE}",
    "--test-type",  # Hides the bar that warns of these flags.
)
_CHROMIUM_PREFERENCES = {
    "credentials_enable_service": False,
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "browser": {"custom_chrome_frame": False, "enable_spellchecking": False},
    "download_bubble": {"partial_view_enabled": False},
    "net": {"network_prediction_options": 2},
    "profile": {"password_manager_leak_detection": False},
    "safebrowsing": {"enabled": False},
    "search": {"suggest_enabled": False},
    "signin": {"allowed": False, "allowed_on_next_startup": False},
}


def is_browser(entry: AppEntry) -> bool:
    return entry.program in CHROMIUMS + FIREFOXES


def is_snap(entry: AppEntry) -> bool:
    """A snap cannot use our profile, which is in a hidden folder, nor start in a sandbox."""
    if any(word.startswith(_SNAPS) for word in entry.command):
        return True
    # Ubuntu's packages of these names hold a script that starts the snap.
    program = shutil.which(entry.command[0]) or ""
    with suppress(OSError), Path(program).open("rb") as file:
        return program.startswith(_SNAPS) or _SNAPS.encode() in file.read(4096)
    return False


def runs_with_our_profile(pid: int, home: Path) -> bool:
    try:
        return str(home / _PROFILES) in " ".join(psutil.Process(pid).cmdline())
    except psutil.Error:
        return False


def command_for(
    entry: AppEntry, home: Path, urls: list[str], new_window: bool, is_piped: bool = False
) -> list[str]:
    """For any app. Browsers get their profile, and Electron apps their switch for accessibility.

    A piped Chromium speaks the DevTools protocol on the command's output, which must be a socket.
    """
    profile = home / _PROFILES / entry.program
    if entry.program in FIREFOXES:
        profile.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(SKELETON / "firefox.js", profile / "user.js")
        tabs = [word for url in urls for word in ("--new-tab", url)]
        if new_window:
            tabs = ["--new-window", *(tabs[1:] or ["about:blank"])]
        return [*entry.command, "--profile", str(profile), *tabs]
    if entry.program in CHROMIUMS:
        preferences = profile / "Default" / "Preferences"
        if not preferences.exists():
            preferences.parent.mkdir(parents=True, exist_ok=True)
            preferences.write_text(json.dumps(_CHROMIUM_PREFERENCES))
            # It saves what open forms hold there, revealed passwords too, and has no switch for it.
            preferences.with_name("Sessions").symlink_to(os.devnull)
        as_root = ("--no-sandbox",) if os.geteuid() == 0 else ()  # Or it refuses to start.
        flags = (
            *(_PIPED if is_piped else _ACCESSIBLE),
            *QUIET_CHROMIUM,
            *as_root,
            f"--user-data-dir={profile}",
            *["--new-window"] * new_window,
        )
        start = (*_ON_DESCRIPTORS_3_AND_4 * is_piped, *entry.command)
        return [*start, *flags, _READABLE_FILE_DIALOG, *(urls or ["about:blank"])]
    folder = Path(shutil.which(entry.command[0]) or "").resolve().parent
    command = [*entry.command, *(_ACCESSIBLE if (folder / "resources.pak").exists() else ())]
    if entry.file_position:
        # Every app takes a path. It is absolute, so none takes it for an option.
        paths = [os.fsdecode(unquote_to_bytes(url.removeprefix("file://"))) for url in urls]
        command[entry.file_position : entry.file_position] = paths
    return command
