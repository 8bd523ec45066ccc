"""The Schedules page, for a person in another time zone who knows no cron."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
ZONE = "Pacific/Auckland"


def open_schedules(tab):
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Emulation.setTimezoneOverride", {"timezoneId": ZONE})
    tab.press("Schedules", tab.sidebar)
    tab.press("New schedule")
    return tab.dialog.get_by_label


def test_a_message_is_scheduled_run_changed_and_deleted(gateway, model, open_tab):
    tab, client = open_tab(gateway), gateway.connect()
    field = open_schedules(tab)
    field("Name").fill("Weekly <b>report</b>")
    field("Message", exact=True).fill("Sum up the week")
    field("Repeat").select_option(label="On days of the week")
    for day in ("Mon", "Tue", "Wed", "Thu", "Fri"):
        field(day, exact=True).uncheck()
    expect(tab.dialog).to_contain_text("Choose at least one day.")
    field("Sun", exact=True).check()
    field("At", exact=True).fill("17:30")
    expect(tab.dialog.get_by_role("status")).to_contain_text("Next: Sun")
    assert tab.serious_findings() == []
    tab.press("Save", tab.dialog)

    row = tab.page.get_by_role("listitem", name="Weekly <b>report</b>")
    expect(row).to_contain_text(f"Every Sun at 17:30 ({ZONE})")
    (saved,) = client.call("schedules.list")["schedules"]
    assert f"{datetime.fromtimestamp(saved['nextAt'] / 1000, ZoneInfo(ZONE)):%w %R}" == "0 17:30"

    tab.press("Run now", row)
    request = model.next()
    assert "> Sum up the week" in request.latest
    expect(row).to_contain_text("Running")
    request.say("A quiet week.")
    expect(row).to_contain_text("Finished")
    assert tab.serious_findings() == []

    tab.press("Pause", row)
    expect(row).not_to_contain_text("Next:")
    tab.press("Edit", row)
    expect(field("Sun", exact=True)).to_be_checked()
    field("Repeat").select_option(label="Every month")
    field("Day", exact=True).select_option(label="The last")
    tab.press("Save", tab.dialog)
    expect(row).to_contain_text("On the last day of each month at 17:30")
    tab.press("Resume", row)
    expect(row).to_contain_text("Next:")

    tab.press("Open its chat", row)
    expect(tab.messages).to_contain_text("A quiet week.")
    tab.press("Schedules", tab.sidebar)
    tab.press("Delete", row)
    tab.press("Delete", tab.dialog)
    expect(row).to_have_count(0)


def test_a_routine_is_scheduled_with_its_values(serve, open_tab, desktop):
    gateway = serve()
    tab, client = open_tab(gateway), gateway.connect()
    steps = '  - open: gtk3-form\n  - fill: entry "Name"\n    with: ${who}\n'
    client.call(
        "routines.save", name="greet", text=f"version: 2\nparameters:\n  who: Ada\nsteps:\n{steps}"
    )
    field = open_schedules(tab)
    field("Name").fill("Greeting")
    field("What to do").select_option(label="Run the routine greet")
    field("who", exact=True).fill("Bo")
    field("Repeat").select_option(label="Other (cron)")
    field("Cron line").fill("0 25 * * *")
    expect(tab.dialog).to_contain_text("bad hour")
    field("Repeat").select_option(label="Once")
    tab.press("Save", tab.dialog)

    row = tab.page.get_by_role("listitem", name="Greeting")
    tab.press("Run now", row)
    expect(row).to_contain_text("Finished")
    tab.until(lambda: desktop.state("gtk3-form") == {"name": "Bo"})

    client.call("routines.rename", name="greet", to="welcome")
    expect(row).to_contain_text("Runs the routine welcome")
    tab.press("Edit", row)
    expect(field("who", exact=True)).to_have_value("Bo")
    field("who", exact=True).fill("Cy")
    tab.press("Cancel", tab.dialog)
    tab.press("Discard them")
    client.call("routines.delete", name="welcome")
    expect(row).to_contain_text('The routine "welcome" is gone.')
