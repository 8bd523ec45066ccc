"""GIMP, Inkscape and an export from Writer, judged by the pictures that they write."""

import pytest
from PIL import Image
from support.driver import element, window_id
from support.waiting import eventually


def test_a_welcome_screen_a_flow_box_and_a_list_at_the_screens_edge(desktop):
    welcome = desktop.open("gtk3-studio")
    read = desktop.do("click", element(welcome, "New Document"))
    assert "is now your target" in read
    desktop.do("click", element(read, "Eraser", "toggle"))
    assert desktop.state("gtk3-studio")["tool"] == "Eraser"
    for is_open in (True, False):
        desktop.do("click", element(read, "Options", "toggle"))
        assert desktop.state("gtk3-studio")["options"] is is_open

    formats = element(read, "Format", "combobox")
    png = "PNG - Portable Network Graphics"
    desktop.do("click", element(desktop.do("click", formats), png))
    assert desktop.state("gtk3-studio")["format"] == png
    desktop.do("select", formats, text="Format 3")
    desktop.do("select", formats, text="PNG")
    assert [each["format"] for each in desktop.journal("gtk3-studio")[-2:]] == ["Format 3", png]


@pytest.mark.slow
def test_a_format_is_chosen_by_its_beginning_in_writers_export(english, desktop):
    desktop.open("libreoffice-writer")
    dialog = desktop.follow(desktop.do("select", text="File > Export..."), "is now your target")
    formats = element(dialog, "Select which types of files are shown")
    assert "PNG - Portable Network Graphics" in desktop.do("select", formats, text="PNG")
    desktop.do("fill", element(dialog, "Name", "entry"), text=str(desktop.home / "page"))
    options = desktop.follow(
        desktop.do("click", element(dialog, "Export", "button")), "PNG Options"
    )
    desktop.follow(desktop.do("click", element(options, "OK")), "Back in")
    eventually((desktop.home / "page.png").exists)
    with Image.open(desktop.home / "page.png") as picture:
        assert picture.format == "PNG"


@pytest.mark.slow
def test_gimp_scales_and_exports_a_picture(english, desktop):
    read = desktop.open("gimp")
    if "version 2." in desktop.run("gimp", "--version"):
        assert element(read, "Move Tool", "toggle")
    else:  # Version 3 names no tool, and puts a welcome over its menus.
        welcome = eventually(lambda: desktop.call("list_windows").partition("Welcome to GIMP")[2])
        desktop.do("click", target='button "Close"', windowID=window_id(welcome))
    Image.new("RGB", (400, 300), "red").save(desktop.home / "in.png")
    if 'entry "Location"' not in desktop.do("shortcut", shortcut="ctrl+o"):
        desktop.do("shortcut", shortcut="ctrl+l")
    desktop.do("fill", target='entry "Location"', text=str(desktop.home / "in.png"))
    assert "400x300" in desktop.follow(desktop.do("shortcut", shortcut="enter"), "Back in")

    dialog = desktop.do("select", text="Image > Scale Image")
    desktop.do("fill", element(dialog, "Width"), text="200")
    desktop.do("click", element(dialog, "Scale", "button"))

    chooser = desktop.do("select", text="File > Export As")
    types = desktop.do("click", element(chooser, "Select File Type (By Extension)"))
    assert "PNG image" in desktop.do("select", element(types, "", "table"), text="PNG")
    desktop.do("fill", element(chooser, "Name", "entry"), text=str(desktop.home / "out.png"))
    options = desktop.do("click", element(chooser, "Export", "button"))
    # A plug-in shows it, in a process that has yet to start.
    options = desktop.follow(options, 'GNU Image Manipulation Program "Export Image as PNG"')
    options = options.partition("Export Image as PNG")[2]
    desktop.follow(desktop.do("click", element(options, "Export", "button")), "(exported)")
    assert window_id(desktop.read()) == window_id(read)
    with Image.open(desktop.home / "out.png") as picture:
        assert (picture.format, picture.size) == ("PNG", (200, 150))


@pytest.mark.slow
def test_inkscape_resizes_recolours_and_exports_a_shape(english, desktop):
    welcome = desktop.open("inkscape")
    start = desktop.do("click", element(welcome, "Time to Draw"))
    read = desktop.do("click", element(start, "New Document"))
    assert "is now your target" in read
    assert "Create rectangles" in desktop.read(query="rectangles")
    (desktop.home / "in.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100" viewBox="0 0 200 100">'
        '<rect id="box" x="10" y="10" width="50" height="40" fill="#ff0000"/></svg>'
    )
    desktop.do("shortcut", shortcut="ctrl+o")
    desktop.do("shortcut", shortcut="ctrl+l")
    desktop.follow(desktop.do("type", text=f"{desktop.home / 'in.svg'}\n"), "in.svg - Inkscape")

    objects = desktop.do("shortcut", shortcut="ctrl+shift+l")
    chosen = desktop.do("click", element(objects, "box"))
    desktop.do("fill", element(chosen, "Width of selection"), text="80")
    colours = desktop.do("shortcut", shortcut="ctrl+shift+f")
    desktop.do("fill", element(colours, "RGBA"), text="0000ffff")
    export = desktop.do("shortcut", shortcut="ctrl+shift+e")
    desktop.do("fill", element(export, "Filename"), text=str(desktop.home / "out.png"))
    desktop.follow(desktop.do("click", element(export, "Export", "button")), "exported")
    with Image.open(desktop.home / "out.png") as picture:
        assert picture.getpixel((85, 30)) == (0, 0, 255, 255)
        assert picture.getpixel((95, 30))[3] == 0
