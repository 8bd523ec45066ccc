"""Tasks in Mousepad and FeatherPad."""

from evals.desktop.hand import Hand, by_hand
from evals.desktop.scene import FOLDER, GOODS, PEOPLE, PROJECTS, Scene, expect, task
from evals.task import Case


@task
def write_note(scene: Scene) -> Case:
    person, project = scene.pick(PEOPLE), scene.pick(PROJECTS)

    async def check() -> None:
        expect(scene.text(f"{project}.txt"), f"Call {person} about the budget")

    async def solve(hand: Hand) -> None:
        await hand.open("Mousepad")
        await hand.type(f"Call {person} about the budget")
        await hand.save_as(f"{project}.txt")

    return Case(
        goal=f'In Mousepad, write the note "Call {person} about the budget" and save it as '
        f"{FOLDER}/{project}.txt.",
        values={"person": person, "project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def extend_list(scene: Scene) -> Case:
    item = scene.pick(GOODS)
    scene.put("shopping.txt", "Bread\nCoffee\n")

    async def check() -> None:
        expect(scene.text("shopping.txt"), f"Bread\nCoffee\n{item}")

    async def solve(hand: Hand) -> None:
        await hand.open_file("Mousepad", "shopping.txt")
        await hand.press("ctrl+end")
        await hand.type(item)
        await hand.menu("File > Save")

    return Case(
        goal=f'With Mousepad, add "{item}" as the last line of {FOLDER}/shopping.txt.',
        values={"item": item},
        check=check,
        solve=by_hand(solve),
    )


@task
def replace_name(scene: Scene) -> Case:
    person = scene.pick(PEOPLE)
    minutes = "Chair: {0}\n{0} opened the meeting.\nThe keys go to {0}."
    scene.put("minutes.txt", minutes.format("N.N."))

    async def check() -> None:
        expect(scene.text("minutes.txt"), minutes.format(person))

    async def solve(hand: Hand) -> None:
        await hand.open_file("Mousepad", "minutes.txt")
        await hand.menu("Search > Find and Replace")
        await hand.fill("Search for", "N.N.")
        await hand.fill("Replace with", person)
        await hand.click("Replace all in", "checkbox")
        await hand.click("Replace All")
        await hand.click("Close")
        await hand.menu("File > Save")

    return Case(
        goal=f'With Mousepad, replace every "N.N." in {FOLDER}/minutes.txt by "{person}".',
        values={"person": person},
        check=check,
        solve=by_hand(solve),
    )


@task
def convert_line_endings(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    scene.put("export.txt", "one\r\ntwo\r\nthree")

    async def check() -> None:
        expect(
            scene.files(),
            {"export.txt": "one\r\ntwo\r\nthree", f"{project}.txt": "one\ntwo\nthree"},
        )

    async def solve(hand: Hand) -> None:
        await hand.open_file("Mousepad", "export.txt")
        await hand.menu("Document > Line Ending > Unix (LF)")
        await hand.save_as(f"{project}.txt")

    return Case(
        goal=f"{FOLDER}/export.txt has Windows line endings. With Mousepad, save a copy with Unix "
        f"line endings beside it, as {project}.txt.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def sort_guests(scene: Scene) -> Case:
    person = scene.pick(PEOPLE)
    guests = ["Noor Haddad", "Bea Fischer", "Wen Zhao", "Ivo Petrov"]
    scene.put("guests.txt", "\n".join(guests))

    async def check() -> None:
        expect(scene.text("guests.txt").splitlines(), sorted([*guests, person]))

    async def solve(hand: Hand) -> None:
        await hand.open_file("FeatherPad", "guests.txt")
        await hand.type(f"{person}\n")
        await hand.press("ctrl+a")
        await hand.menu("Edit > Sort Lines")
        await hand.menu("File > Save")

    return Case(
        goal=f"With FeatherPad, add {person} to {FOLDER}/guests.txt, and sort its lines from A to "
        "Z.",
        values={"person": person},
        check=check,
        solve=by_hand(solve),
    )


@task
def change_port(scene: Scene) -> Case:
    port = str(scene.number(3000, 7999))
    settings = "[server]\nhost = localhost\nport = {0}\n\n[health]\nurl = http://localhost:{0}/up"
    scene.put("server.ini", settings.format(8080))

    async def check() -> None:
        expect(scene.text("server.ini"), settings.format(port))

    async def solve(hand: Hand) -> None:
        await hand.open_file("FeatherPad", "server.ini")
        await hand.menu("Search > Replace")
        await hand.fill("To be replaced", "8080")
        await hand.fill("Replacing text", port)
        await hand.click("Replace all (F10)")
        await hand.menu("File > Save")

    return Case(
        goal=f"Our server moves from port 8080 to {port}. Update {FOLDER}/server.ini with "
        "FeatherPad.",
        values={"port": port},
        check=check,
        solve=by_hand(solve),
    )


TASKS = [write_note, extend_list, replace_name, convert_line_endings, sort_guests, change_port]
