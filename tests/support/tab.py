"""One browser tab with the Control UI in it."""

from pathlib import Path

from playwright.sync_api import expect

PATIENCE_MS = 45_000
NODE_MODULES = Path(__file__).parents[2] / "web" / "node_modules"

_LAYOUT = """() => {
    const panes = [...document.querySelectorAll(".pane")]
        .filter((pane) => pane.checkVisibility({ visibilityProperty: true }))
        .map((pane) => [pane.dataset, pane.getBoundingClientRect()])
        .sort(([, a], [, b]) => Math.round(a.x - b.x) || a.y - b.y);
    const lefts = [...new Set(panes.map(([, box]) => Math.round(box.x)))];
    const name = ([{ kind, session }]) => (kind === "chat" ? session : kind);
    const columns = lefts.map((x) => panes.filter(([, box]) => Math.round(box.x) === x));
    const sidebar = document.querySelector(".sidebar") ? ["sidebar"] : [];
    return [...sidebar, ...columns.map((column) => column.map(name).join(" / "))].join(" | ");
}"""


class Tab:
    def __init__(self, page):
        self.page = page
        self.faults = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note_violation)
        self.sidebar = page.get_by_role("navigation", name="Sidebar")
        self.dialog = page.get_by_role("dialog")
        self.messages = page.get_by_role("log")
        self.waiting = page.get_by_role("list", name="Waiting messages").get_by_role("listitem")

    def wait_until_ready(self):
        expect(self.page.locator(".pane").first).to_be_visible()
        expect(self.messages.get_by_text("Loading…")).to_have_count(0)

    def reload(self):
        self.page.reload()
        self.wait_until_ready()

    def pane(self, kind):
        return self.page.locator(f".pane[data-kind={kind}]")

    def chat(self, session):
        return self.page.locator(f".pane[data-kind=chat][data-session='{session}']")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def press(self, name, within=None):
        self.button(name, within).click()

    def send(self, text, mode=None, within=None):
        within = within or self.page
        if mode:
            within.get_by_label("While the agent works").select_option(label=mode)
        box = within.get_by_role("textbox", name="Message")
        box.fill(text)
        box.press("Enter")

    def file(self, name):
        return self.pane("files").get_by_role("button", name=f"Download {name}")

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Upload")
        chooser.value.set_files(path)

    def download(self, name):
        with self.page.expect_download() as download:
            self.file(name).click()
        return download.value

    def layout(self):
        """What is in view, such as "sidebar | main / terminal | desktop". A chat is its key."""
        return self.page.evaluate(_LAYOUT)

    def expect_layout(self, wanted):
        self.until(lambda: self.layout() == wanted, self.layout)

    def until(self, condition, describe=lambda: "still false"):
        """Like `eventually`, while Playwright goes on hearing from the page."""
        for _ in range(PATIENCE_MS // 25):
            if value := condition():
                return value
            self.page.wait_for_timeout(25)
        raise AssertionError(describe())

    def serious_findings(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text())
        found = self.page.evaluate("axe.run({iframes: false, resultTypes: ['violations']})")
        return [
            (rule["id"], node["html"], node["failureSummary"])
            for rule in found["violations"]
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)
