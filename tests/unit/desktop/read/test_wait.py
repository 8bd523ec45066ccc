from support.fake.toolkit import Widget


def test_a_text_is_waited_for_until_it_comes_and_until_it_goes(backend, form, desktop):
    desktop.read()
    backend.later.append(lambda: form.add(Widget("text", "Finished")))
    assert desktop.call("wait", until="finished").startswith('"finished" is there after ')
    backend.later.append(lambda: form.remove(form["Finished"]))
    assert desktop.call("wait", gone="Finished").startswith('"Finished" is gone after ')


def test_what_is_so_already_is_not_waited_for(form, desktop):
    assert desktop.call("wait", until="Agree").startswith('"Agree" is there already.')
    assert desktop.call("wait", gone="Zebra").startswith('"Zebra" is gone already.')


def test_the_deadline_is_an_answer_and_no_error(form, desktop):
    desktop.read()
    assert desktop.call("wait", until="Zebra", milliseconds=10) == (
        'The deadline came first: "Zebra" has not appeared after 10 ms. No change seen.'
    )


def test_the_apps_dialog_counts_and_another_app_does_not(backend, form, desktop):
    desktop.read()
    backend.start("editor")
    assert "The deadline came first" in desktop.call("wait", until="Ready", milliseconds=1)
    backend.later.append(form["Ask"].on_click)
    assert '"Sure?" is there after' in desktop.call("wait", until="Sure?")


def test_with_no_tree_no_text_can_be_told_gone(form, desktop):
    form.has_tree = False
    desktop.fails("NOT_ACTIONABLE", "wait", gone="Loading")


def test_nor_in_a_window_that_opened_since_the_last_look(desktop, backend):
    backend.start("drawing")
    desktop.fails("NOT_ACTIONABLE", "wait", gone="Loading")


def test_with_no_window_only_time_can_pass(desktop):
    assert "You have no target" in desktop.call("wait", milliseconds=1)
    desktop.fails("WINDOW_NOT_FOUND", "wait", until="Ready")
