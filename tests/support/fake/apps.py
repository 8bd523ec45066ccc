"""The apps that are installed on the fake desktop. Each function builds an app's first window."""

from deskhand.tree.cells import Cell
from support.fake.toolkit import FakeWindow, Widget, button, combo_box, entry, menu, table

LONG_TEXT = "".join(f"Line {number} of the notes.\n" for number in range(1, 2001))
PEOPLE = [f"Person {number}" for number in range(1, 501)]


def form():
    """The contract's form. tests/fixtures/apps/contract_form.py is the same in GTK."""

    def ask():
        answers = [button(each, lambda each=each: answer(each)) for each in ("No", "Yes")]
        dialog = window.open(FakeWindow("Question", Widget("text", "Sure?"), *answers), modal=True)

        def answer(word):
            window.events.append(("answer", word))
            dialog.close()

    recent = menu("Recent", "notes.txt", "plan.txt")
    window = FakeWindow(
        "Form",
        menu("File", "Save", recent, button("Print", None, "disabled", role="menuitem")),
        entry("Name"),
        entry("Password", role="password"),
        combo_box("Colour", "Red", "Green", "Blue"),
        Widget("slider", "Volume", "0"),
        Widget("checkbox", "Agree"),
        button("OK", hint="Sends the form"),
        button("Remove OK", lambda: window.remove(window["OK"])),
        button("Ask", ask),
        button("Locked", None, "disabled"),
        entry("Notes", LONG_TEXT, "multiline"),
        table("People", PEOPLE),
    )
    return window


def editor():
    return FakeWindow("Untitled", entry("Text", "", "multiline"), Widget("text", "Ready"))


def orders():
    def order(customer, debt):
        def remind():
            window.events.append(("reminded", customer))

        parts = [Widget("text", customer), Widget("text", f"owes {debt}"), button("Remind", remind)]
        return Widget("item", children=parts)

    def send():
        window.events.append(("sent", window["Note"].value))
        window.add(Widget("text", "Sent"))

    debts = {"Alice": "12.50", "Bob": "7.25", "Carol": "130.00"}
    window = FakeWindow(
        "Orders",
        menu("Orders", "Archive"),
        Widget("list", "Debts", children=[order(*each) for each in debts.items()]),
        Widget("text", "Total: 149.75"),
        entry("Note"),
        button("Send", send),
    )
    return window


def spreadsheet():
    cells = {Cell(0, 0): "Item", Cell(0, 1): "Price", Cell(1, 0): "Tea", Cell(1, 1): "3"}
    return FakeWindow("Prices", Widget("sheet", "Sheet1", cells=cells | {Cell(299, 0): "Last"}))


def browser():
    return FakeWindow("New tab", entry("Address"), Widget("document", address="about:blank"))


def visit(window, url):
    """Every page is called after the last part of its address."""
    window.title = url.rpartition("/")[2]
    content = [Widget("heading", f"Welcome to {window.title}"), entry("Search")]
    window.root.children[1:] = [Widget("document", window.title, children=content, address=url)]
    window["Address"].value = url


def drawing():
    return FakeWindow("Drawing", has_tree=False)


def keepassxc():
    return FakeWindow("Bank logins", entry("Secret", "swordfish"))


APPS = {
    each.__name__: each for each in (form, editor, orders, spreadsheet, browser, drawing, keepassxc)
}
