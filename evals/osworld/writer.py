"""Tasks in LibreOffice Writer."""

from typing import Any

from docx.shared import Pt

from evals.desktop.scene import FOLDER, Scene, task
from evals.osworld import texts
from evals.osworld.judging import Facts, edit, saved
from evals.task import Case

_ESSAY = [
    (
        "The ferry to the outer islands leaves at dawn. Regulars call it *the milk boat*, although "
        "it has carried no milk for thirty years, and they board it with hardly a word to the crew."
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


@task
def add_blank_page(scene: Scene) -> Case:
    def pages(content: bytes) -> Facts:
        found = [""]
        for paragraph in texts.opened(content).paragraphs:
            found += [""] * bool(paragraph.paragraph_format.page_break_before)
            for part in paragraph._p.xpath(".//w:t | .//w:br[@w:type='page']"):
                if part.tag.endswith("}br"):
                    found.append("")
                else:
                    found[-1] += part.text or ""
        return {f"page {number}": text.strip() for number, text in enumerate(found, 1)}

    def paged(*middle: str) -> Any:
        document = texts.document([*_ESSAY[:2], *middle, *_ESSAY[2:]])
        for paragraph in document.paragraphs[2:-1]:
            paragraph.paragraph_format.page_break_before = True
        return saved(document)

    goal = (
        f"{FOLDER}/ferry.docx has two pages. Put an empty page between them, and save the file in "
        "its present format."
    )
    return edit(scene, goal, "ferry.docx", paged(), paged(""), pages)


@task
def drop_repeated_buses(scene: Scene) -> Case:
    buses = [f"B{scene.number(11, 24)}" for _ in range(36)]
    log = [f"07:{n + 10}:00, {bus}, stop {n * 7 % 9 + 1}" for n, bus in enumerate(buses)]
    firsts = [line for n, line in enumerate(log) if buses.index(buses[n]) == n]
    goal = (
        f"Each line of {FOLDER}/buses.docx is a time, a bus and a stop. Keep only the first line "
        "of each bus, in their order, and save the file in its present format."
    )
    start, right = (saved(texts.document(each)) for each in (log, firsts))
    return edit(scene, goal, "buses.docx", start, right, texts.lines)


@task
def lower_a_digit(scene: Scene) -> Case:
    def notice(is_lowered: bool) -> Any:
        document = texts.document([*_ESSAY[:2], "The new engine burns 2 litres a mile, and its CO"])
        document.paragraphs[-1].add_run("2").font.subscript = is_lowered or None
        document.paragraphs[-1].add_run(" output has fallen by 12 per cent.")
        return document

    job = 'make the 2 of "CO2" a subscript.'
    return _edit(scene, "ferry.docx", job, saved(notice(False)), notice(True))


@task
def double_space(scene: Scene) -> Case:
    start = saved(document := texts.document(_ESSAY))
    for paragraph in document.paragraphs[:2]:
        paragraph.paragraph_format.line_spacing = 2.0
    job = "give the first two paragraphs double line spacing."
    return _edit(scene, "ferry.docx", job, start, document)
