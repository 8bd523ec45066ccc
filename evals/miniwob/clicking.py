"""Reference solutions that find something and point at it."""

from deskhand import Desktop, Step
from evals.miniwob.page import Page, click, do, fill, read, select


async def choose_list(desktop: Desktop, option: str) -> None:
    page = await read(desktop)
    await do(desktop, select(page.first("combobox"), option), page.submit)


async def click_checkboxes(desktop: Desktop, names: str) -> None:
    page = await read(desktop)
    boxes = [page.first("checkbox", name) for name in names.split(", ")]
    await do(desktop, *map(click, boxes), page.submit)


async def click_button(desktop: Desktop, label: str) -> None:
    page = await read(desktop)
    await do(desktop, click(page.first("button", "Close" if label == "x" else label)))


async def click_link(desktop: Desktop, link: str) -> None:
    """Looks behind each tab or section, if there are any."""
    page = await read(desktop, whole=True)
    closed = (tab for tab in page.all("tab") if "collapsed" in tab.states)
    while not page.all("clickable", link):
        page = await do(desktop, click(next(closed)))
        if not page.all("clickable", link):
            page = Page(await desktop.read_screen_ax(query=link))
    await do(desktop, click(page.first("clickable", link)))


async def click_menu(desktop: Desktop, path: str) -> None:
    await do(desktop, Step(action="select", text=path))


async def click_scroll_list(desktop: Desktop, options: str) -> None:
    page = await read(desktop, whole=True)
    # An option may itself hold a comma.
    wanted = [each for each in page.all("option") if f", {each.name}, " in f", {options}, "]
    await do(desktop, *map(click, wanted), page.submit)


async def drag_items(desktop: Desktop, name: str, where: str) -> None:
    items = (await read(desktop)).all("item")
    start = [item.name for item in items].index(name)
    places = {"top": 0, "bottom": len(items) - 1, "up": start - 1, "down": start + 1}
    end = places[where] if where in places else int(where) - 1
    await do(desktop, Step(action="drag", element_id=items[start].id, to_element_id=items[end].id))


async def email_inbox(
    desktop: Desktop, sender: str, icon: str = "", reply: str = "", recipient: str = ""
) -> None:
    page = await read(desktop, whole=True)
    email = next(each for each in page.all("clickable") if each.name.startswith(f"{sender} "))
    if icon:
        await do(desktop, click(page.first("icon", icon, after=email)))
        return
    action = "reply" if reply else "forward"
    page = await do(desktop, click(email))
    page = await do(desktop, click(page.first("clickable", action.title())))
    send = page.first("icon", f"send-{action}")
    await do(desktop, fill(page.first("entry"), reply or recipient), click(send))


async def navigate_tree(desktop: Desktop, name: str) -> None:
    page = await read(desktop, whole=True)
    folders = page.all("icon")
    while not page.all("item", name):
        page = await do(desktop, click(folders.pop(0)))
        folders += page.all("icon")
    await do(desktop, click(page.first("item", name)))


async def search_engine(desktop: Desktop, words: str, position: str) -> None:
    page = await read(desktop)
    search = click(page.first("button", "Search"))
    page = await do(desktop, fill(page.first("entry"), words), search)
    turns, index = divmod(int(position) - 1, 3)
    if turns:
        await do(desktop, click(page.first("link", str(turns + 1))))
        page = await read(desktop)
    await do(desktop, click(page.all("link")[index]))


async def social_media(desktop: Desktop, user: str, button: str) -> None:
    page = await read(desktop, whole=True)
    post = next(each for each in page.all("text") if f" {user} ·" in each.name)
    if button in ("Reply", "Retweet", "Like"):
        await do(desktop, click(page.first("icon", button.lower(), after=post)))
        return
    await do(desktop, click(page.first("icon", "more", after=post)))
    menu = Page(await desktop.read_screen_ax(query=button))
    await do(desktop, click(next(e for e in menu.all("item") if e.name.startswith(button))))
