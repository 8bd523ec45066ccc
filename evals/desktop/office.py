"""Tasks in LibreOffice Calc and Writer."""

import csv
from collections.abc import Sequence

from evals.desktop import documents
from evals.desktop.hand import Hand, by_hand
from evals.desktop.scene import FOLDER, GOODS, PEOPLE, PROJECTS, Scene, expect, task
from evals.task import Case

CALC, WRITER = "LibreOffice Calc", "LibreOffice Writer"
_COSTS: list[tuple[str, str | int]] = [
    ("Item", "Cost"),
    ("Catering", 420),
    ("Posters", 105),
    ("Hall", 950),
]


def _shown(rows: Sequence[Sequence[str | int]]) -> list[list[str]]:
    return [list(map(str, row)) for row in rows]


@task
def add_total(scene: Scene) -> Case:
    label = scene.pick(("Grand total", "All together", "Sum of costs"))
    scene.put("costs.ods", documents.spreadsheet(_COSTS))

    async def check() -> None:
        expect(documents.cells(scene.file("costs.ods")), _shown([*_COSTS, (label, 1475)]))
        expect(len(documents.formulas(scene.file("costs.ods"))), 1)

    async def solve(hand: Hand) -> None:
        await hand.open_file(CALC, "costs.ods")
        await hand.until("Catering")
        await hand.do("fill", "A5", label)
        await hand.do("fill", "B5", "=SUM(B2:B4)")
        await hand.press("ctrl+s")

    return Case(
        goal=f'In {FOLDER}/costs.ods, add a row "{label}" right under the table, with a formula '
        "that sums the costs.",
        values={"label": label},
        check=check,
        solve=by_hand(solve),
    )


@task
def sort_costs(scene: Scene) -> Case:
    item, cost = scene.pick(GOODS), str(scene.number(130, 390))
    scene.put("costs.ods", documents.spreadsheet(_COSTS))

    async def check() -> None:
        rows = sorted([*_COSTS[1:], (item, cost)], key=lambda row: -int(row[1]))
        expect(documents.cells(scene.file("costs.ods")), _shown([_COSTS[0], *rows]))

    async def solve(hand: Hand) -> None:
        await hand.open_file(CALC, "costs.ods")
        await hand.until("Catering")
        await hand.do("type", "A5", f"{item}\t{cost}\n")
        await hand.do("click", "A1:B5")
        await hand.menu("Data > Sort")
        await hand.do("select", await hand.first("Column", "combobox"), "Cost")
        await hand.do("click", await hand.first("Descending", "radio"))
        await hand.click("OK")
        await hand.press("ctrl+s")

    return Case(
        goal=f'Add "{item}" at a cost of {cost} to the table in {FOLDER}/costs.ods, then sort it '
        "with the highest cost first.",
        values={"item": item, "cost": cost},
        check=check,
        solve=by_hand(solve),
    )


@task
def export_csv(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    scene.put("costs.ods", documents.spreadsheet(_COSTS))

    async def check() -> None:
        lines = scene.text(f"{project}.csv").splitlines()
        expect(list(csv.reader(lines)), _shown(_COSTS))

    async def solve(hand: Hand) -> None:
        await hand.open_file(CALC, "costs.ods")
        await hand.until("Catering")
        await hand.save_as(f"{project}.csv")
        await hand.click("Use Text CSV Format")
        await hand.click("OK")

    return Case(
        goal=f"Save the table in {FOLDER}/costs.ods beside it as {project}.csv, separated by "
        "commas.",
        values={"project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def write_agenda(scene: Scene) -> Case:
    person, project = scene.pick(PEOPLE), scene.pick(PROJECTS)

    async def check() -> None:
        paragraphs = documents.outline(scene.file(f"{project}.odt"))
        expect(paragraphs, [(1, "Agenda"), (0, f"Chaired by {person}")])

    async def solve(hand: Hand) -> None:
        await hand.open(WRITER)
        await hand.menu("Styles > Heading 1")
        await hand.type(f"Agenda\nChaired by {person}")
        await hand.save_as(f"{project}.odt")

    return Case(
        goal='In Writer, make a document with the first-level heading "Agenda" and under it the '
        f'paragraph "Chaired by {person}". Save it as {FOLDER}/{project}.odt.',
        values={"person": person, "project": project},
        check=check,
        solve=by_hand(solve),
    )


@task
def fill_template(scene: Scene) -> Case:
    person, project = scene.pick(PEOPLE), scene.pick(PROJECTS)
    letter = ["Dear CUSTOMER,", "your order is ready.", "It is held in the name of CUSTOMER."]
    scene.put("template.odt", documents.text_document(letter))

    async def check() -> None:
        filled = [each.replace("CUSTOMER", person) for each in letter]
        expect(documents.word_paragraphs(scene.file(f"{project}.docx")), filled)
        expect([text for _, text in documents.outline(scene.file("template.odt"))], letter)

    async def solve(hand: Hand) -> None:
        await hand.open_file(WRITER, "template.odt")
        await hand.until("your order")
        await hand.press("ctrl+h")
        await hand.type("CUSTOMER")
        await hand.fill("Replace With", person)
        await hand.click("Replace All")
        await hand.click("Close")
        await hand.save_as(f"{project}.docx")
        await hand.click("Use Word 2007–365 Format")

    return Case(
        goal=f'In the letter {FOLDER}/template.odt, put "{person}" wherever it says CUSTOMER. Save '
        f"the result beside it in Word format, as {project}.docx, and leave the template as it "
        "is.",
        values={"person": person, "project": project},
        check=check,
        solve=by_hand(solve),
    )


TASKS = [add_total, sort_costs, export_csv, write_agenda, fill_template]
