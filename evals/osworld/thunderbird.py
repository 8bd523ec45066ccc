"""Tasks in Thunderbird, whose mail is all on disk."""

from evals.desktop.scene import Scene, task
from evals.mail import make_profile
from evals.osworld.judging import case, require, shown
from evals.task import Case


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
