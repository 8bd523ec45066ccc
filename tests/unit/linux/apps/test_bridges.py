import pytest

from deskhand.linux.apps import bridges
from deskhand.linux.apps.restart_advice import restart_command


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setattr(bridges, "_PREFIX", tmp_path)

    def install(*files):
        for file in files:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).touch()

    return install


def why(monkeypatch, library):
    monkeypatch.setattr(bridges, "loaded_files", lambda pid: f"7f00 r-xp /usr/lib/{library}\n")
    return bridges.why_no_tree(1)


def test_a_bridge_that_is_not_whole_stays_off_and_its_package_is_named(install, monkeypatch):
    install("lib/x86_64-linux-gnu/gtk-2.0/modules/libgail.so", "share/java/java-atk-wrapper.jar")
    assert bridges.gtk2_variables({}) == bridges.java_variables({}) == {}
    assert "libatk-adaptor" in why(monkeypatch, "libgtk-x11-2.0.so.0")
    assert "libatk-wrapper-java-jni" in why(monkeypatch, "libawt_xawt.so")
    assert "libatk" not in why(monkeypatch, "libtk8.6.so")


def test_an_installed_bridge_adds_to_the_persons_own_options(install, monkeypatch):
    install(
        "lib64/gtk-2.0/modules/libgail.so",
        "lib64/gtk-2.0/modules/libatk-bridge.so",
        "share/java/java-atk-wrapper.jar",
        "lib/aarch64-linux-gnu/jni/libatk-wrapper.so",
    )
    own = {"GTK2_MODULES": "canberra", "JAVA_TOOL_OPTIONS": "-Xmx1g"}
    assert bridges.gtk2_variables(own) == {"GTK2_MODULES": "gail:atk-bridge:canberra"}
    assert bridges.java_variables(own)["JAVA_TOOL_OPTIONS"].endswith("AtkWrapper -Xmx1g")
    assert "GTK2_MODULES=gail:atk-bridge" in why(monkeypatch, "libgtk-x11-2.0.so.0")


@pytest.mark.parametrize(
    ("script", "is_java"),
    [
        ('exec java -cp lib Main "$@"', True),
        ('exec "$JAVA_HOME/bin/java" Main', True),
        ("run_java org.example.Main", True),
        ("# It needs no java at all.\nexec editor", False),
        ("HOME=$(javaPathHelper -h office-java 2> /dev/null)", False),
    ],
)
def test_only_a_script_that_starts_java_gets_its_bridge(tmp_path, script, is_java):
    (program := tmp_path / "app").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    assert bridges.starts_java(["env", "A=1", str(program)]) == is_java
    assert bridges.starts_java(["/opt/jdk/bin/java", "-jar", "app"])


def test_doctor_tells_what_to_install_and_then_how_to_start_the_app(install, monkeypatch):
    monkeypatch.setattr(bridges, "loaded_files", lambda pid: "/usr/lib/libgtk-x11-2.0.so.0")
    assert "libatk-adaptor" in restart_command(1, ("gimp",))
    install("lib/gtk-2.0/modules/libgail.so", "lib/gtk-2.0/modules/libatk-bridge.so")
    assert restart_command(1, ("gimp",)) == "GTK2_MODULES=gail:atk-bridge gimp"
