"""A scripted model that saves one record a task, and believes only what the tools reply."""

import random
import re
import time

from support.chat_model import ChatModel
from support.driver import element

from deskhand.errors import Code

WORD = "quince"
"""In every message and on every screen, and so in no log."""

RECORD = re.compile(rf"{WORD}-(\d+)-\d+")
_ERROR = re.compile(rf"\b({'|'.join(Code)}): .*")
_STEP_SECONDS = (2, 4)


class StallingModel(ChatModel):
    def __init__(self, seed):
        super().__init__()
        self.answer_all = self._answer
        self.stalled_until = 0
        self.to_ignore = 0
        """So many of the next requests get no answer at all."""

        self.ignored = []
        """The person and the time of each such request."""

        self.asked_at = {}
        """By person: when their request came, for as long as it has no answer."""

        self._chance = random.Random(seed)

    def _answer(self, request):
        self.requests.clear()
        # A task's briefing, which comes before its goal, may quote the last one.
        goal = request.body["messages"][1]["content"].rpartition("</desktop>")[2]
        record = list(RECORD.finditer(goal if request.is_task else request.everything))[-1]
        person = int(record[1])
        self.asked_at[person] = time.monotonic()
        if self.to_ignore > 0:
            self.to_ignore -= 1
            self.ignored.append((person, time.monotonic()))
            return
        time.sleep(self._chance.uniform(*_STEP_SECONDS))
        time.sleep(max(0, self.stalled_until - time.monotonic()))
        self.asked_at.pop(person, None)
        (_step if request.is_task else _chat)(request, record[0])


def _chat(request, record):
    if request.body["messages"][-1]["role"] == "tool":
        request.say("That is how it went.")
    else:
        request.call("computer_use_task", goal=f"Save {record} in the ledger")


def _step(request, record):
    step = sum(each["role"] == "assistant" for each in request.body["messages"])
    seen = request.latest
    if step and (error := _ERROR.search(seen)):
        request.finish(error[0], achieved=False)
    elif step == 0:
        request.call("list_windows")
    elif step == 1 and (window := re.search(r"\d+/Ledger", seen)):
        request.call("read_screen_ax", windowID=window[0])
    elif step == 1:
        request.call("open_app", bundleId="gtk3-ledger")
    elif step == 2 and '"Record"' in seen:
        request.call("perform", action="fill", elementID=element(seen, "Record"), text=record)
    elif step == 3:
        request.call("perform", action="click", elementID=element(request.everything, "Save"))
    else:
        request.finish(seen, achieved=f'"Saved {record}"' in seen)
