"""Tasks in the file manager."""

from collections.abc import Mapping
from urllib.parse import quote

from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import pictures
from evals.osworld.judging import case, in_home, read, require, saved
from evals.task import Case

_TRASH = in_home(".local/share/Trash")


def _filing(scene: Scene, goal: str, right: Mapping[str, bytes | None]) -> Case:
    """The workspace has to end with these changes, and no other file."""
    gone = {name for name, content in right.items() if content is None}
    names = sorted({*scene.files(), *right} - gone)

    def look() -> None:
        expect(sorted(scene.files()), names)
        for name in right.keys() - gone:
            require(read(scene, name) == right[name], f"{name} has other contents.")

    return case(scene, goal, look, right)


@task
def restore_poster(scene: Scene) -> Case:
    names = ("budget-draft.png", "quiz-night-poster.png", "yard-sale-poster.png")
    contents = [saved(pictures.landscape(300 + n, 400), "PNG") for n in range(len(names))]
    for name, content in zip(names, contents, strict=True):
        origin = quote(str(scene.folder / name))
        record = f"[Trash Info]\nPath={origin}\nDeletionDate=2024-03-01T10:00:00\n"
        scene.put(f"{_TRASH}/files/{name}", content)
        scene.put(f"{_TRASH}/info/{name}.trashinfo", record)
    goal = (
        f"I deleted the poster for the quiz night from {FOLDER} by mistake. With Files (Nautilus), "
        "get it back from the trash, and only that."
    )
    return _filing(scene, goal, {names[1]: contents[1]})


@task
def rename_folder(scene: Scene) -> Case:
    for week in (11, 12):
        scene.put(f"chores_week_{week}/list.txt", f"Week {week}\n")
    right = {"chores_week_12/list.txt": None, "chores_week_13/list.txt": b"Week 12\n"}
    return _filing(
        scene, f"In {FOLDER}, rename the folder chores_week_12 to chores_week_13.", right
    )


@task
def copy_to_folders(scene: Scene) -> Case:
    scene.put("rota.txt", rota := b"Monday: Ines\nTuesday: Omar\n")
    for folder in ("bar", "kitchen", "office", "terrace"):
        scene.put(f"{folder}/notes.txt", f"For the {folder}\n")
    goal = f"In {FOLDER}, put a copy of rota.txt into each of the folders bar, kitchen and terrace."
    return _filing(
        scene, goal, {f"{each}/rota.txt": rota for each in ("bar", "kitchen", "terrace")}
    )
