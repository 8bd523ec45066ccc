"""Tasks in GIMP."""

from PIL import Image, ImageDraw

from evals.desktop.scene import FOLDER, Scene, task
from evals.osworld import pictures
from evals.osworld.judging import case, edit, in_home, read, require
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
