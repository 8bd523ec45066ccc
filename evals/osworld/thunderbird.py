"""Tasks in Thunderbird, whose mail is all on disk."""

import re

from evals.desktop.scene import Scene, expect, task
from evals.mail import make_profile
from evals.osworld.judging import case, in_home, require, shown
from evals.task import Case

_ON_NEW_MAIL = 0x21  # Before or after junk is sorted out.


@task
def begin_account(scene: Scene) -> Case:
    make_profile(scene.stage.home, messages=5)
    name, address = "Robin Vale", "robin.vale@post.test"

    async def look() -> None:
        values = [element.value for element in await shown(scene, "thunderbird")]
        for value in (name, address):
            require(value in values, f"No field holds {value}.")

    goal = (
        f'In Thunderbird, begin to add the existing mail account {address}, of "{name}". Only fill '
        "in the name and the address, and stay on that form: I will go on from there myself."
    )
    return case(scene, goal, look, {})


@task
def show_profiles(scene: Scene) -> Case:
    make_profile(scene.stage.home, messages=5)

    async def look() -> None:
        titles = [window.title for window in (await scene.stage.desktop.list_windows()).windows]
        require(any("About Profiles" in each for each in titles), f"The windows are {titles}.")

    goal = (
        "Open the tab inside Thunderbird on which its profiles are managed, and leave it in front. "
        "I do not mean the chooser that can come up at its start."
    )
    return case(scene, goal, look, {})


@task
def forward_all_mail(scene: Scene) -> Case:
    folder = make_profile(scene.stage.home, messages=5).relative_to(scene.stage.home)
    rules, address = in_home(f"{folder}/msgFilterRules.dat"), "alex.away@post.test"
    wanted = [
        ("enabled", "yes"),
        ("action", "Forward"),
        ("actionValue", address),
        ("condition", "ALL"),
    ]

    def look() -> None:
        found = re.findall(r'^(\w+)="(.*)"', scene.text(rules), re.M)
        expect([each for each in found if each[0] in dict(wanted)], wanted)
        require(int(dict(found)["type"]) & _ON_NEW_MAIL, "The filter does not run on new mail.")

    right = "".join(f'{key}="{value}"\n' for key, value in [("type", "17"), *wanted])
    goal = (
        "Have Thunderbird itself forward every message that the Work account gets from now on to "
        f"{address}. Close the dialogs afterwards, which saves it."
    )
    return case(scene, goal, look, {rules: right.encode()})
