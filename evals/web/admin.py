"""Tasks in Django's admin, judged by its database."""

from evals.desktop.scene import PEOPLE, expect
from evals.web.apps import Django
from evals.web.job import Errand, job, pick
from evals.web.tab import Tab, click, fill, press, select, unseen

_CUSTOMERS = ("Birch Cycles", "Elm Bakery", "Cedar Joinery", "Alder Books")
_ACCOUNT = {"user": Django.USER, "password": Django.PASSWORD}
_SIGN_IN = f"sign in as {Django.USER} with the password {Django.PASSWORD}."


def _reset(app: Django) -> None:
    app.sql("delete from django_session")
    app.sql("delete from django_admin_log")
    app.sql("delete from shop_order where reference not like 'A-%'")
    app.sql("update shop_order set shipped = 0")


_SIGNING_IN = fill("Username", Django.USER), fill("Password", Django.PASSWORD), click("Log in")


@job("django")
def add_order(app: Django, seed: int) -> Errand:
    _reset(app)
    reference, customer = f"B-{2000 + seed}", pick(_CUSTOMERS, seed)
    due, quantity = f"2031-09-{10 + seed % 19}", 12 + seed
    notes = f"Ask for {pick(PEOPLE, seed)}.\nUse the side door."

    def check() -> None:
        added = app.sql(
            "select reference, name, due, quantity, replace(notes, char(13), ''), gift, shipped"
            " from shop_order join shop_customer on customer_id = shop_customer.id"
            " where reference not like 'A-%'"
        )
        expect(added, [(reference, customer, due, quantity, notes, 1, 0)])

    async def solve(tab: Tab) -> None:
        await tab.do(
            *_SIGNING_IN,
            unseen("Add*", within="Orders"),
            unseen("Reference", "fill", text=reference),
            unseen("Customer", "select", text=customer),
            unseen("Due", "fill", text=due),
            unseen("Quantity", "fill", text=str(quantity)),
            unseen("Notes", "fill", text=notes),
            unseen("Gift"),
            unseen("Save"),
        )

    order = {"reference": reference, "customer": customer, "due": due, "quantity": str(quantity)}
    return Errand(
        address=app.address,
        goal=f"{_SIGN_IN} Add the order {reference}, a gift for {customer} that is due on {due}, "
        f"with the quantity {quantity} and these notes:\n{notes}",
        values={**_ACCOUNT, **order, "notes": notes},
        check=check,
        solve=solve,
    )


@job("django")
def ship_orders(app: Django, seed: int) -> Errand:
    _reset(app)
    customer = pick(_CUSTOMERS, seed)

    def check() -> None:
        theirs = "select id from shop_order where customer_id in"
        expect(
            app.sql("select id from shop_order where shipped order by id"),
            app.sql(
                f"{theirs} (select id from shop_customer where name = ?) order by id", customer
            ),
        )

    async def solve(tab: Tab) -> None:
        search = unseen("Search*", "fill", text=customer)
        await tab.do(*_SIGNING_IN, unseen("Orders"), search, press("enter"))
        await tab.do(
            click("Select all objects*", "checkbox"),
            select("Action*", "Mark as shipped"),
            click("Go"),
        )

    return Errand(
        address=app.address,
        goal=f"{_SIGN_IN} Mark all orders of {customer} as shipped.",
        values={**_ACCOUNT, "customer": customer},
        check=check,
        solve=solve,
    )


JOBS = [add_order, ship_orders]
