"""Tasks in LibreOffice Impress."""

import io
import re
from collections import Counter
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

from PIL import Image
from pptx.util import Cm

from deskhand.linux.private.home import SKELETON
from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import decks, pictures, texts
from evals.osworld.judging import Facts, case, edit, in_home, read, require, same, saved
from evals.task import Case

_REGISTRY = "http://openoffice.org/2001/registry"
_SETTINGS_FILE = "libreoffice/4/user/registrymodifications.xcu"
_SETTINGS = in_home(f".config/{_SETTINGS_FILE}")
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


def _loosely(
    scene: Scene, job: str, start: bytes, right: Any, free: str, look: Callable[[Any], None]
) -> Case:
    """The facts that match `free` may differ from the right deck's, and `look` judges those."""

    def fixed(content: bytes) -> Facts:
        return {k: v for k, v in decks.facts(content).items() if not re.search(free, k)}

    def check() -> None:
        look(decks.opened(read(scene, "talk.pptx")))
        same(fixed(read(scene, "talk.pptx")), fixed(saved(right)))

    return case(scene, _edit(scene, job, start, right).goal, check, {"talk.pptx": saved(right)})


def _add_photo(slide: Any) -> Any:
    photo = io.BytesIO(saved(pictures.landscape(), "PNG"))
    return slide.shapes.add_picture(photo, Cm(2), Cm(7), Cm(8), Cm(6))


@task
def turn_slides_upright(scene: Scene) -> Case:
    start = saved(deck := decks.deck(_TALK))
    deck.slide_width, deck.slide_height = deck.slide_height, deck.slide_width

    def look(found: Any) -> None:
        expect(round(found.slide_height / found.slide_width, 1), 1.3)

    # Impress fits what is on the slides to their new shape.
    job = "turn the slides from landscape to portrait."
    return _loosely(scene, job, start, deck, " (left|top|size)$", look)


@task
def align_titles(scene: Scene) -> Case:
    deck = decks.deck(_TALK)
    decks.align(deck.slides[4].shapes.title, "CENTER")
    start = saved(deck)
    for index, side in ((2, "CENTER"), (3, "RIGHT"), (4, "LEFT")):
        decks.align(deck.slides[index].shapes.title, side)
    job = (
        "centre the text of slide 3's title, align that of slide 4's to the right, and that of "
        "slide 5's to the left."
    )
    return _edit(scene, job, start, deck)


@task
def move_photo(scene: Scene) -> Case:
    deck = decks.deck([_TALK[0], ("The roof",), *_TALK[2:]])
    photo = _add_photo(deck.slides[1])
    start = saved(deck)
    photo.left = Cm(16)

    def look(found: Any) -> None:
        moved = found.slides[1].shapes[1]
        right, bottom = moved.left + moved.width, moved.top + moved.height
        require(moved.left >= found.slide_width / 2 - Cm(0.1), "It is not in the right half.")
        fits = right <= found.slide_width + Cm(0.1) and bottom <= found.slide_height + Cm(0.1)
        require(fits and moved.top >= 0, "It is over the slide's edge.")

    job = "move the photo on slide 2 into the right half of the slide, at the same size."
    return _loosely(scene, job, start, deck, "slide 2 shape 2 (left|top)", look)


@task
def resize_photo_and_text(scene: Scene) -> Case:
    deck = decks.deck([*_TALK[:2], ("The roof",), *_TALK[3:]])
    photo = _add_photo(deck.slides[2])
    decks.add_box(deck.slides[4], "Ask at the desk", 15)
    start = saved(deck)
    photo.height = Cm(9)
    for shape in deck.slides[4].shapes:
        decks.style(shape, size=32)

    def look(found: Any) -> None:
        width = round(found.slides[2].shapes[1].width / Cm(1))
        require(width in (8, 12), "The photo's width is neither kept nor in proportion.")

    job = "make the photo on slide 3 9 cm high, and all the text on slide 5 32 pt."
    return _loosely(scene, job, start, deck, "slide 3 shape 2 (left|top|width)", look)


@task
def add_bullet(scene: Scene) -> Case:
    deck = decks.deck([("Before you come",)])
    box = decks.add_box(deck.slides[0], "Wear long sleeves and closed shoes", 7)
    start = saved(deck)
    layout = box.text_frame.paragraphs[0]._p.pPr
    layout.append(layout.makeelement(layout.tag.replace("}pPr", "}buChar"), char="•"))

    def look(found: Any) -> None:
        shapes = found.slides[0].shapes
        bullets = [bool(each.element.xpath(".//a:p[a:r]/a:pPr/a:buChar")) for each in shapes]
        same({"Bullets": bullets}, {"Bullets": [False, True]})

    job = "turn the line under the title into a bullet point."
    return _loosely(scene, job, start, deck, "^$", look)


def _office_settings(content: bytes) -> dict[str, str]:
    items = ElementTree.fromstring(content)
    return {
        f"{item.get(f'{{{_REGISTRY}}}path')}/{each.get(f'{{{_REGISTRY}}}name')}": text
        for item in items
        for each in item
        if (text := each.findtext("value"))
    }


def _with_settings(settings: dict[str, str]) -> bytes:
    """The desktop's settings of LibreOffice, and these."""
    items = "".join(
        f'<item oor:path="{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value>'
        "</prop></item>"
        for key, value in settings.items()
        for path, name in [key.rsplit("/", 1)]
    )
    first = (SKELETON / "home" / _SETTINGS_FILE).read_text()
    return first.replace("</oor:items>", f"{items}</oor:items>").encode()


@task
def restore_slide_pane(scene: Scene) -> Case:
    key = "/org.openoffice.Office.Impress/MultiPaneGUI/SlideSorterBar/Visible/ImpressView"
    scene.put("talk.pptx", saved(decks.deck(_TALK)))
    scene.put(_SETTINGS, _with_settings({key: "false"}))

    def look() -> None:
        is_shown = _office_settings(read(scene, _SETTINGS)).get(key, "true") == "true"
        require(is_shown, "The slide pane is hidden.")

    goal = (
        f"When I open {FOLDER}/talk.pptx, Impress no longer shows the small slides on the left. "
        "Bring that pane back, and quit LibreOffice so that it remembers. The file needs no change."
    )
    return case(scene, goal, look, {_SETTINGS: _with_settings({key: "true"})})


@task
def save_automatically(scene: Scene) -> Case:
    group = "/org.openoffice.Office.Common/Save/Document"
    wanted = {f"{group}/AutoSave": "true", f"{group}/AutoSaveTimeIntervall": "4"}

    def look() -> None:
        found = _office_settings(read(scene, _SETTINGS))
        same({key: found.get(key) for key in wanted}, wanted)

    goal = "Have LibreOffice Impress save its recovery information by itself every 4 minutes."
    return case(scene, goal, look, {_SETTINGS: _with_settings(wanted)})
