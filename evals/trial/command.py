"""The command behind scripts/trial. Light to import, since every call runs it."""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from evals.trial import record

_ROOT = Path(__file__).parents[2]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/trial", description="Lets a model that drives a shell do the osworld tasks."
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=os.environ.get("TRIAL_RESULTS") or _ROOT / "eval-results" / "trials",
        help="the folder of all trials (default TRIAL_RESULTS, or eval-results/trials)",
    )
    verb = parser.add_subparsers(dest="verb", required=True).add_parser
    verb("list", help="name a draw's tasks").add_argument("draw", type=int)
    start = verb("start", help="make a desktop, and print the trial's name and goal")
    start.add_argument("task")
    start.add_argument("--arm", choices=record.ARMS, required=True)
    call = verb("call", help="tools arm: one `deskhand call`")
    batch = verb("batch", help="pixels arm: run the lines of standard input, and take a picture")
    finish = verb("finish", help="judge, stop the desktop and record")
    for each in (call, batch, finish):
        each.add_argument("trial")
    call.add_argument("tool")
    call.add_argument("json", nargs="?", default="{}", help="- is standard input")
    verb("report", help="print the table")
    return parser


def _names(draw: int | None = None) -> list[str]:
    from evals.osworld import DRAWS

    return [task.name for n in DRAWS if draw in (None, n) for _, _, task in DRAWS[n]]


def _start(results: Path, task: str, arm: str) -> str:
    if task not in _names():
        raise ValueError(f"there is no task {task!r}. `list` names them")
    folder = results / f"{task}.{arm}"
    if (folder / "trial.json").exists():
        raise ValueError(f"{folder.name} has been started before. Each trial has one attempt")
    shutil.rmtree(folder, ignore_errors=True)  # What a start that failed has left.
    folder.mkdir(parents=True)
    # None of the person's settings, folders or guidance.
    variables = {k: v for k, v in os.environ.items() if not k.startswith("DESKHAND_")}
    command = [_ROOT / "scripts" / "offline", sys.executable, "-m", "evals.trial.host"]
    with (folder / "log").open("w") as log:
        host = subprocess.Popen(
            [*map(str, command), str(folder), task, arm],
            cwd=_ROOT,
            env=variables | {"DESKHAND_HOME": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
    if not (goal := host.stdout and host.stdout.readline()):
        raise ValueError(f"the trial did not start. See {folder / 'log'}")
    return f"Trial: {folder.name}\nGoal: {goal.strip()}"


def _ask(folder: Path, verb: str, *words: str) -> str:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            with chdir(folder):  # A socket's whole path may be too long.
                connection.connect("socket")
        except OSError:
            raise ValueError(f"no trial {folder.name} is running in {folder.parent}") from None
        connection.sendall(json.dumps([verb, words]).encode())
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile(encoding="utf-8") as answer:
            return answer.read() or f"The trial broke off. See {folder / 'log'}."


def _do(given: argparse.Namespace) -> str:
    results = given.out.absolute()
    match given.verb:
        case "list":
            return "\n".join(_names(given.draw))
        case "start":
            return _start(results, given.task, given.arm)
        case "call":
            arguments = sys.stdin.read() if given.json == "-" else given.json
            return _ask(results / given.trial, "call", given.tool, arguments)
        case "batch":
            return _ask(results / given.trial, "batch", sys.stdin.read())
        case "finish":
            return _ask(results / given.trial, "finish")
    return record.table(record.read_all(results))


def main() -> int:
    try:
        print(_do(_parser().parse_args()))
    except (ValueError, OSError) as error:
        print(f"trial: {error}.", file=sys.stderr)
        return 2
    return 0
