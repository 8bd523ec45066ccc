import os

import pytest
from support.driver import window_id

from deskhand.desktop import files
from deskhand.errors import AppNotAllowed
from deskhand.ipc.protocol import Call


def test_an_app_is_started_read_and_made_the_target(backend, desktop):
    reply = desktop.open("editor")
    (editor,) = backend.open_windows
    assert window_id(reply) == f"{editor.pid}/{editor.number}"
    assert 'entry "Text"' in reply
    backend.start("form")
    assert window_id(desktop.read()) == window_id(reply)


def test_a_running_app_is_reused_and_brought_up(backend, form, desktop):
    form.minimised = True
    desktop.open("Form")
    assert backend.open_windows == [form]
    assert not form.minimised


def test_the_dialog_that_holds_an_app_is_what_is_read(form, desktop):
    form["Ask"].on_click()
    reply = desktop.open("form")
    assert "This dialog holds window" in reply
    assert 'button "Yes"' in reply


def test_an_unknown_app_starts_nothing(backend, desktop):
    desktop.fails("APP_NOT_FOUND", "open_app", bundleId="nothing")
    assert backend.open_windows == []


def test_pages_open_in_the_one_browser(backend, desktop):
    for page in ("first", "second"):
        reply = desktop.call("open_urls", urls=[f"https://shop.example/{page}"])
        assert f'heading "Welcome to {page}"' in reply
    (browser,) = backend.open_windows
    assert browser["Address"].value == "https://shop.example/second"


def test_a_page_is_read_only_once_it_has_loaded(backend, desktop):
    def finish_loading():
        browser.is_loading = False
        browser["Welcome to slow"].name = "All here"

    browser = backend.start("browser")
    browser.is_loading = True
    backend.later.append(finish_loading)
    assert "All here" in desktop.call("open_urls", urls=["https://shop.example/slow"])


@pytest.fixture
def share(desktop_state, tmp_path):
    desktop_state.workspace.mkdir()
    (folder := tmp_path / "Papers").mkdir()
    (folder / "Café costs.csv").touch()
    desktop_state.shares.append(folder)
    return folder


def test_a_file_is_found_however_its_path_is_written(desktop_state, share):
    file = share / "Café costs.csv"
    relative = (file.name, "./Café costs.csv", "Papers/Café costs.csv", "Cafe\u0301 costs.csv")
    for name in (*relative, str(file), f' "{file}"\n', file.as_uri()):
        assert files.find(desktop_state, name) == file
    (nearer := desktop_state.workspace / file.name).touch()
    assert files.find(desktop_state, file.name) == nearer


def test_a_path_that_will_not_do_starts_nothing(backend, desktop, desktop_state, share):
    (outside := share.parent / "Café costs.txt").touch()
    (share / "link").symlink_to(outside)
    os.mkfifo(share / "pipe")
    for path in (outside, share / "link", share / ".." / outside.name, "../../../etc/passwd"):
        assert "outside the workspace" in desktop.fails("DENIED", "open_app", path=str(path))
    assert "no file or folder" in desktop.fails("INVALID_ARGUMENT", "open_app", path="pipe")
    missing = desktop.fails("INVALID_ARGUMENT", "open_app", path="café costs.xlsx")
    assert missing.endswith(f'does not exist. Near matches: "{share}/Café costs.csv".')
    assert backend.open_windows == []


def test_none_of_several_files_opens_if_one_is_missing(backend, desktop, share):
    desktop.fails("INVALID_ARGUMENT", "open_app", path="Café costs.csv\nmissing.txt")
    assert backend.open_windows == []


def test_a_files_usual_app_needs_approval(backend, desktop, share):
    with pytest.raises(AppNotAllowed) as refusal:
        desktop.request(Call("open_app", {"path": "Café costs.csv"}), approved_apps=("form",))
    assert refusal.value.app_id == "editor"
    assert backend.open_windows == []
