"""The web set's jobs by Playwright MCP's own tools, in the fewest calls found, with no script."""

from collections.abc import Callable

from benchmarks.playwright_mcp import Page


def _sign_in(page: Page, user: str, password: str) -> None:
    page.fill_form(("textbox", "Username", user), ("textbox", "Password", password))
    page.click("button", "Log in")


def add_order(page: Page, user: str, password: str, **order: str) -> None:
    _sign_in(page, user, password)
    page.click("link", "Add", after='link "Orders"')
    page.fill_form(
        ("textbox", "Reference", order["reference"]),
        ("combobox", "Customer", order["customer"]),
        ("textbox", "Due", order["due"]),
        ("spinbutton", "Quantity", order["quantity"]),
        ("textbox", "Notes", order["notes"]),
        ("checkbox", "Gift", "true"),
    )
    page.click("button", "Save")


def ship_orders(page: Page, user: str, password: str, customer: str) -> None:
    _sign_in(page, user, password)
    page.click("link", "Orders")
    page.type(page.ref("textbox", "Search*"), customer, submit=True)
    page.fill_form(("checkbox", "Select all*", "true"), ("combobox", "Action*", "Mark as shipped"))
    page.click("button", "Go")


def write_cell(page: Page, code: str) -> None:
    page.until("Cell 1/1")
    page.type(page.ref("textbox", after="Code Cell Content"), code)
    page.press("Control+s")


def new_file(page: Page, kind: str, text: str) -> None:
    page.until("Python File")
    page.click("menuitem", "File")
    page.click("generic", "New")
    page.click("menuitem", kind)
    page.type(page.ref("textbox"), text)
    page.press("Control+s")
    page.click("button", "Rename and Save")


def rename_notebook(page: Page, old: str, new: str) -> None:
    page.until(old)
    page.click("listitem", f"Name: {old}*", button="right")
    page.click("menuitem", "Rename*")
    page.type(page.ref("textbox"), new, submit=True)


def change_limit(page: Page, name: str, value: str) -> None:
    page.click("code")
    page.press("Control+h")
    page.fill_form(
        ("checkbox", "Use Regular Expression*", "true"),
        ("textbox", "Find", f"{name} = .*"),
        ("textbox", "Replace", f"{name} = {value}"),
    )
    page.press("Control+Alt+Enter")
    page.click("button", "Save")


def write_letter(page: Page, subject: str, letter: str) -> None:
    editor = page.ref("paragraph", after='button "clean"')
    fields = {page.ref("textbox", "Subject"): subject, editor: letter}
    page.call(
        "fill_form",
        fields=[
            {"target": ref, "name": "Field", "type": "textbox", "value": text}
            for ref, text in fields.items()
        ],
    )
    page.click("button", "Save")


def make_heading(page: Page, style: str) -> None:
    page.click("paragraph", "Minutes*")
    page.click("button", "Normal")
    page.click("button", style)
    page.click("button", "Save")


def request_trip(page: Page, **trip: str) -> None:
    page.fill_form(
        ("textbox", "Traveller", trip["traveller"]),
        ("textbox", "Departure", trip["day"]),
        ("spinbutton", "Nights", trip["nights"]),
        ("radio", trip["by"], "true"),
        ("checkbox", "Book a hotel", "true"),
    )
    page.click("combobox", "Destination")
    page.press("ArrowUp")  # To the list's end, whose options are not drawn until then.
    page.click("generic", trip["city"])
    page.click("button", "Send request")


def charge_trip(page: Page, trip: str, team: str) -> None:
    page.click("button", "Actions", after=f'cell "{trip}"')
    page.click("menuitem", "Charge to*")
    page.click("menuitem", team)


def file_ticket(page: Page, summary: str, team: str, priority: str, details: str) -> None:
    page.fill_form(
        ("textbox", "Summary", summary),
        ("radio", priority, "true"),
        ("textbox", "Details", details),
    )
    page.click("combobox", "Team")
    page.click("option", team)
    page.click("generic", "Notify me")
    page.click("generic", "Visible to everyone")
    page.click("button", "File ticket")


def correct_count(page: Page, part: str, old: str, count: str) -> None:
    page.type(page.ref("textbox", "Part Filter Input"), part)
    page.call("wait_for", textGone="P-1001")
    page.click("gridcell", old, after=f'gridcell "{part}"', doubleClick=True)
    page.type(page.ref("spinbutton"), count, submit=True)
    page.click("button", "Save")


_SOLVERS: tuple[Callable[..., None], ...] = (
    add_order,
    ship_orders,
    write_cell,
    new_file,
    rename_notebook,
    change_limit,
    write_letter,
    make_heading,
    request_trip,
    charge_trip,
    file_ticket,
    correct_count,
)
SOLUTIONS = {each.__name__.replace("_", "-"): each for each in _SOLVERS}
"""By the job's name. Each takes the page, and as keywords the values of the errand."""
