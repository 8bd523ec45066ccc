"""GTK 2 and Swing reach the accessibility bus only through packages of their own."""

import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_PREFIX = Path("/usr")
_LIBRARY_FOLDERS = ("lib/*-linux-*", "lib64", "lib")
_JAVA_OPTIONS = "JAVA_TOOL_OPTIONS"
_STARTS_JAVA = re.compile(
    rb"""^[^#\n]*?((?<![^\s/"'(=])java(?![^\s"'])|\.jar\b|JAVACMD|run_java)""", re.MULTILINE
)
_LONGEST_SCRIPT = 64_000


class Bridge(NamedTuple):
    toolkit: str
    packages: tuple[str, ...]
    assignments: str
    """The variables that switch it on, for a shell. Empty while it is not installed."""


def gtk2_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Not GTK_MODULES, of which every GTK 3 app would complain."""
    modules = (_library(f"gtk-2.0/modules/lib{name}.so") for name in ("gail", "atk-bridge"))
    names = f"gail:atk-bridge:{environment.get('GTK2_MODULES', '')}"
    return {"GTK2_MODULES": names.rstrip(":")} if all(modules) else {}


def java_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Only for apps in Java, since every Java command prints these options as it starts."""
    jar = _first("share/java/java-atk-wrapper.jar") or _library("java-atk-wrapper/*.jar")
    library = _library("jni/libatk-wrapper.so") or _library("java-atk-wrapper/libatk-wrapper.so")
    if not (jar and library):
        return {}
    options = (
        f"-Xbootclasspath/a:{jar}",
        # Only the distribution's own Java has the library in its folder. This adds to that.
        f"-Dsun.boot.library.path={library.parent}",
        "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
        environment.get(_JAVA_OPTIONS, ""),
    )
    return {_JAVA_OPTIONS: " ".join(options).strip()}


def starts_java(command: Sequence[str]) -> bool:
    """By itself, through a script, or with a runtime that it brings along."""
    if _STARTS_JAVA.search(" ".join(command).encode(errors="replace")):
        return True
    for word in command:
        with suppress(OSError), Path(shutil.which(word) or "").resolve().open("rb") as file:
            if file.read(2) == b"#!" and _STARTS_JAVA.search(file.read(_LONGEST_SCRIPT)):
                return True
            if (Path(file.name).parent.parent / "lib/runtime/lib/libawt.so").exists():
                return True
    return False


def needed_by(loaded: str) -> Bridge | None:
    """For a process that has loaded these files."""
    if "/libawt_xawt.so" in loaded:
        return Bridge("Java", ("libatk-wrapper-java-jni",), _assignments(java_variables({})))
    if "/libgtk-x11-2.0.so" in loaded:
        packages = "libatk-adaptor", "libgail-common"
        return Bridge("GTK 2", packages, _assignments(gtk2_variables({})))
    return None


def why_no_tree(pid: int) -> str:
    """For an app that is not on the bus."""
    if not (bridge := needed_by(loaded_files(pid))):
        return "its toolkit has no accessibility support, or it was started without"
    if bridge.assignments:
        return f"a {bridge.toolkit} app has one only if it is started with {bridge.assignments}"
    packages = " and ".join(bridge.packages)
    return f"a {bridge.toolkit} app has one only if it is opened with {packages} installed"


def loaded_files(pid: int) -> str:
    with suppress(OSError):
        return Path(f"/proc/{pid}/maps").read_text(errors="replace")
    return ""


def _assignments(variables: Mapping[str, str]) -> str:
    return " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())


def _library(pattern: str) -> Path | None:
    return next(filter(None, (_first(f"{each}/{pattern}") for each in _LIBRARY_FOLDERS)), None)


def _first(pattern: str) -> Path | None:
    return next(_PREFIX.glob(pattern), None)
