"""`deskhand desktops`."""

from argparse import Namespace

from deskhand.environments import local


def main(_: Namespace) -> int:
    rows = [(each.name, _state(each.pid), str(each.home)) for each in local.list_desktops()]
    if not rows:
        print("No desktops yet. Any tool call starts one.")
        return 0
    rows.insert(0, ("NAME", "STATE", "HOME"))
    name_width, state_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, state, home in rows:
        print(f"{name:{name_width}}  {state:{state_width}}  {home}")
    return 0


def _state(pid: int | None) -> str:
    if pid is None:
        return "stopped"
    return f"running (pid {pid})" if pid > 0 else "running (elsewhere)"
