"""A long chat's requests mostly start as the one before did, which a provider's cache needs."""

import asyncio
import random
from itertools import pairwise

import pytest
from pydantic_ai.messages import BinaryContent, CachePoint, ModelResponse, ToolCallPart

from deskhand.agent.chat.events import Heard, Said
from deskhand.agent.chat.history import ChatHistory
from deskhand.agent.model.turn import BUDGET, Result, Turn


def contents(history):
    messages = asyncio.run(history.messages())
    return [getattr(part, "content", "") for message in messages for part in message.parts]


def moves(requests):
    return sum(later[: len(earlier)] != earlier for earlier, later in pairwise(requests))


@pytest.mark.parametrize("seed", range(3))
def test_most_turns_of_a_long_chat_keep_the_start(seed):
    draw, chat, requests = random.Random(seed), [], []
    for number in range(200):
        chat += [Heard("1", "Ann", f"Question {number}"), Said("x" * draw.randrange(3000))]
        requests.append(contents(ChatHistory("", reversed(list(enumerate(chat, 1))))))
    sizes = [sum(map(len, each)) for each in requests]
    assert BUDGET // 3 <= min(sizes[50:]) <= max(sizes) < BUDGET
    assert 1 <= moves(requests) <= 20


def test_the_cache_mark_is_on_what_the_next_turn_will_send_again():
    history = ChatHistory("", [(2, Said("Yes.")), (1, Heard("1", "Ann", "Ready?"))], True)
    history.brief("The desktop is empty.")
    (_, mark), *rest = contents(history)
    assert (mark, rest) == (CachePoint(), ["Yes.", "The desktop is empty."])


def test_old_pictures_go_in_batches_and_their_words_stay():
    history, requests = ChatHistory("", []), []
    for number in range(20):
        look = ToolCallPart("computer_use_screenshot", {}, f"call_{number}")
        history.add(Turn(ModelResponse([look]), [Result(look, f"Look {number}.", b"picture")]))
        requests.append(contents(history))
    pictures = [sum(isinstance(each, list) for each in request) for request in requests]
    assert (min(pictures), max(pictures), moves(requests)) == (1, 5, 3)
    assert isinstance(requests[-1][-1][1], BinaryContent)
    assert requests[-1][1].startswith("Look 0.")
