"""`open_app` with a path."""

import pytest
from support.commands import install_app
from support.driver import window_id
from support.pdf import write_pdf

pytestmark = pytest.mark.usefixtures("english")


def opened(desktop, path, app=None):
    reply = desktop.call("open_app", path=str(path), bundleId=app)
    assert "may not have opened" not in reply
    return reply


def test_each_file_shows_in_its_usual_app_whatever_its_name(desktop, tmp_path):
    desktop.call("list_windows")
    desktop.workspace.mkdir(exist_ok=True)
    odd = "--version $(touch ran) %U #é.txt"
    (desktop.workspace / odd).write_text("first of all")
    for folder in ("may", "june"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "notes.txt").write_text(f"notes of {folder}")

    assert "first of all" in opened(desktop, odd)
    assert "notes of may" in opened(desktop, tmp_path / "may/notes.txt")
    assert "notes of june" in opened(desktop, "june/notes.txt")
    for _ in range(2):
        assert "notes of may" in opened(desktop, f"{tmp_path.name}/may/notes.txt", "mousepad")
    assert "notes.txt" in opened(desktop, "june")
    assert not (desktop.workspace / "ran").exists()


def test_no_file_is_run_and_no_blocked_app_starts(deskhand_home, desktop, tmp_path):
    ran = tmp_path / "ran"
    script, launcher, program = (tmp_path / name for name in ("go.sh", "go.desktop", "go"))
    script.write_text(f"#!/bin/sh\ntouch {ran}\n")
    launcher.write_text(f"[Desktop Entry]\nType=Application\nName=Go\nExec=touch {ran}\n")
    program.write_bytes(b"\x7fELF\x02\x01\x01" + bytes(9) + b"\x02\x00" + bytes(50))
    for each in (script, launcher, program):
        each.chmod(0o755)
    (tmp_path / "vault.kdbx").write_bytes(bytes(8))
    install_app(deskhand_home, "runner", 'exec "$1"', "%f", MimeType="application/x-shellscript;")

    def refusal(code, path, app=None):
        return desktop.fails(code, "open_app", path=str(path), bundleId=app)

    assert "might run it" in refusal("INVALID_ARGUMENT", script, "runner")
    assert "takes no file" in refusal("INVALID_ARGUMENT", script, "xterm")
    assert "is a program" in refusal("DENIED", program)
    assert "KeePassXC" in refusal("BLOCKED_APP", "vault.kdbx")
    assert "KeePassXC" in refusal("BLOCKED_APP", script, "keepassxc")
    assert "(0 total)" in desktop.call("list_windows")
    assert "#!/bin/sh" in opened(desktop, script)
    assert "[Desktop Entry]" in opened(desktop, launcher)
    assert 'This is the folder of "go.sh"' in opened(desktop, script, "thunar")
    assert not ran.exists()


def test_an_import_dialog_is_what_shows_and_then_the_sheet(desktop, tmp_path):
    (tmp_path / "costs.csv").write_text("item,cost\nrope,12\n")
    (tmp_path / "letter.rtf").write_text(r"{\rtf1 Dear Ada}")
    (tmp_path / "more.csv").write_text("item,cost\ntar,3\n")
    for name in ("costs.csv", "more.csv"):
        assert "Text Import" in opened(desktop, name)
        desktop.call("perform", target='button "OK"', expect=f'new window "{name}*"')
    assert "Dear Ada" in opened(desktop, "letter.rtf", "libreoffice-calc")
    sheet = opened(desktop, "costs.csv")

    assert "rope" in sheet
    assert window_id(desktop.read()) == window_id(sheet)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "app", "shown"),
    [
        ("page.html", None, 'heading "Tide {}"'),
        ("page.html", "firefox", 'heading "Tide {}"'),
        ("page.html", "featherpad", "h1>Tide {}"),
        ("page.html", "org.gnome.TextEditor", "h1>Tide {}"),
        ("report.pdf", None, "Tide {}"),
        ("photo.png", None, "{}photo"),
        ("shape.svg", "inkscape", "{}shape.svg"),
    ],
)
def test_a_first_file_a_second_and_the_first_again(desktop, tmp_path, name, app, shown):
    from PIL import Image

    for word in ("low", "high"):
        (tmp_path / f"{word}page.html").write_text(f"<h1>Tide {word}</h1>")
        (tmp_path / f"{word}shape.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
        write_pdf(tmp_path / f"{word}report.pdf", [[f"Tide {word}"]])
        Image.new("RGB", (20, 20)).save(tmp_path / f"{word}photo.png")
    for word in ("low", "high", "low"):
        assert shown.format(word) in opened(desktop, word + name, app)
