"""Sharing a chat, as its maker and a colleague see it."""

from playwright.sync_api import expect


def test_a_chat_is_shared_step_by_step_and_taken_back(gateway, model, open_tab):
    model.answer_all = lambda request: request.say("March is paid.")
    gateway.person("bob", "write")
    ann = open_tab(gateway, "ann", "write")
    ann.send("Check the payslips")
    expect(ann.messages).to_contain_text("March is paid.")
    bob = open_tab(gateway, "bob")
    closed, box = (
        bob.pane("chat").get_by_text("not shared with you"),
        bob.page.get_by_role("textbox", name="Message"),
    )
    expect(closed).to_be_visible()
    expect(bob.sidebar).not_to_contain_text("payslips")
    assert bob.serious_findings() == []

    ann.press("Sharing: Private")
    ann.dialog.get_by_role("radio", name="Read-only").click()
    expect(bob.messages).to_contain_text("March is paid.")
    expect(bob.pane("chat")).to_contain_text("read-only for you")
    expect(bob.sidebar.get_by_role("img", name="Read-only")).to_be_visible()
    expect(bob.button("Files")).to_have_count(0)

    ann.dialog.get_by_role("checkbox", name="bob").click()
    expect(box).to_be_visible()
    expect(ann.dialog.get_by_role("checkbox", name="bob")).to_be_checked()
    assert ann.serious_findings() == []
    bob.press("Files")
    expect(bob.pane("files")).to_contain_text("This folder is empty")

    ann.dialog.get_by_role("radio", name="Private").click()
    expect(bob.sidebar.get_by_role("img", name="Members only")).to_be_visible()
    ann.dialog.get_by_role("checkbox", name="bob").click()
    expect(closed).to_be_visible()
    expect(bob.page.locator("body")).not_to_contain_text("payslips")
    expect(bob.pane("files")).to_contain_text("not shared with you")
