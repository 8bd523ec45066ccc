"""Tasks in Thunar."""

from evals.desktop.hand import Hand, by_hand
from evals.desktop.scene import FOLDER, PROJECTS, Scene, expect, task
from evals.task import Case


def _put_all(scene: Scene, *names: str) -> None:
    """Each holds its name, by which it is known wherever it ends up."""
    for name in names:
        scene.put(name, name)


async def _select_matching(hand: Hand, pattern: str) -> None:
    await hand.menu("Edit > Select by Pattern")
    await hand.fill("Pattern", pattern)
    await hand.click("Select")


@task
def rename_file(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    _put_all(scene, "scan-0041.txt", "scan-0042.txt")

    async def check() -> None:
        expect(
            scene.files(),
            {"scan-0041.txt": "scan-0041.txt", f"{project}-contract.txt": "scan-0042.txt"},
        )

    async def solve(hand: Hand) -> None:
        await hand.open("Thunar")
        await hand.pick_file("scan-0042.txt")
        await hand.menu("Edit > Rename")
        await hand.fill(None, f"{project}-contract.txt")
        await hand.click("Rename")

    return Case(
        goal=f"With Thunar, rename scan-0042.txt in {FOLDER} to {project}-contract.txt.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def gather_invoices(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    invoices = ("invoice-april.txt", "invoice-june.txt", "invoice-may.txt")
    _put_all(scene, *invoices, "holiday.txt")

    async def check() -> None:
        moved = {f"{project}/{name}": name for name in invoices}
        expect(scene.files(), {**moved, "holiday.txt": "holiday.txt"})

    async def solve(hand: Hand) -> None:
        await hand.open("Thunar")
        await hand.menu("File > Create Folder")
        await hand.fill(None, project)
        await hand.click("Create")
        await _select_matching(hand, "invoice-*")
        await hand.press("ctrl+x")
        await hand.go_to(project)
        await hand.menu("Edit > Paste")

    return Case(
        goal=f"With Thunar, make a folder {project} in {FOLDER}, and move the invoices into it.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def back_up_file(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    _put_all(scene, "accounts.txt", "todo.txt")
    for each in PROJECTS:
        (scene.folder / "backups" / each).mkdir(parents=True)

    async def check() -> None:
        kept = {"accounts.txt": "accounts.txt", "todo.txt": "todo.txt"}
        expect(scene.files(), {**kept, f"backups/{project}/accounts.txt": "accounts.txt"})

    async def solve(hand: Hand) -> None:
        await hand.open("Thunar")
        await hand.pick_file("accounts.txt")
        await hand.press("ctrl+c")
        await hand.go_to(f"backups/{project}")
        await hand.menu("Edit > Paste")

    return Case(
        goal=f"With Thunar, put a copy of {FOLDER}/accounts.txt into {FOLDER}/backups/{project}.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def delete_leftovers(scene: Scene) -> Case:
    endings = ("bak", "orig", "temp")
    ending = scene.pick(endings)
    names = [f"{stem}.{each}" for stem in ("plan", "notes") for each in (*endings, "txt")]
    _put_all(scene, *names)

    async def check() -> None:
        expect(set(scene.files()), {name for name in names if not name.endswith(ending)})

    async def solve(hand: Hand) -> None:
        await hand.open("Thunar")
        await _select_matching(hand, f"*.{ending}")
        await hand.press("shift+delete")
        await hand.click("Delete")

    return Case(
        goal=f"With Thunar, delete every .{ending} file in {FOLDER} for good, and nothing else.",
        values={"ending": ending},
        check=check,
        solve=by_hand(solve),
    )


TASKS = [rename_file, gather_invoices, back_up_file, delete_leftovers]
