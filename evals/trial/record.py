"""What a trial leaves in its folder, and the table that sums trials up."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

ARMS = ("tools", "pixels")
VERSION = 1
_CHARACTERS_A_TOKEN, _PIXELS_A_TOKEN = 4, 750


@dataclass
class Turn:
    """One call, and its reply."""

    request: str
    reply: str
    seconds: float
    picture: str = ""
    pixels: int = 0

    @property
    def tokens(self) -> float:
        return len(self.reply) / _CHARACTERS_A_TOKEN + self.pixels / _PIXELS_A_TOKEN


@dataclass
class Trial:
    task: str
    arm: str
    draw: int
    goal: str
    turns: list[Turn] = field(default_factory=list)
    passed: bool | None = None
    """None until it is finished."""

    fault: str = ""

    @property
    def tokens(self) -> int:
        return round(sum(turn.tokens for turn in self.turns))

    def write(self, folder: Path) -> None:
        draft = folder / "trial.new"
        fields = {"version": VERSION, **asdict(self)}
        draft.write_text(json.dumps(fields, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
        draft.replace(folder / "trial.json")


def read_all(results: Path) -> list[Trial]:
    trials = []
    for path in sorted(results.glob("*/trial.json")):
        fields = json.loads(path.read_text(encoding="utf-8"))
        if fields.pop("version") != VERSION:
            raise ValueError(f"{path} is not of version {VERSION}")
        trials.append(Trial(**fields | {"turns": [Turn(**each) for each in fields["turns"]]}))
    return trials


def table(trials: Sequence[Trial]) -> str:
    """In Markdown, one for each draw."""
    draws = sorted({trial.draw for trial in trials})
    tables = ("\n".join(_rows(n, [each for each in trials if each.draw == n])) for n in draws)
    return "\n\n".join(tables) or "There are no trials."


def _rows(draw: int, trials: Sequence[Trial]) -> Iterator[str]:
    def row(*cells: object) -> str:
        return f"| {' | '.join(map(str, cells))} |"

    arms = [arm for arm in ARMS if any(trial.arm == arm for trial in trials)]
    found = {(trial.task, trial.arm): trial for trial in trials}
    tasks = sorted({trial.task for trial in trials})
    titles = [f"{arm}: {each}" for arm in arms for each in ("passed", "calls", "tokens")]
    yield row(f"Draw {draw}", *titles)
    yield "|---" * (len(titles) + 1) + "|"
    for task in tasks:
        yield row(task, *(cell for arm in arms for cell in _cells(found.get((task, arm)))))
    # Sums compare only if they are of the same tasks.
    finished = {key for key, trial in found.items() if trial.passed is not None}
    if common := [task for task in tasks if all((task, arm) in finished for arm in arms)]:
        sums: list[object] = []
        medians: list[object] = []
        for done in ([found[task, arm] for task in common] for arm in arms):
            calls, tokens = [len(each.turns) for each in done], [each.tokens for each in done]
            sums += [sum(bool(each.passed) for each in done), sum(calls), sum(tokens)]
            medians += ["", f"{median(calls):g}", round(median(tokens))]
        yield row(f"All {len(common)} finished in each arm", *sums)
        yield row("Median", *medians)


def _cells(trial: Trial | None) -> tuple[object, ...]:
    if not trial:
        return "", "", ""
    verdict = {True: "yes", False: "no", None: "unfinished"}[trial.passed]
    return verdict, len(trial.turns), trial.tokens
