"""Works out a sum in the calculator and saves the answer with Mousepad. No model is involved.

Give it a sum of your own: python examples/calculate_and_save.py "17 * 23"
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import deskhand
from deskhand import Reply, element_id
from deskhand.environments.local import scratch_desktop


def show(call: str, reply: Reply, most_lines: int = 8) -> Reply:
    """Prints the start of what a model would read."""
    lines = reply.text.splitlines()
    if len(lines) > most_lines:
        lines[most_lines:] = [f"... and {len(lines) - most_lines} more lines"]
    print(f"> {call}", *lines, sep="\n    ", end="\n\n", flush=True)
    return reply


async def calculate(desktop: deskhand.Desktop, expression: str) -> str:
    show("open the calculator", await desktop.open_app(bundle_id="org.gnome.Calculator"))
    show(f"type {expression}", await desktop.perform(action="type", text=f"{expression}\n"))
    # The calculator works in the background, and lists the sum with its answer when it is done.
    await desktop.wait(until=" = ", milliseconds=10_000)
    window = await desktop.read_screen_ax()
    sums = [each.name for each in window.elements if each.role == "item" and " = " in each.name]
    if not sums:
        raise SystemExit(f"The calculator gave no answer to {expression}.")
    return sums[0].rpartition(" = ")[2]


async def save(desktop: deskhand.Desktop, text: str, file: Path) -> None:
    editor = show("open Mousepad", await desktop.open_app(bundle_id="org.xfce.mousepad"))
    page = element_id(editor, role="entry")
    show("write the answer", await desktop.perform(action="fill", element_id=page, text=text))
    dialog = show("ask to save", await desktop.perform(action="shortcut", shortcut="cmd+s"))
    name, button = element_id(dialog, "Name", role="entry"), element_id(dialog, "Save")
    show("name the file", await desktop.perform(action="fill", element_id=name, text=str(file)))
    # The dialog enables its button only once it has looked at the folder.
    for _ in range(100):
        if "disabled" not in (await desktop.read_screen_ax(element_id=button)).elements[0].states:
            break
        await desktop.wait(milliseconds=100)
    show("click Save", await desktop.perform(element_id=button))
    await desktop.wait(until=f"{file.name} - Mousepad")


async def main(name: str, expression: str, file: Path) -> None:
    async with deskhand.connect(name, share=[str(file.parent)]) as desktop:
        line = f"{expression} = {await calculate(desktop, expression)}"
        await save(desktop, line, file)
    # The file is the judge, not the tools' replies.
    saved = file.read_text() if file.exists() else None
    if saved != line:
        raise SystemExit(f"Mousepad should have saved {line!r}, but the file holds {saved!r}.")
    print(f"Checked on disk: {file.name} holds {saved!r}.")


if __name__ == "__main__":
    os.environ.update(LC_ALL="C.UTF-8", LANGUAGE="en")  # The names above are the English ones.
    with tempfile.TemporaryDirectory() as folder, scratch_desktop("example") as name:
        try:
            asyncio.run(main(name, " ".join(sys.argv[1:]) or "1234 * 56", Path(folder, "sum.txt")))
        except deskhand.ToolError as error:
            sys.exit(str(error))
