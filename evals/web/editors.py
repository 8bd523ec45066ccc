"""Tasks in Monaco and Quill, judged by what the editor's own API gives when Save is clicked."""

from evals.desktop.scene import GOODS, PEOPLE, PROJECTS, expect
from evals.web.apps import Component
from evals.web.job import Errand, job, pick
from evals.web.tab import Tab, click, fill, press, select

_LETTER_CHARACTERS = 1500


@job("monaco")
def write_code(app: Component, seed: int) -> Errand:
    app.start_with()
    # Typed, it would become a staircase, and `return t` would be completed to `return total`.
    code = "\n\n".join(
        f'def {name}_cost(rows, total={seed}):\n    """Adds up (most of) the rows."""\n'
        f'    t = total\n    for row in rows:\n        if row["kind"] == "{name}":\n'
        '            t += row["price"]\n    return t\n'
        for name in PROJECTS
    )

    async def solve(tab: Tab) -> None:
        await tab.do(fill("Editor content*", code), click("Save"))

    return Errand(
        address=app.address,
        goal=f"replace the script with exactly this one, and save it.\n{code}",
        values={"code": code},
        check=lambda: expect(app.state.get("text", "").rstrip("\n"), code.rstrip("\n")),
        solve=solve,
    )


@job("monaco")
def change_limit(app: Component, seed: int) -> Errand:
    lines = [f"LIMIT_{number} = {number * 7}" for number in range(1000, 2500)]
    app.start_with(text="\n".join(lines))
    far, value = 1100 + seed % 300, str(40 + seed)
    name = lines[far].split()[0]
    lines[far] = f"{name} = {value}"

    async def solve(tab: Tab) -> None:
        await tab.do(click("Editor content*", "entry"), press("ctrl+h"))
        await tab.do(
            click("Use Regular Expression*", "checkbox toggle"),
            fill("Find", f"{name} = .*"),
            fill("Replace", lines[far]),
            press("ctrl+alt+enter"),
            click("Save"),
        )

    def check() -> None:
        saved = app.state.get("text", "").split("\n")
        differing = [found for found, line in zip(saved, lines, strict=False) if found != line]
        expect((len(saved), differing[:3]), (len(lines), []))

    return Errand(
        address=app.address,
        goal=f"set {name} to {value} in the script, and save it.",
        values={"name": name, "value": value},
        check=check,
        solve=solve,
    )


@job("quill")
def write_letter(app: Component, seed: int) -> Errand:
    app.start_with()
    subject, ending = f"Order {4100 + seed}", f"\nKind regards,\n{pick(PEOPLE, seed + 1)}"
    # Typed, "1. " would start a list.
    paragraphs = (
        f"{number}. {goods}: we ordered {number * 12 + seed} boxes for the {project} office, but "
        "only half of them came, and two of those were open. Please don't send the rest before "
        'Monday, mark each box "fragile", and take the difference (about 15%) off your next '
        "invoice, as we agreed by phone.\n"
        for number, (goods, project) in enumerate(zip(GOODS, PROJECTS, strict=False), 1)
    )
    body = f"Dear {pick(PEOPLE, seed)},\n\n{''.join(paragraphs)}"
    letter = body[: _LETTER_CHARACTERS - len(ending) - 1] + "." + ending

    async def solve(tab: Tab) -> None:
        await tab.do(fill("Subject", subject), fill("", letter), click("Save"))

    return Errand(
        address=app.address,
        goal=f'save a letter with the subject "{subject}" and exactly this plain text:\n{letter}',
        values={"subject": subject, "letter": letter},
        check=lambda: expect(app.state, {"subject": subject, "delta": [{"insert": f"{letter}\n"}]}),
        solve=solve,
    )


@job("quill")
def make_heading(app: Component, seed: int) -> Errand:
    title, level = f"Minutes of {pick(PROJECTS, seed)}", 1 + seed % 3
    app.start_with(text=f"{title}\nAll were present.\n")
    heading = {"attributes": {"header": level}, "insert": "\n"}
    delta = [{"insert": title}, heading, {"insert": "All were present.\n"}]

    async def solve(tab: Tab) -> None:
        await tab.do(
            click("", "entry"),
            press("ctrl+home"),
            select("Normal", f"Heading {level}"),
            click("Save"),
        )

    return Errand(
        address=app.address,
        goal=f"give the letter's first line the style Heading {level}, and save it.",
        values={"style": f"Heading {level}"},
        check=lambda: expect(app.state.get("delta"), delta),
        solve=solve,
    )


JOBS = [write_code, change_limit, write_letter, make_heading]
