"""Tasks in Ant Design, Shoelace and AG Grid, judged by the values that the library hands over."""

from evals.desktop.scene import GOODS, PEOPLE, expect
from evals.web.apps import Component
from evals.web.job import Errand, job, pick
from evals.web.tab import Tab, Wanted, click, fill, keys, press, select, unseen

_MOST_SCROLLS = 8


@job("antd")
def request_trip(app: Component, seed: int) -> Errand:
    app.start_with()
    traveller, day = pick(PEOPLE, seed), f"2031-06-{10 + seed % 19}"
    # The select draws only the options in view, and these are further down.
    city, by = pick(("Porto", "Riga", "Split", "Oulu"), seed), pick(("Train", "Ferry"), seed)
    nights = 2 + seed % 9
    values = {"traveller": traveller, "city": city, "day": day, "by": by}

    async def solve(tab: Tab) -> None:
        await tab.do(
            fill("Traveller", traveller),
            select("Destination", city),
            fill("Departure", day),
            fill("Nights", str(nights)),
            click(by, "radio"),
            click("Book a hotel", "checkbox"),
            click("Send request"),
        )

    return Errand(
        address=app.address,
        goal=f"request a trip by {by} to {city} for {traveller}, leaving on {day}, with a hotel "
        f"for {nights} nights.",
        values={**values, "nights": str(nights)},
        check=lambda: expect(app.state, {**values, "nights": nights, "hotel": True}),
        solve=solve,
    )


@job("antd")
def charge_trip(app: Component, seed: int) -> Errand:
    app.start_with()
    trip, team = pick(("Cork", "Bilbao", "Dresden"), seed), pick(("Legal", "Research"), seed)

    async def solve(tab: Tab) -> None:
        await tab.do(click("Actions", row=trip), unseen("Charge*"), unseen(f'menuitem "{team}"'))

    return Errand(
        address=app.address,
        goal=f"charge the past trip to {trip} to {team}.",
        values={"trip": trip, "team": team},
        check=lambda: expect(app.state, {"trip": trip, "chosen": team}),
        solve=solve,
    )


@job("shoelace")
def file_ticket(app: Component, seed: int) -> Errand:
    app.start_with()
    values = {
        "summary": f"{pick(GOODS, seed)} ran out",
        "team": pick(("Printing", "Buildings", "Accounts"), seed),
        "priority": pick(("Low", "Urgent"), seed),
        "details": f"Room {200 + seed}.\nAsk for {pick(PEOPLE, seed)}.",
    }

    async def solve(tab: Tab) -> None:
        await tab.do(
            fill("Summary", values["summary"]),
            select("Team", values["team"]),
            click(values["priority"], "radio"),
            fill("Details", values["details"]),
            click("Notify me", "toggle switch checkbox"),
            click("Visible to everyone", "checkbox"),
            click("File ticket"),
        )

    return Errand(
        address=app.address,
        goal='file the ticket "{summary}" for {team}, with the priority {priority}. I want to be '
        "notified, and not everyone should see it. The details are:\n{details}".format(**values),
        values=values,
        check=lambda: expect(app.state, {**values, "notify": "on"}),
        solve=solve,
    )


@job("ag-grid")
def correct_count(app: Component, seed: int) -> Errand:
    app.start_with()
    index, count = 1700 + seed % 300, 600 + seed
    part, old = f"P-{1001 + index}", 100 + index * 37 % 400

    async def solve(tab: Tab) -> None:
        await tab.do(
            fill("Part Filter Input", part),
            unseen(str(old), "double_click", within=part),
            press("ctrl+a"),
            keys(f"{count}\n"),
            click("Save"),
        )

    return Errand(
        address=app.address,
        goal=f"correct the count of the part {part} from {old} to {count}, and save.",
        values={"part": part, "old": str(old), "count": str(count)},
        check=lambda: expect(app.state.get("changed"), {part: count}),
        solve=solve,
    )


@job("ag-grid")
def tick_far_row(app: Component, seed: int) -> Errand:
    app.start_with(filter=False)
    part = f"P-{1120 + seed % 30}"

    async def solve(tab: Tab) -> None:
        box = Wanted("*", "checkbox", row=part)
        grid = tab.seen(Wanted("*", "table"))
        where = {"elementID": grid.id} if grid else {}
        # At a dozen rows to a view, this stops short of the row.
        await tab.call("scroll", pages=8, **where)
        for _ in range(_MOST_SCROLLS):
            if not tab.seen(box):
                await tab.call("scroll", pages=1, **where)
        await tab.do({"elementID": box}, click("Save"))

    return Errand(
        address=app.address,
        goal=f"tick the row of the part {part}, and save.",
        values={"part": part},
        check=lambda: expect(app.state, {"changed": {}, "selected": [part]}),
        solve=solve,
    )


JOBS = [request_trip, charge_trip, file_ticket, correct_count, tick_far_row]
