from deskhand.agent.task.repetition import STOP_AT, Repetition


def test_a_long_text_that_grows_out_of_view_is_news(form, desktop):
    repetition = Repetition()
    for _ in range(STOP_AT):
        form["Notes"].value += "More."
        repetition.note("read_screen_ax", {}, desktop.send("read_screen_ax", {}))
    assert repetition.steps_without_news == 0
    repetition.note("read_screen_ax", {}, desktop.send("read_screen_ax", {}))
    assert repetition.steps_without_news == 1
