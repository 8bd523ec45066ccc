"""What an agent is told of where it is, and what a task hands back. Screen text is quoted."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePath

from deskhand.agent.outcome import Question
from deskhand.config.paths import HOST
from deskhand.ipc.protocol import Greeting
from deskhand.ipc.surroundings import Leftovers, Whereabouts
from deskhand.reply import WindowInfo
from deskhand.text import brief, escape, quote

_MOST_WINDOWS = 15
_MOST_APPS = 80
_MOST_FILES = 20
_LONGEST_TITLE = 100
_LONGEST_APP = 40
_LONGEST_WORDS = 600
# Not strftime's, which follow the locale.
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def briefing(name: str, greeting: Greeting, around: Whereabouts) -> str:
    """It goes with a message, and not in the instructions, which then never change."""
    lines = [*_place(name, greeting), _apps(around.apps)]
    if around.windows is None:
        lines.append("A person has control, so the windows are not listed.")
    else:
        lines += _windows("Open windows", around.windows, around.target) or ["No window is open."]
    if last := around.last_task:
        lines.append(f"The last task here ended: {brief(last.verdict, _LONGEST_WORDS)}")
        lines += _files("It wrote", last.files)
    return _wrapped(datetime.fromisoformat(around.now), lines)


def without_desktop(why: str) -> str:
    return _wrapped(datetime.now().astimezone(), [why])


def hand_over(left: Leftovers, questions: Sequence[Question]) -> Iterator[str]:
    """The lines that follow a task's verdict."""
    for question, answer in questions:
        answered = f"The answer: {brief(answer, _LONGEST_WORDS)}" if answer else "No answer came."
        yield f"It asked: {brief(question, _LONGEST_WORDS)} {answered}"
    yield from _files("Files written", left.files)
    yield from _files("Written where the person cannot see them", left.hidden_files)
    if left.is_writing:
        yield "A file was still being written."
    yield from _windows("Windows left open", left.windows, left.target)


def _wrapped(now: datetime, lines: Sequence[str]) -> str:
    date = f"Now: {_DAYS[now.weekday()]} {now:%Y-%m-%d %H:%M} UTC{now:%z}"
    return "\n".join(("<desktop>", date, *lines, "</desktop>"))


def _place(name: str, greeting: Greeting) -> Iterator[str]:
    is_confined = not greeting["why_unconfined"]
    workspace = greeting["workspace"]
    sight = "Of their files it sees only shares" if is_confined else "It can open all their files"
    if name == HOST:
        yield "This is the person's own desktop, worked in the background while they use it."
        yield f"Workspace: {quote(workspace)}"
    else:
        yield f"This is a private desktop, apart from the person's. {sight}."
        yield f"Its ~ is {quote(str(PurePath(workspace).parent))}. The workspace is ~/workspace."
    read_only = [each for each in greeting["share_read_only"] if each not in greeting["share"]]
    shares = [*map(quote, greeting["share"]), *(f"{quote(e)} (read-only)" for e in read_only)]
    yield f"Shares: {', '.join(shares) or 'none'}"


def _apps(names: Sequence[str]) -> str:
    listed = ", ".join(brief(name, _LONGEST_APP) for name in names[:_MOST_APPS])
    return f"Apps: {listed or 'none'}{_more(len(names) - _MOST_APPS)}"


def _files(heading: str, paths: Sequence[str]) -> list[str]:
    listed = ", ".join(map(quote, paths[:_MOST_FILES]))
    return [f"{heading}: {listed}{_more(len(paths) - _MOST_FILES)}"] if paths else []


def _windows(heading: str, windows: Sequence[WindowInfo], target: str) -> list[str]:
    first = sorted(windows, key=lambda window: window.id != target)[:_MOST_WINDOWS]
    lines = [f"  {_window(each, each.id == target)}" for each in first]
    if left_out := len(windows) - len(first):
        lines.append(f" {_more(left_out)}")
    return [f"{heading}:", *lines] if lines else []


def _window(window: WindowInfo, is_target: bool) -> str:
    app = escape(window.app[:_LONGEST_APP])
    if window.blocked:
        return f"{app} (blocked)"
    title = f" {brief(window.title, _LONGEST_TITLE)}" if window.title else ""
    return f"{app}{title} windowID {window.id}{' (the target)' * is_target}"


def _more(count: int) -> str:
    return f" and {count} more" if count > 0 else ""
