"""A Swing app, judged by its journal."""

import re
import shutil

import pytest
from support.driver import element

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared_desktop")]


def test_fields_options_rows_and_menus(desktop):
    read = desktop.open("swing-form")
    assert 'header "Item"' in read
    assert 'row "Order 3 | new"' in read
    assert 'list "Cities" (1-' in read

    for label, text in (("Name", "Zoë"), ("Name", "Zoë 😀"), ("Count", "12"), ("Volume", "23")):
        desktop.do("fill", element(read, label), text=text)
        assert desktop.state("swing-form")[label.lower()] == text
    for label, text, key, held in (
        ("Colour", "Shade 30", "colour", "Shade 30"),
        ("Cities", "City 40", "city", "City 40"),
        ("Orders", "Order 25", "order", "25"),
    ):
        desktop.do("select", element(read, label), text=text)
        assert desktop.state("swing-form")[key] == held
    assert 'item "City 290"' in desktop.read(query="City 290")

    opened = desktop.do("double_click", element(read, "Fruit", "treeitem"))
    assert "[selected]" in desktop.do("click", element(opened, "Pear", "treeitem"))
    assert desktop.state("swing-form")["food"] == "Pear"

    desktop.do("select", text="File > Recent > Draft 20")
    assert desktop.state("swing-form")["file"] == "Draft 20"
    desktop.do("click", element(read, "File", "menu"))  # It now lies over the first field.
    desktop.do("click", element(read, "Name"))
    assert desktop.state("swing-form")["file"] == "Draft 20"
    assert 'entry "Name" = "Zoë 😀" [focused]' in desktop.read()
    question = desktop.do("click", element(read, "Ask"))
    yes = re.search(r'^button ".*@(\w+)$', question, re.MULTILINE)[1]  # In Java's language.
    assert "Back in" in desktop.do("click", yes)
    assert desktop.state("swing-form")["sure"] == "true"


def test_a_shell_is_spared_the_bridge_and_told_how_to_get_it(desktop, deskhand_home):
    assert "Picked up" not in desktop.shell("java -version 2>&1")
    source = deskhand_home / "data" / "applications" / "SwingForm.java"
    desktop.start("java", str(source), title="Swing Form")
    assert "only if it is started with JAVA_TOOL_OPTIONS=" in desktop.read()


def test_a_runtime_that_cannot_load_the_bridge_still_runs_its_app(desktop, deskhand_home):
    folder = deskhand_home / "data" / "applications"
    modules = "java.desktop,jdk.compiler"
    command = f'{shutil.which("java")} --limit-modules {modules} "{folder / "SwingForm.java"}"'
    entry = f"[Desktop Entry]\nType=Application\nName=bare-swing\nExec={command}\n"
    (folder / "bare-swing.desktop").write_text(entry)
    assert "Swing Form" in desktop.open("bare-swing")
