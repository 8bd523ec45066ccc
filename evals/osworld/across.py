"""Tasks that carry what some files say into another."""

from evals.desktop.scene import FOLDER, Scene, task
from evals.osworld import books, texts
from evals.osworld.judging import edit, saved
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
