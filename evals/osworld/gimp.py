"""Tasks in GIMP."""

from collections.abc import Callable
from statistics import correlation, pstdev

from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import pictures
from evals.osworld.judging import case, edit, in_home, read, require, saved
from evals.task import Case

_SETTINGS = in_home(".config/GIMP/2.10/gimprc")


@task
def lighten_theme(scene: Scene) -> Case:
    wanted = b'(theme "Light")'

    def look() -> None:
        require(wanted in read(scene, _SETTINGS), "GIMP's theme is not Light.")

    goal = "GIMP is too dark for me. Change its theme to the light one, for good."
    return case(scene, goal, look, {_SETTINGS: wanted})


@task
def scale_layer(scene: Scene) -> Case:
    kite = Image.new("RGBA", (300, 400))
    ImageDraw.Draw(kite).polygon([(150, 0), (299, 130), (150, 399), (0, 130)], "crimson")
    start, right = (
        pictures.xcf(
            {
                "Cloud": Image.new("RGB", (160, 50), "white"),
                "Kite": each,
                "Hills": pictures.landscape(),
            }
        )
        for each in (kite, kite.resize((192, 256)))
    )
    goal = (
        f"In GIMP, scale the Kite layer of {FOLDER}/poster.xcf to a height of 256 pixels, in "
        "proportion. The canvas and the other layers keep their sizes. Save the file."
    )
    return edit(scene, goal, "poster.xcf", start, right, pictures.xcf_facts)


def _retouch(
    scene: Scene, job: str, right: Image.Image, look: Callable[[Image.Image], None]
) -> Case:
    scene.put("hills.png", saved(pictures.landscape(), "PNG"))

    def check() -> None:
        found = pictures.opened(read(scene, "hills-new.png"))
        expect(found.format, "PNG")
        look(found)

    goal = f"In GIMP, open {FOLDER}/hills.png and {job}. Export it beside it as hills-new.png."
    return case(scene, goal, check, {"hills-new.png": saved(right, "PNG")})


@task
def index_colours(scene: Scene) -> Case:
    def look(found: Image.Image) -> None:
        require(found.mode == "P", "The picture has no palette.")
        pictures.require_alike(found, pictures.landscape(), 8)

    return _retouch(
        scene, "make it use a palette of colours", pictures.landscape().quantize(), look
    )


@task
def raise_contrast(scene: Scene) -> Case:
    dull = pictures.landscape()

    def look(found: Image.Image) -> None:
        expect(found.size, dull.size)
        before, after = (each.convert("L").resize((64, 48)).tobytes() for each in (dull, found))
        require(pstdev(after) > 1.05 * pstdev(before), "The contrast is no stronger.")
        require(correlation(before, after) > 0.7, "It is no longer the same picture.")

    right = ImageEnhance.Contrast(dull).enhance(1.5)
    return _retouch(scene, "give it clearly more contrast", right, look)


@task
def mirror_picture(scene: Scene) -> Case:
    right = ImageOps.mirror(pictures.landscape())
    job = "mirror it from left to right"
    return _retouch(scene, job, right, lambda found: pictures.require_alike(found, right, 1))
