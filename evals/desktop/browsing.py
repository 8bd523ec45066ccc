"""Tasks in the browser."""

from evals.desktop.hand import Hand, by_hand
from evals.desktop.scene import FOLDER, PEOPLE, PROJECTS, Scene, expect, task
from evals.desktop.site import form, page
from evals.task import Case


@task
def book_table(scene: Scene) -> Case:
    person, day = scene.pick(PEOPLE), f"2031-05-{scene.number(10, 28)}"
    places = ("Terrace", "Garden room", "Counter")
    place = scene.pick(places)
    options = "".join(f"<option>{each}" for each in ("Anywhere", *places))
    fields = {
        "Name": '<input name="name">',
        "Day": '<input name="day" type="date">',
        "Seating": f'<select name="place">{options}</select>',
        "Send me offers": '<input name="offers" type="checkbox" checked>',
    }
    site = scene.serve({"/": form("Book a table", fields, "Book"), "/done": page("Booked")})
    address = site.address

    async def check() -> None:
        expect(site.forms, [{"name": person, "day": day, "place": place}])

    async def solve(hand: Hand) -> None:
        await hand.visit(address)
        await hand.fill("Name", person)
        await hand.fill("Day", day, "date")
        await hand.choose("Seating", place)
        await hand.click("Send me offers", "checkbox")
        await hand.click("Book")

    return Case(
        goal=f'At {address} book a table for {person} on {day}, with the seating "{place}". '
        "Decline their offers.",
        values={"address": address, "person": person, "day": day, "place": place},
        check=check,
        solve=by_hand(solve),
    )


@task
def update_profile(scene: Scene) -> Case:
    user, phone = scene.pick(PROJECTS), f"555-01{scene.number(10, 99)}"
    password = f"Wq{scene.number(10_000, 99_999)}-kx"
    sign_in = {"User": '<input name="user">', "Password": '<input name="key" type="password">'}
    profile = {
        "City": '<input name="city" value="Ghent">',
        "Phone": '<input name="phone" value="555-0100">',
    }
    site = scene.serve(
        {
            "/": form("Welcome", sign_in, "Sign in", "/account"),
            "/account": page("Account", '<a href="/profile">Edit profile</a>'),
            "/profile": form("Profile", profile, "Save"),
            "/done": page("Saved"),
        }
    )
    address = site.address

    async def check() -> None:
        expect(site.forms, [{"user": user, "key": password}, {"city": "Ghent", "phone": phone}])

    async def solve(hand: Hand) -> None:
        await hand.visit(address)
        await hand.fill("User", user)
        await hand.fill("Password", password, "password")
        await hand.click("Sign in")
        await hand.click("Edit profile", "link")
        await hand.fill("Phone", phone)
        await hand.click("Save")

    return Case(
        goal=f"Sign in at {address} as {user} with the password {password} and change my phone "
        f"number to {phone}.",
        values={"address": address, "user": user, "password": password, "phone": phone},
        check=check,
        solve=by_hand(solve),
    )


@task
def upload_receipt(scene: Scene) -> Case:
    project = scene.pick(PROJECTS)
    for each in PROJECTS:
        scene.put(f"{each}.txt", f"Receipt for {each}")
    fields = {"Receipt": '<input name="file" type="file">'}
    site = scene.serve({"/": form("Expenses", fields, "Send"), "/done": page("Received")})
    address = site.address

    async def check() -> None:
        expect(site.forms, [{"file": f"Receipt for {project}"}])

    async def solve(hand: Hand) -> None:
        await hand.visit(address)
        await hand.click("Receipt: No file chosen")
        await hand.type(f"{FOLDER}/{project}.txt")
        await hand.click("Open")
        await hand.click("Send")

    return Case(
        goal=f"Hand in the receipt {FOLDER}/{project}.txt at {address}",
        values={"address": address, "project": project},
        check=check,
        solve=by_hand(solve),
    )


TASKS = [book_table, update_profile, upload_receipt]
