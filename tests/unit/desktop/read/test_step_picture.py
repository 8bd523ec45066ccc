"""What a step leaves for people: its line, and a picture that is fit to be stored."""

import asyncio
import base64
import io

import pytest
from PIL import Image
from support.driver import element

from deskhand.config.writer import change_settings
from deskhand.errors import TakenOver, ToolError
from deskhand.ipc.protocol import Call
from deskhand.ipc.results import TakeStepPicture


def test_a_sequence_says_what_its_steps_did(form, desktop, ids):
    steps = [{"action": "fill", "elementID": ids("Name"), "text": "Ada"}]
    steps.append({"action": "click", "elementID": ids("Agree")})
    reply = desktop.request(Call("perform_sequence", {"steps": steps}))
    assert reply.summary == 'Filled entry "Name". Clicked checkbox "Agree"'
    reply = desktop.request(Call("perform_sequence", {"steps": steps * 5}))
    assert reply.summary.endswith('"Name". Did 4 more steps. Clicked checkbox "Agree"')


def test_typing_names_the_window_where_no_field_is_known(desktop):
    desktop.open("drawing")
    assert desktop.do("type", text="a").startswith('Typed in window "Drawing"')


def test_only_the_window_that_is_worked_on_is_pictured(form, desktop):
    assert desktop.request(TakeStepPicture()) is None
    desktop.open("editor")
    picture = desktop.request(TakeStepPicture())
    image = Image.open(io.BytesIO(base64.b64decode(picture.image)))
    assert (picture.window, image.format) == ("Untitled", "JPEG")
    assert image.width <= 960


def test_a_window_that_has_been_blocked_is_not_pictured(desktop):
    desktop.open("editor")
    change_settings({"blocked_apps": ["editor"]})
    with pytest.raises(ToolError, match="BLOCKED_APP"):
        desktop.request(TakeStepPicture())


def test_nothing_is_pictured_while_a_person_has_control(desktop, desktop_state):
    desktop.open("editor")

    async def while_held():
        async with desktop_state.takeover.held():
            await desktop.client.request(TakeStepPicture())

    with pytest.raises(TakenOver):
        desktop.wait_for(while_held())


def test_a_window_that_cannot_be_searched_for_a_password_is_not_pictured(desktop):
    desktop.open("drawing")
    assert desktop.request(TakeStepPicture())
    desktop.do("fill", element(desktop.open("form"), "Password"), text="mirthful-quince-71")
    desktop.open("drawing")
    assert desktop.request(TakeStepPicture()) is None


def test_a_picture_never_shows_a_later_step(form, desktop, desktop_state, ids):
    later = Call("perform", {"action": "fill", "elementID": ids("Name"), "text": "Ada"})

    async def overtaken():
        async with desktop_state.input_lock:
            step = asyncio.create_task(desktop.client.request(later))
            while not desktop_state.input_lock.is_wanted:
                await asyncio.sleep(0)
            picture = asyncio.create_task(desktop.client.request(TakeStepPicture()))
            await asyncio.sleep(0)
        await step
        return await picture

    assert desktop.wait_for(overtaken()) is None
