"""What every backend does, in terms of deskhand.backend.protocols alone.

The form is the judge of every action. harnesses.py says how a backend joins in.

A backend that is `actions_only` refuses launches and every use of the hands with NOT_DELIVERED, and
changes nothing by it. It may refuse a capture with CAPTURE_FAILED. Its controls must then do the
work themselves. Any other backend may answer False from a control, as long as it did nothing.
"""

import asyncio
import io
import time
from contextlib import contextmanager

import pytest
from PIL import Image
from support.fake.apps import LONG_TEXT, PEOPLE

from deskhand.backend.keys import Chord
from deskhand.backend.types import Direction, ReadScope
from deskhand.errors import Code, ToolError

pytestmark = pytest.mark.anyio

TEXT = "Zoë ✓ 日本"


async def until(condition, seconds=30):
    """The first truthy value of an async condition. The backend's own tasks run meanwhile."""
    deadline = time.monotonic() + seconds
    while not (value := await condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        await asyncio.sleep(0.02)
    return value


async def titled(backend, title):
    await backend.refresh_windows()
    return [each for each in backend.windows() if each.title == title]


async def close_forms(harness):
    async def have_gone():
        forms = await titled(harness.backend, "Form")
        for each in forms:
            harness.end(each)
        return not forms

    await until(have_gone)


@contextmanager
def fails(backend, code):
    with pytest.raises(ToolError) as caught, backend.failures_explained():
        yield
    assert caught.value.code is code


class Form:
    def __init__(self, harness, window):
        self.harness = harness
        self.backend = harness.backend
        self.window = window

    async def elements(self):
        return await self.backend.elements(self.window)

    async def read(self, scope=ReadScope.VIEW):
        await self.backend.settle(self.window)
        return await (await self.elements()).read(scope)

    async def find(self, name, scope=ReadScope.VIEW):
        nodes = (await self.read(scope)).walk()
        return next((each for each in nodes if each.name == name and each.role != "text"), None)

    async def click(self, name):
        """By its action, or else by the pointer."""
        node = await self.find(name)
        async with self.backend.hands(self.window) as hands:
            if not await (await self.elements()).press(node, can_point=True):
                await hands.pause_after_click(node.bounds.centre)
                await hands.click(node.bounds.centre)
            await self.backend.settle(self.window)

    async def reports(self, **state):
        """Exactly this has changed."""

        async def agrees():
            return self.harness.state() == state

        await self.backend.settle(self.window)
        try:
            await until(agrees, 10)
        finally:
            assert self.harness.state() == state


@pytest.fixture
async def form(harness, backend):
    await asyncio.to_thread(harness.start_form)
    (window,) = await until(lambda: titled(backend, "Form"))
    await backend.settle(window)
    (window,) = await titled(backend, "Form")
    yield Form(harness, window)
    await close_forms(harness)


@pytest.fixture
def with_hands(harness):
    """Name it before `form`."""
    if harness.actions_only:
        pytest.skip("its hands refuse everything")


@pytest.fixture
def without_hands(harness):
    if not harness.actions_only:
        pytest.skip("its hands work")


def row_texts(rows):
    return [row.name or row.texts()[0] for row in rows]


async def test_a_window_closes_when_it_is_asked_to(harness, form):
    was_asked = await form.backend.close_window(form.window)
    assert was_asked or harness.actions_only or form.window.active  # The person may be in it.

    async def agrees():
        return bool(await titled(form.backend, "Form")) != was_asked

    await until(agrees)


async def test_an_app_is_found_by_any_of_its_names(harness, backend):
    app = backend.find_app(harness.form_app)
    assert app.aliases
    assert app in backend.apps()
    assert all(alias == alias.casefold() for alias in app.aliases)
    for name in (app.bundle_id, app.name, harness.form_app.upper()):
        assert backend.find_app(name) == app
    with fails(backend, Code.APP_NOT_FOUND):
        backend.find_app("no-such-app")


async def test_a_launch_returns_the_apps_window_or_is_refused(harness, backend):
    app = backend.find_app(harness.form_app)
    if harness.actions_only:
        with fails(backend, Code.NOT_DELIVERED):
            await backend.launch(app, [])
        assert not await titled(backend, "Form")
        return
    window = await backend.launch(app, [])
    try:
        assert app.has(window)
        assert [each.stable_id for each in await titled(backend, "Form")] == [window.stable_id]
    finally:
        await close_forms(harness)


async def test_a_window_is_described(harness, backend, form):
    window = form.window
    assert backend.find_app(harness.form_app).has(window)
    assert window.bounds.area
    assert window.owner is None
    assert not any((window.dialog, window.modal, window.minimised, window.blocked))
    numbers = [each.number for each in backend.windows()]
    assert len(numbers) == len(set(numbers))
    assert sum(each.active for each in backend.windows()) <= 1
    assert min(backend.patience(window), backend.typing_lag(window)) >= 0
    assert backend.advice_without_tree


async def test_a_tree_has_neutral_roles_steady_keys_and_screen_bounds(harness, form):
    root, elements = await form.read(), await form.elements()
    assert elements.actions_only == harness.actions_only
    assert root.role == "window"
    controls = {node.name: node for node in root.walk() if node.role != "text"}
    roles = {
        "File": "menu",
        "Name": "entry",
        "Password": "password",
        "Colour": "combobox",
        "Volume": "slider",
        "Agree": "checkbox",
        "OK": "button",
        "Notes": "entry",
        "People": "table",
    }
    assert {name: controls[name].role for name in roles} == roles
    assert all(form.window.bounds.holds(controls[name].bounds.centre) for name in roles)
    assert [controls[name].value for name in ("Name", "Colour", "Volume")] == ["", "Red", "0"]
    assert "editable" in controls["Name"].states
    assert "multiline" in controls["Notes"].states - controls["Name"].states
    assert "disabled" in controls["Locked"].states - controls["OK"].states

    keys = [node.key for node in root.walk()]
    assert len(keys) == len(set(keys))
    assert [node.key for node in (await form.read()).walk()] == keys

    ok = controls["OK"]
    ancestors, row = elements.lineage(ok.handle)
    assert (ancestors[-1], row) == (root.key, None)
    assert (await elements.read(ReadScope.VIEW, ok.handle)).key == ok.key
    assert await elements.is_at(ok, ok.bounds.centre)
    assert await elements.tooltip(ok) == "Sends the form"
    assert await elements.page_address(root) is None
    assert not await elements.is_loading(root)
    await form.reports()


async def test_long_texts_and_big_tables_are_read_by_their_extents(form):
    elements = await form.elements()
    notes, people = await form.find("Notes"), await form.find("People")
    assert notes.value == LONG_TEXT[notes.extent.start : notes.extent.end] != ""
    assert row_texts(people.children) == PEOPLE[: people.extent.end] != []
    assert people.hidden == {"below"}
    ancestors, row = elements.lineage(people.children[2].handle)
    assert (ancestors[0], row) == (people.key, 2)

    notes, people = [await form.find(name, ReadScope.ALL) for name in ("Notes", "People")]
    assert (notes.value, notes.extent) == ("", ("characters", 0, 0, len(LONG_TEXT)))
    assert (people.children, people.extent) == ([], ("rows", 0, 0, len(PEOPLE)))
    assert await elements.read_text(notes.handle, 30_000, 30_050) == LONG_TEXT[30_000:30_050]
    assert row_texts(await elements.read_rows(people.handle, range(497, 500), None)) == PEOPLE[497:]


async def test_only_the_widest_read_looks_into_closed_menus(form):
    for name in ("Save", "Blue"):
        assert not await form.find(name, ReadScope.VIEW)
        assert not await form.find(name, ReadScope.ALL)
        assert "unopened" in (await form.find(name, ReadScope.ALL_AND_MENUS)).states


async def test_a_click_reaches_the_app_and_shows(backend, form):
    await form.read()
    since = backend.activity(form.window)
    await form.click("Agree")
    await form.reports(agree=True)
    assert await backend.wait_for_activity(form.window, since, 10)
    assert backend.activity(form.window) > since
    assert "checked" in (await form.find("Agree")).states

    await form.click("OK")
    await form.reports(agree=True, pressed="OK")


async def test_a_control_does_all_that_it_says_or_nothing(harness, form):
    elements, state = await form.elements(), {}

    async def check(did, **change):
        assert did or not harness.actions_only
        state.update(change if did else {})
        await form.reports(**state)

    await check(await elements.set_text(await form.find("Name"), TEXT), name=TEXT)
    longer = state.get("name", "") + "!"
    await check(await elements.insert_text(await form.find("Name"), "!"), name=longer)
    await check(await elements.set_text(await form.find("Password"), "quince"), password="quince")
    await check(await elements.set_number(await form.find("Volume"), 40), volume=40)
    blue = await form.find("Blue", ReadScope.ALL_AND_MENUS)
    await check(await elements.choose(blue), colour="Blue")

    assert (await form.find("Name")).value == state.get("name", "")
    assert (await form.find("Password")).length == len(state.get("password", ""))
    assert (await form.find("Colour")).value == state.get("colour", "Red")
    assert (await form.find("Volume")).value == "40"


async def test_keys_go_to_the_focused_field(with_hands, backend, form):
    async with backend.hands(form.window) as hands:
        name = await form.find("Name")
        if not await (await form.elements()).focus(name):
            await hands.click(name.bounds.centre)
        assert "focused" in (await form.find("Name")).states
        await hands.type(TEXT)
        await hands.press(Chord("backspace"))
        await form.reports(name=TEXT[:-1])

        await hands.clear(len(TEXT) - 1)
        await hands.type("Ad")
        await hands.caret_to_end(multiline=False)
        await hands.type("a\tquince")
        await form.reports(name="Ada", password="quince")


async def test_an_open_menu_is_in_the_tree_and_in_the_way(with_hands, backend, form):
    elements = await form.elements()
    assert not elements.is_behind_menu(await form.find("OK"))
    await form.click("File")
    assert not elements.is_behind_menu(await until(lambda: form.find("Save")))
    assert elements.is_behind_menu(await form.find("OK"))
    await form.click("Save")
    await form.reports(pressed="Save")
    assert not elements.is_behind_menu(await form.find("OK"))


async def test_the_wheel_scrolls_what_is_under_it(with_hands, backend, form):
    async def scrolled():
        people = await form.find("People")
        return people if people.extent.start else None

    point = (await form.find("People")).bounds.centre
    async with backend.hands(form.window) as hands:
        await hands.hover(point)
        await hands.wheel(point, Direction.DOWN, 3)
        people = await until(scrolled)
    assert people.hidden == {"above", "below"}
    assert row_texts(people.children) == PEOPLE[people.extent.start : people.extent.end]
    await form.reports()


async def test_hands_that_cannot_deliver_refuse_everything(without_hands, backend, form):
    point = (await form.find("Agree")).bounds.centre
    async with backend.hands(form.window) as hands:
        await hands.pause_after_click(point)
        for use in (
            lambda: hands.click(point),
            lambda: hands.click(point, "right"),
            lambda: hands.click(point, count=2),
            lambda: hands.hover(point),
            lambda: hands.drag(point, point),
            lambda: hands.wheel(point, Direction.DOWN, 1),
            lambda: hands.clear(1),
            lambda: hands.caret_to_end(multiline=False),
            lambda: hands.type("a"),
            lambda: hands.press(Chord("a")),
        ):
            with fails(backend, Code.NOT_DELIVERED):
                await use()
    await form.reports()


async def test_without_hands_a_menu_stays_closed_and_its_items_work(without_hands, form):
    elements = await form.elements()
    for name in ("File", "Colour"):
        assert not await elements.press(await form.find(name), can_point=True)
    assert not await form.find("Save")
    assert await elements.press(await form.find("Save", ReadScope.ALL_AND_MENUS), can_point=False)
    await form.reports(pressed="Save")


async def test_a_modal_dialog_names_its_owner(backend, form):
    await form.click("Ask")
    (dialog,) = await until(lambda: titled(backend, "Question"))
    assert (dialog.dialog, dialog.modal) == (True, True)
    assert (dialog.pid, dialog.app) == (form.window.pid, form.window.app)
    assert dialog.owner in (form.window.number, None)
    assert not await form.find("Yes")

    async def has_closed():
        return not await titled(backend, "Question")

    await Form(form.harness, dialog).click("Yes")
    await until(has_closed)


async def test_an_element_that_has_gone_reads_as_none(form):
    ok = await form.find("OK")
    await form.click("Remove OK")

    async def has_gone():
        return not await form.find("OK")

    await until(has_gone)
    assert await (await form.elements()).read(ReadScope.VIEW, ok.handle) is None


async def test_a_picture_is_of_the_window_and_the_fingerprint_follows_it(harness, backend, form):
    if backend.fingerprint(form.window) is None and harness.actions_only:
        with fails(backend, Code.CAPTURE_FAILED):
            await backend.capture(form.window)
        return
    picture = await backend.capture(form.window)
    image = Image.open(io.BytesIO(picture.png), formats=["PNG"])
    assert image.size == (picture.width, picture.height) == form.window.bounds[2:]

    async def differs():
        return backend.fingerprint(form.window) not in (before, None)

    before = backend.fingerprint(form.window)
    await form.click("Remove OK")
    await until(differs)


async def test_a_frozen_app_is_not_responding_until_it_thaws(harness, backend, form):
    await form.read()
    with harness.frozen(form.window):
        with fails(backend, Code.NOT_RESPONDING):
            await backend.check_responding(form.window)
        assert await titled(backend, "Form")
    await until(lambda: backend.settle(form.window))
    assert await form.find("OK")


async def test_the_window_of_an_app_that_has_ended_is_not_found(harness, backend, form):
    elements = await form.elements()
    await close_forms(harness)
    with fails(backend, Code.WINDOW_NOT_FOUND):
        await elements.read(ReadScope.VIEW)
    assert backend.fingerprint(form.window) is None
