"""Tasks in LibreOffice Writer."""

from typing import Any

from docx.shared import Pt

from evals.desktop.scene import FOLDER, Scene, task
from evals.osworld import texts
from evals.osworld.judging import edit, saved
from evals.task import Case

_ESSAY = [
    (
        "The ferry to the outer islands leaves at dawn. Regulars call it *the milk boat*, although it "
        "has carried no milk for thirty years, and they board it with hardly a word to the crew."
    ),
    (
        "On deck the talk is of weather. A *haar* is a sea fog that comes without warning, and a "
        "*skerry* is the rock that it hides. Both words are older than the harbour."
    ),
    (
        "By noon the boat has called at five piers. At each it leaves post and a copy of *The "
        "Island Courier*, and takes on crates of crab for the evening train."
    ),
    "The way back is quiet. Most passengers sleep, and the mate writes up the log.",
]


def _edit(scene: Scene, name: str, job: str, start: bytes, right: Any) -> Case:
    goal = f"In {FOLDER}/{name}, {job} Save the file in its present format."
    return edit(scene, goal, name, start, saved(right), texts.facts)


@task
def lower_the_case(scene: Scene) -> Case:
    shouted = [text.upper() if n % 2 else text for n, text in enumerate(_ESSAY)]
    right = texts.document([text.lower() for text in _ESSAY])
    job = "turn every capital letter into a small one."
    return _edit(scene, "ferry.docx", job, saved(texts.document(shouted)), right)


@task
def enlarge_italics(scene: Scene) -> Case:
    start = saved(document := texts.document(_ESSAY))
    for run in (run for each in document.paragraphs for run in each.runs if run.italic):
        run.font.size = Pt(15)
    job = "the italic words are hard to spot. Make them all 15 pt, and leave the rest at 12 pt."
    return _edit(scene, "ferry.docx", job, start, document)


@task
def mend_references(scene: Scene) -> Case:
    right = [
        "# Island ferries: a case study",
        *_ESSAY,
        "# References",
        "Adair, M., & Boyd, T. (2018). Timetables and tides. *Coastal Studies*, *12*(3), 41–58.",
        "Craig, L. (2015). *Small ports of the north*. Skerry Press.",
        "Dunn, P., & Ewan, R. (2020). Freight on small routes. *Island Review*, *7*(1), 5–19.",
        "Forbes, K. (2011). *The mail boats*. Harbour Books.",
        "Gunn, S. (2022). Who rides at dawn. *Coastal Studies*, *16*(2), 77–90.",
    ]
    faults = {
        "P., & Ewan": "P., and Ewan",
        "Harbour Books": "Oban: Harbour Books",
        "(2022)": "2022",
    }
    start = right
    for good, bad in faults.items():
        start = [text.replace(good, bad) for text in start]
    job = (
        "the references at the end should follow APA's 7th edition. The first two do. Correct the "
        "wording and punctuation of the others where they do not, and change nothing else."
    )
    return _edit(scene, "study.docx", job, saved(texts.document(start)), texts.document(right))
