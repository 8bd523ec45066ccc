"""Reference solutions that enter values."""

import re
from datetime import datetime

from deskhand import Desktop, Element, Step, ToolError
from evals.miniwob.page import Page, click, do, fill, read

_MOST_WAITS = 20


async def book_flight(desktop: Desktop, best: str, origin: str, to: str, date: str) -> None:
    form = await read(desktop)
    for field, place in (("From", origin), ("To", to)):
        offers = await _suggestions(desktop, form.first("entry", field), place)
        position = next(n for n, each in enumerate(offers, 1) if place in each.name)
        # By keys, since an offer grows under the pointer and pushes the next one away.
        await do(desktop, Step(shortcut=f"down*{position}"), Step(shortcut="enter"))
    await _pick_date(desktop, form.all("entry")[2], date, click(form.first("button", "Search")))
    page = await read(desktop, whole=True)
    buttons = [each for each in page.all("button") if each.name.startswith("Book")]
    if best == "cheapest":
        costs = [int(each.name.partition("$")[2]) for each in buttons]
    else:
        times = re.findall(r"(\d+)h (\d+)m", " ".join(line.name for line in page.lines))
        costs = [int(hours) * 60 + int(minutes) for hours, minutes in times]
    await do(desktop, click(buttons[costs.index(min(costs))]))


async def _suggestions(desktop: Desktop, field: Element, text: str) -> list[Element]:
    page = await do(desktop, fill(field, text))
    for _ in range(_MOST_WAITS):
        if page.all("item"):
            break
        page = Page(await desktop.wait(milliseconds=500))
    if cut_list := page.first("list").id:
        page = Page(await desktop.read_screen_ax(element_id=cut_list, scope="all"))
    return page.all("item")


async def choose_date(desktop: Desktop, date: str) -> None:
    page = await read(desktop)
    await _pick_date(desktop, page.first("entry"), date, page.submit)


async def _pick_date(desktop: Desktop, field: Element, date: str, then: Step) -> None:
    wanted = datetime.strptime(date, "%m/%d/%Y")
    page = await do(desktop, click(field))
    while not page.all("text", f"{wanted:%B}\xa0{wanted:%Y}"):  # It opens at its last month.
        page = await do(desktop, click(page.first("link", "Prev")))
    await do(desktop, click(page.first("link", str(wanted.day))), then)


async def copy_paste(desktop: Desktop, position: str) -> None:
    page = await read(desktop)
    *areas, answer = page.all("entry")
    await do(desktop, fill(answer, areas[int(position) - 1].value), page.submit)


async def enter_date(desktop: Desktop, month: str, day: str, year: str) -> None:
    page = await read(desktop)
    await do(desktop, fill(page.first("date"), f"{year}-{month}-{day}"), page.submit)


async def enter_time(desktop: Desktop, time: str) -> None:
    page = await read(desktop)
    await do(desktop, fill(page.first("date"), time), page.submit)


async def enter_password(desktop: Desktop, password: str) -> None:
    page = await read(desktop)
    fields = [page.first("password", name) for name in ("Password", "Verify password")]
    await do(desktop, *(fill(field, password) for field in fields), page.submit)


async def login_user(desktop: Desktop, user: str, password: str) -> None:
    page = await read(desktop)
    steps = [
        fill(page.first("entry", "Username"), user),
        fill(page.first("password", "Password"), password),
        click(page.first("button", "OK")),
    ]
    try:
        await do(desktop, *steps)
    except ToolError as error:  # A popup came between.
        await do(desktop, click(Page(error).first("button", "Cancel")), *steps)


async def read_table(desktop: Desktop) -> None:
    page = await read(desktop, whole=True)
    table = dict(row.name.split(" | ") for row in page.all("row"))
    await do(desktop, *(fill(field, table[field.name]) for field in page.all("entry")), page.submit)


async def scroll_text(desktop: Desktop) -> None:
    page = await read(desktop)
    text, answer = page.all("entry")
    await do(desktop, fill(answer, text.value.split()[-1].rstrip(".")), page.submit)


async def terminal(desktop: Desktop, extension: str = "") -> None:
    field = (await read(desktop)).first("entry")
    page = await do(desktop, Step(action="type", element_id=field.id, text="ls\n"))
    files = " ".join(line.name for line in page.lines).split("user$ ls")[1].split()
    file = next(each for each in files if each.partition(".")[2] == extension)
    await do(desktop, Step(action="type", text=f"rm {file}\n"))


async def use_autocomplete(desktop: Desktop, start: str, end: str = "") -> None:
    page = await read(desktop)
    offers = await _suggestions(desktop, page.first("entry"), start)
    await do(desktop, click(next(each for each in offers if each.name.endswith(end))), page.submit)


async def use_slider(desktop: Desktop, number: str) -> None:
    page = await read(desktop)
    handle = page.first("icon")
    distance = int(number) - int(page.first("text", after=handle).name)
    keys = f"{'right' if distance > 0 else 'left'}*{abs(distance)}"
    moves = [Step(action="shortcut", element_id=handle.id, shortcut=keys)] if distance else []
    await do(desktop, *moves, page.submit)


async def use_spinner(desktop: Desktop, number: str) -> None:
    page = await read(desktop)
    await do(desktop, fill(page.first("spinbox"), number), page.submit)
