from support.driver import window_id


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
