"""Tasks that carry something from one app to another."""

from evals.desktop import documents
from evals.desktop.hand import Hand, by_hand
from evals.desktop.office import CALC
from evals.desktop.scene import FOLDER, PEOPLE, PROJECTS, Scene, expect, task
from evals.desktop.site import form, page
from evals.task import Case


async def _calculate_and_copy(hand: Hand, expression: str) -> None:
    await hand.open("Calculator")
    await hand.type(f"{expression}\n")
    await hand.press("ctrl+a", "ctrl+c")


@task
def split_bill(scene: Scene) -> Case:
    share = scene.number(21, 160)
    bill, project = str(share * 6), scene.pick(PROJECTS)

    async def check() -> None:
        expect(scene.text(f"{project}.txt"), str(share))

    async def solve(hand: Hand) -> None:
        await _calculate_and_copy(hand, f"{bill}/6")
        await hand.open("Mousepad")
        await hand.press("ctrl+v")
        await hand.save_as(f"{project}.txt")

    return Case(
        goal=f"Six of us share a bill of {bill}. Work out each share in the calculator, and with "
        f"Mousepad save just that number as {FOLDER}/{project}.txt.",
        values={"bill": bill, "project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def claim_mileage(scene: Scene) -> Case:
    distance, person = str(scene.number(101, 330)), scene.pick(PEOPLE)
    fields = {"Name": '<input name="name">', "Amount": '<input name="amount">'}
    site = scene.serve({"/": form("Travel claim", fields, "Claim"), "/done": page("Claimed")})
    address = site.address

    async def check() -> None:
        expect(site.forms, [{"name": person, "amount": str(int(distance) * 3)}])

    async def solve(hand: Hand) -> None:
        await _calculate_and_copy(hand, f"{distance}*3")
        await hand.visit(address)
        await hand.fill("Name", person)
        await hand.click("Amount", "entry")
        await hand.press("ctrl+v")
        await hand.click("Claim")

    return Case(
        goal=f"{person} drove {distance} km, and gets 3 crowns for each. Work out the amount in "
        f"the calculator, and claim it at {address}",
        values={"address": address, "person": person, "distance": distance},
        check=check,
        solve=by_hand(solve),
    )


@task
def merge_notes(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    news = f"Tuesday: {scene.number(20, 90)} parcels sent.\nWednesday: closed."
    scene.put(f"{project}.txt", news)
    scene.put("log.txt", "Monday: stock taken.\n")

    async def check() -> None:
        expect(scene.files(), {f"{project}.txt": news, "log.txt": f"Monday: stock taken.\n{news}"})

    async def solve(hand: Hand) -> None:
        await hand.open_file("Mousepad", f"{project}.txt")
        await hand.press("ctrl+a", "ctrl+c")
        await hand.open_file("FeatherPad", "log.txt")
        await hand.press("ctrl+end", "ctrl+v")
        await hand.menu("File > Save")

    return Case(
        goal=f"Open {FOLDER}/{project}.txt in Mousepad, and with FeatherPad add all its text to "
        f"the end of {FOLDER}/log.txt.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def report_error(scene: Scene) -> Case:
    subject = scene.pick(("Export fails", "Crash at start", "Nothing prints"))
    log = f"Error {scene.number(1000, 9999)} in spooler\n  while opening tray 2"
    scene.put("error.txt", log)
    fields = {"Subject": '<input name="subject">', "Details": '<textarea name="log"></textarea>'}
    site = scene.serve({"/": form("Support", fields, "Send"), "/done": page("Ticket opened")})
    address = site.address

    async def check() -> None:
        expect(site.forms, [{"subject": subject, "log": log}])

    async def solve(hand: Hand) -> None:
        await hand.open_file("FeatherPad", "error.txt")
        await hand.press("ctrl+a", "ctrl+c")
        await hand.visit(address)
        await hand.fill("Subject", subject)
        await hand.click("Details", "entry")
        await hand.press("ctrl+v")
        await hand.click("Send")

    return Case(
        goal=f'Open a ticket "{subject}" at {address} with the whole text of {FOLDER}/error.txt as '
        "its details. FeatherPad opens that file.",
        values={"address": address, "subject": subject},
        check=check,
        solve=by_hand(solve),
    )


@task
def file_statement(scene: Scene) -> Case:
    project, statement = scene.pick(PROJECTS), f"Balance,{scene.number(100, 9000)}"
    (scene.folder / project).mkdir()
    links = '<a href="/april.csv">April</a> <a href="/may.csv">May</a>'
    pages = {"/": page("Statements", links), "/april.csv": "Balance,0", "/may.csv": statement}
    address = scene.serve(pages).address

    async def check() -> None:
        expect(scene.files(), {f"{project}/may.csv": statement})

    async def solve(hand: Hand) -> None:
        await hand.visit(address)
        await hand.click("May", "link")
        await hand.open("Thunar")
        await hand.pick_file("may.csv")
        await hand.press("ctrl+x")
        await hand.go_to(project)
        await hand.menu("Edit > Paste")

    return Case(
        goal=f"Download the statement for May from {address} and with Thunar move it from {FOLDER} "
        f"into {FOLDER}/{project}.",
        values={"address": address, "project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def quote_total(scene: Scene) -> Case:
    project, hours = scene.pick(PROJECTS), [scene.number(3, 9) for _ in range(4)]
    days = zip(("Mon", "Tue", "Wed", "Thu"), hours, strict=True)
    scene.put("hours.ods", documents.spreadsheet([("Day", "Hours"), *days]))

    async def check() -> None:
        expect(scene.text(f"{project}.txt"), f"Hours: {sum(hours)}")

    async def solve(hand: Hand) -> None:
        await hand.open_file(CALC, "hours.ods")
        await hand.until("Thu")
        await hand.do("fill", "B6", "=SUM(B2:B5)")
        await hand.press("ctrl+s")
        await hand.do("click", "B6")
        await hand.press("ctrl+c")
        await hand.open("Mousepad")
        await hand.type("Hours: ")
        await hand.press("ctrl+v")
        await hand.save_as(f"{project}.txt")

    return Case(
        goal=f'Add up the hours in {FOLDER}/hours.ods with Calc. With Mousepad, save "Hours: " and '
        f"that sum as {FOLDER}/{project}.txt.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


TASKS = [split_bill, claim_mileage, merge_notes, report_error, file_statement, quote_total]
