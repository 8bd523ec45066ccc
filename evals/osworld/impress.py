"""Tasks in LibreOffice Impress."""

from collections import Counter
from typing import Any

from PIL import Image

from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import decks, texts
from evals.osworld.judging import case, edit, require, saved
from evals.task import Case

_TALK = [
    ("Bees in the city", "A year on the library roof"),
    ("Why roofs", "Warm and quiet", "Close to parks"),
    ("The hives", "Four colonies", "One observation hive"),
    ("The harvest", "62 jars in June", "48 jars in August"),
    ("Next year", "Two more hives", "A course for schools"),
]


def _edit(scene: Scene, job: str, start: bytes, right: Any) -> Case:
    goal = f"In {FOLDER}/talk.pptx, {job} Save the file in its present format."
    return edit(scene, goal, "talk.pptx", start, saved(right), decks.facts)


@task
def colour_all_slides(scene: Scene) -> Case:
    start = saved(deck := decks.deck(_TALK))
    for slide in deck.slides:
        decks.paint(slide, "2A6099")
    return _edit(scene, "give every slide a plain blue background (#2A6099).", start, deck)


@task
def export_slide(scene: Scene) -> Case:
    deck = decks.deck(_TALK)
    decks.paint(deck.slides[0], "FFE9A8")
    scene.put("talk.pptx", saved(deck))
    right = Image.new("RGB", (960, 720), "#FFE9A8")
    right.paste("#333F50", (60, 60, 400, 100))

    def look() -> None:
        with Image.open(scene.file("cover.png")) as picture:
            expect((picture.format, round(picture.width / picture.height, 1)), ("PNG", 1.3))
            colours = Counter({c: n for n, c in picture.convert("RGB").getcolors(1 << 24) or ()})
        expect(colours.most_common(1)[0][0], (0xFF, 0xE9, 0xA8))
        require(len(colours) > 1, "The picture has no text.")

    goal = (
        f"Export the first slide of {FOLDER}/talk.pptx as a picture, {FOLDER}/cover.png. The "
        "default settings will do."
    )
    return case(scene, goal, look, {"cover.png": saved(right, "PNG")})


@task
def restyle_slide(scene: Scene) -> Case:
    start = saved(deck := decks.deck(_TALK[1:2]))
    decks.style(deck.slides[0].placeholders[1], size=14, colour="FF8000")
    decks.paint(deck.slides[0], "FFFF00")
    job = (
        "make the text under the title 14 pt and orange (#FF8000), and the slide's background "
        "yellow (#FFFF00). The title stays as it is."
    )
    return _edit(scene, job, start, deck)


@task
def add_transition(scene: Scene) -> Case:
    start = saved(deck := decks.deck(_TALK))
    slide = deck.slides[0].element
    transition = slide.makeelement(slide.tag.replace("}sld", "}transition"))
    transition.append(slide.makeelement(slide.tag.replace("}sld", "}dissolve")))
    slide.append(transition)
    return _edit(
        scene, 'give the first slide, and no other, the "Dissolve" transition.', start, deck
    )


@task
def colour_boxes(scene: Scene) -> Case:
    deck = decks.deck([("Open day",), *_TALK[1:3]])
    places = [("Honey tasting at noon", 10), ("Bring a hat", 14), ("Doors open at ten", 6)]
    middle, bottom, top = (decks.add_box(deck.slides[0], *each) for each in places)
    start = saved(deck)
    for box, colour in ((top, "FF0000"), (middle, "00A933"), (bottom, "800080")):
        decks.style(box, colour=colour)
    job = (
        "colour the text of the three boxes under the title of slide 1. From top to bottom: red "
        "(#FF0000), green (#00A933) and purple (#800080)."
    )
    return _edit(scene, job, start, deck)


@task
def add_speaker_notes(scene: Scene) -> Case:
    remarks = [
        "Thank the library for the roof.",
        "Ask who has seen a hive up close.",
        "Each colony has about forty thousand bees in summer.",
        "The lime trees gave the June honey its taste.",
        "Point to the list by the door.",
    ]
    script = [text for n, each in enumerate(remarks, 1) for text in (f"# Slide {n}", each)]
    scene.put("remarks.docx", saved(texts.document(script)))

    def noted(count: int) -> Any:
        deck = decks.deck(_TALK)
        for slide, remark in zip(deck.slides, remarks[:count], strict=False):
            slide.notes_slide.notes_text_frame.text = remark
        return deck

    job = (
        f"I began to copy my remarks from {FOLDER}/remarks.docx into each slide's notes. Do the "
        "same for the slides that have no notes yet, without the headings."
    )
    return _edit(scene, job, saved(noted(2)), noted(5))
