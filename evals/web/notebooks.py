"""Tasks in JupyterLab, judged by the files that it saves."""

import json
from pathlib import Path
from typing import Any

from evals.desktop.scene import PROJECTS, expect
from evals.task import Unmet
from evals.web.apps import JupyterLab
from evals.web.job import Errand, job, pick
from evals.web.tab import Tab, click, fill, keys, menu, press, unseen

_CELL = {"id": "first", "cell_type": "code", "execution_count": None, "source": ""}
_NOTEBOOK = {
    "cells": [{**_CELL, "outputs": [], "metadata": {}}],
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    "nbformat": 4,
    "nbformat_minor": 5,
}


def _reset(app: JupyterLab, seed: int, path: str = "") -> str:
    """The address of a workspace with no tab left over."""
    for each in _files(app):
        each.unlink()
    return app.address_of(f"lab/workspaces/w{seed}{path}")


def _files(app: JupyterLab) -> list[Path]:
    return sorted(each for each in app.files.iterdir() if each.is_file())


def _cells(notebook: Path) -> list[Any]:
    try:
        return list(json.loads(notebook.read_text())["cells"])
    except (OSError, ValueError) as error:
        raise Unmet(f"The notebook cannot be read: {error}") from None


@job("jupyterlab")
def write_cell(app: JupyterLab, seed: int) -> Errand:
    project = pick(PROJECTS, seed)
    notebook = app.files / f"{project}-{seed}.ipynb"
    address = _reset(app, seed, f"/tree/{notebook.name}")
    notebook.write_text(json.dumps(_NOTEBOOK))
    # Its guarded line makes a file if the lines are run one by one.
    code = (
        "import pathlib\n\nif False:\n"
        f'    pathlib.Path("{project}.txt").write_text("ran")\n'
        f"for n in range({seed + 3}):\n    if n % 2:\n        print([n, (n, n)])\nprint('done')"
    )

    def check() -> None:
        cells = [("".join(c["source"]), c.get("execution_count")) for c in _cells(notebook)]
        expect((cells, _files(app)), ([(code, None)], [notebook]))

    async def solve(tab: Tab) -> None:
        await tab.until("Cell 1/1")
        await tab.do(fill("*", code), press("ctrl+s"))

    return Errand(
        address=address,
        goal=f"put this code into the notebook's cell and save it. Run nothing.\n{code}",
        values={"code": code},
        check=check,
        solve=solve,
    )


@job("jupyterlab")
def new_file(app: JupyterLab, seed: int) -> Errand:
    kind, name = (("Markdown File", "untitled.md"), ("Python File", "untitled.py"))[seed % 2]
    text = f"# Plans for {pick(PROJECTS, seed)}"
    address = _reset(app, seed)

    def check() -> None:
        expect({each.name: each.read_text() for each in _files(app)}, {name: text})

    async def solve(tab: Tab) -> None:
        await tab.until("Python File")
        await tab.do(menu(f"File > New > {kind}"))
        await tab.until("Ln 1")
        await tab.do(keys(text), press("ctrl+s"))
        await tab.do(click("Rename and Save"))

    return Errand(
        address=address,
        goal=f'make a new {kind} from the File menu, write "{text}" in it, and save it under the '
        "name that it has.",
        values={"kind": kind, "text": text},
        check=check,
        solve=solve,
    )


@job("jupyterlab")
def rename_notebook(app: JupyterLab, seed: int) -> Errand:
    old, new = f"{pick(PROJECTS, seed)}.ipynb", f"report-{seed}.ipynb"
    address = _reset(app, seed)
    names = {f"{each}.ipynb" for each in PROJECTS}
    for each in names:
        (app.files / each).write_text(json.dumps(_NOTEBOOK))

    def check() -> None:
        expect([each.name for each in _files(app)], sorted(names - {old} | {new}))

    async def solve(tab: Tab) -> None:
        await tab.until(old)
        await tab.do(
            click(f"*{old}*", "button item row clickable", action="right_click"),
            unseen("Rename*"),
            press("ctrl+a"),
            keys(f"{new}\n"),
        )

    return Errand(
        address=address,
        goal=f"rename {old} to {new}.",
        values={"old": old, "new": new},
        check=check,
        solve=solve,
    )


JOBS = [write_cell, new_file, rename_notebook]
