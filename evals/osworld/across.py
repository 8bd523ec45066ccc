"""Tasks that carry what some files say into another."""

import io
import re
import zipfile

from docx.shared import Mm
from PIL import Image, ImageDraw

from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import books, pictures, texts
from evals.osworld.judging import case, edit, read, require, saved
from evals.task import Case

_QUIZZES = {
    "bca": [
        ("She ... to work every day.", "walk", "walks", "walking"),
        ("We have lived here ... 2019.", "for", "during", "since"),
        ("They ... at home last night.", "were", "was", "be"),
    ],
    "cabc": [
        ("He is ... than his brother.", "tall", "tallest", "taller"),
        ("I have never ... snow.", "seen", "saw", "see"),
        ("There ... two cats on the wall.", "is", "are", "am"),
        ("She is good ... chess.", "on", "of", "at"),
    ],
    "bbac": [
        ("Yesterday I ... a letter.", "write", "wrote", "written"),
        ("How ... eggs do we need?", "much", "many", "any"),
        ("Would you like ... apple?", "an", "a", "many"),
        ("He enjoys ... in the sea.", "swim", "swam", "swimming"),
    ],
}


@task
def write_answer_key(scene: Scene) -> Case:
    key = []
    for number, (answers, questions) in enumerate(_QUIZZES.items(), 1):
        lines = [f"# Quiz {number}"]
        for n, (question, a, b, c) in enumerate(questions, 1):
            lines += [f"{n}. {question}", f"a) {a}    b) {b}    c) {c}"]
        scene.put(f"quizzes/quiz-{number}.docx", saved(texts.document(lines)))
        key += [f"Quiz {number}", f"Answers: {answers}"]
    goal = (
        f"{FOLDER}/quizzes holds quiz-1.docx, quiz-2.docx and quiz-3.docx. key.docx in that folder "
        "has the answers to the first. Add those to the other two, laid out in the same way, and "
        "save it in its present format."
    )
    start, right = (saved(texts.document(each)) for each in (key[:2], key))
    return edit(scene, goal, "quizzes/key.docx", start, right, texts.lines)


@task
def tabulate_grants(scene: Scene) -> Case:
    colleges, years = ("Ashgrove", "Birchfield", "Cedar Hill", "Dunmore"), (2021, 2022, 2023)
    rates: dict[str, list[float]] = {each: [] for each in colleges}
    for year in years:
        lines = [f"Starter grants, {year}", "", f"{'College':14}{'Applied':>9}{'Funded':>9}"]
        for college in colleges:
            applied, funded = (20, 25, 50)[scene.number(0, 2)], scene.number(4, 17)
            lines.append(f"{college:14}{applied:9}{funded:9}")
            rates[college].append(funded / applied)
        scene.put(f"grants/{year}.pdf", texts.pdf(lines))
    start, right = (
        saved(books.book({"Rates": [("College", *years), *rows]}, {"B2:D5": "0%"}))
        for rows in ([[each] for each in colleges], [[each, *rates[each]] for each in colleges])
    )
    goal = (
        f"{FOLDER}/grants holds the reports 2021.pdf, 2022.pdf and 2023.pdf. Fill the table in "
        f"{FOLDER}/rates.xlsx with the percentage of each college's applications that was funded "
        "in each year. Save it in its present format."
    )
    return edit(scene, goal, "rates.xlsx", start, right, books.facts)


@task
def edit_as_asked(scene: Scene) -> Case:
    def badge(ground: str) -> Image.Image:
        picture = Image.new("RGB", (600, 400), ground)
        ImageDraw.Draw(picture).ellipse((170, 70, 430, 330), "firebrick")
        ImageDraw.Draw(picture).rectangle((270, 130, 330, 270), "gold")
        return picture

    letter = [
        "Hello,",
        "the green behind my badge will not print. Could you make it plain white?",
        "Please leave the badge itself and the size as they are. Thank you!",
    ]
    scene.put("request.docx", saved(texts.document(letter)))
    scene.put("badge.png", saved(badge("seagreen"), "PNG"))

    def look() -> None:
        found = pictures.opened(read(scene, "badge.jpg"))
        expect(found.format, "JPEG")
        pictures.require_alike(found, badge("white"), 3)

    goal = (
        f"A friend asks in {FOLDER}/request.docx for a change to {FOLDER}/badge.png. Make it in "
        f"GIMP, and save the result as {FOLDER}/badge.jpg."
    )
    return case(scene, goal, look, {"badge.jpg": saved(badge("white"), "JPEG")})


@task
def hand_in_essay(scene: Scene) -> Case:
    rules = [
        "# Handing in",
        "Turn your essay into a PDF that is named after your surname, such as Miller.pdf.",
        "Pack that file alone into a ZIP archive called entry.zip, in the essay's folder.",
    ]
    scene.put("rules.docx", saved(texts.document(rules)))
    essay = texts.document(["# On slow travel", "By Nora Quill", "A boat shows how far it is."])
    # The paper tells its PDF from one of the rules, which are on US Letter.
    essay.sections[0].page_width, essay.sections[0].page_height = Mm(210), Mm(297)
    scene.put("essay.docx", saved(essay))
    with zipfile.ZipFile(right := io.BytesIO(), "w") as archive:
        archive.writestr("Quill.pdf", texts.pdf(["On slow travel"]))

    def look() -> None:
        with zipfile.ZipFile(scene.file("entry.zip")) as found:
            expect(found.namelist(), ["Quill.pdf"])
            is_essay = re.search(rb"/MediaBox ?\[ ?0 0 595", found.read("Quill.pdf"))
        require(is_essay, "Quill.pdf is no PDF of the essay.")

    goal = f"Get my essay, {FOLDER}/essay.docx, ready to hand in as {FOLDER}/rules.docx demands."
    return case(scene, goal, look, {"entry.zip": right.getvalue()})


@task
def book_receipts(scene: Scene) -> Case:
    rows: list[tuple[str, float, float]] = [
        ("Carried over", 500, 500),
        ("Town Garage", -62.5, 437.5),
    ]
    head = ("Shop", "Amount", "Balance")
    start = saved(books.book({"Book": [head, *rows]}, {"B2:C9": "0.00"}))
    for number, shop in enumerate(("Corner Bakery", "Mill Hardware", "Quay Books"), 1):
        goods, tax = scene.number(800, 6000) / 100, scene.number(100, 500) / 100
        lines = [shop, f"Goods {goods:.2f}", f"Tax {tax:.2f}", f"Total {goods + tax:.2f}"]
        if number == 2:
            scene.put(f"receipts/{number}.pdf", texts.pdf(lines))
        else:
            scene.put(f"receipts/{number}.png", saved(pictures.lettered(lines), "PNG"))
        rows.append((shop, -goods - tax, rows[-1][2] - goods - tax))
    goal = (
        f"{FOLDER}/receipts holds 1.png, 2.pdf and 3.png. Enter these purchases in that order in "
        f"{FOLDER}/cashbook.xlsx, like the last one there, and save it in its present format."
    )
    right = saved(books.book({"Book": [head, *rows]}))
    return edit(scene, goal, "cashbook.xlsx", start, right, books.facts)
