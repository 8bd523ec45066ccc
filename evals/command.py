"""The command behind scripts/eval."""

import argparse
import asyncio
import importlib
import json
import pkgutil
import re
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import mean

import evals
from deskhand import ToolError
from deskhand.agent.model.providers import endpoint_for
from deskhand.cli.terminal import printable
from deskhand.config.settings import Settings, load_settings
from evals.replaying import replays
from evals.runner import ModelFailed, Runner
from evals.task import Task
from evals.trace import Run

RESULTS_VERSION = 1
SETS: dict[str, list[Task]] = {
    each.name: importlib.import_module(f"evals.{each.name}").TASKS
    for each in pkgutil.iter_modules(evals.__path__)
    if each.ispkg and each.name != "trial"
}


def _seeds(text: str) -> range:
    found = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text)
    if not found or not (seeds := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a number nor a range such as 1-10")
    return seeds


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/eval", description="Runs the reference solutions, or scores a model."
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"a set ({', '.join(SETS)}) or a task; else all")
    add("--seeds", type=_seeds, help="a number, or a range such as 1-10 (default 1; 1-3 to replay)")
    add("--model", help="score this model, as provider:name")
    add("--model-url", help="the OpenAI-compatible server that has it")
    add("--text-only", action="store_true", default=None, help="offer it no screenshots")
    add("--max-steps", help="its tool calls for each run")
    add("--max-seconds", help="its time for each run")
    add("--out", type=Path, help="a folder for the traces (default eval-results/DATE-TIME)")
    add("--replay", action="store_true", help="record each task, and replay it there on each seed")
    add("--list", action="store_true", help="name the tasks, and run none")
    return parser


def _settings(arguments: argparse.Namespace) -> Settings:
    settings = replace(
        load_settings(**vars(arguments)),
        # Only the flag names a model, so that a run costs no money by surprise.
        model=arguments.model or "",
        model_url=arguments.model_url or "",
        # Nobody watches a run, so it gets none of the person's folders.
        share=(),
        share_read_only=(),
    )
    if settings.model:
        endpoint_for(settings)  # A missing key shows before any desktop starts.
    return settings


def _figures(runs: list[Run]) -> str:
    def average(name: str) -> float:
        return mean(run.figures.get(name, 0) for run in runs)

    text = f"{average('calls'):5.1f} calls {average('reply_characters'):7,.0f} characters"
    if any(run.outcome for run in runs):
        text += f" {average('input_tokens'):8,.0f} + {average('output_tokens'):,.0f} tokens"
    return f"{text} {average('seconds'):6.1f} s"


async def _runs(
    chosen: dict[str, list[Task]], seeds: range, settings: Settings, folder: Path, replay: bool
) -> AsyncGenerator[tuple[str, Run], None]:
    async with aclosing(Runner(settings)) as runner:
        for name, task in [(each, task) for each in chosen for task in chosen[each]]:
            if replay:
                async for run in replays(task, seeds, settings, folder):
                    yield name, run
            else:
                for seed in seeds:
                    yield name, await runner.run(task, seed)


async def _evaluate(
    chosen: dict[str, list[Task]], seeds: range, settings: Settings, folder: Path, replay: bool
) -> bool:
    runs: dict[str, list[Run]] = {name: [] for name in chosen}
    async with aclosing(_runs(chosen, seeds, settings, folder, replay)) as results:
        async for name, run in results:
            runs[name].append(run)
            run.write_trace(folder)
            _write_results(runs, settings.model, folder)
            verdict = "pass" if run.passed else f"FAIL {run.fault.splitlines()[0][:200]}"
            print(printable(f"{run.task:26}{run.seed:3} {_figures([run])}  {verdict}"), flush=True)
    print()
    for name, done in runs.items():
        passed = sum(run.passed for run in done)
        whole = len(chosen[name]) - len({run.task for run in done if not run.passed})
        print(
            f"{name}: {passed} of {len(done)} runs passed, and {whole} of {len(chosen[name])} "
            f"tasks on every seed.\n  The mean run: {_figures(done)}"
        )
    if not (settings.model or replay):
        print("Reference solutions show that the tools suffice. This is no agent's score.")
    print(f"Traces: {folder}")
    return all(run.passed for done in runs.values() for run in done)


def _write_results(runs: dict[str, list[Run]], model: str, folder: Path) -> None:
    rows = [
        {"set": name, "task": run.task, "seed": run.seed, "passed": run.passed, **run.figures}
        for name in runs
        for run in runs[name]
    ]
    results = {"version": RESULTS_VERSION, "model": model or None, "runs": rows}
    (folder / "results.json").write_text(json.dumps(results, indent=1) + "\n")


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    wanted = set(arguments.names or (["desktop"] if arguments.replay else SETS))
    if unknown := wanted - {*SETS, *(task.name for tasks in SETS.values() for task in tasks)}:
        parser.error(f"there is no set or task {min(unknown)!r}. --list names them")
    if arguments.model_url and not arguments.model:
        parser.error("--model-url needs --model")
    if arguments.replay and arguments.model:
        parser.error("--replay uses no model")
    chosen = {
        name: picked
        for name, tasks in SETS.items()
        if (picked := [task for task in tasks if wanted & {name, task.name}])
    }
    if arguments.list:
        for name, tasks in chosen.items():
            print(f"{name}:", *(task.name for task in tasks), sep="\n  ")
        return 0
    if not arguments.model:
        unsolved = [name for name in chosen if not all(t.has_solution for t in chosen[name])]
        if unsolved and arguments.names:
            parser.error(f"the {unsolved[0]} set has no reference solutions, so it needs --model")
        chosen = {name: tasks for name, tasks in chosen.items() if name not in unsolved}
    try:
        settings = _settings(arguments)
        folder = arguments.out or Path("eval-results", f"{datetime.now():%Y%m%d-%H%M%S}")
        folder.mkdir(parents=True, exist_ok=True)
        seeds = arguments.seeds or _seeds("1-3" if arguments.replay else "1")
        evaluation = _evaluate(chosen, seeds, settings, folder, arguments.replay)
        return 0 if asyncio.run(evaluation) else 1
    except (ToolError, ModelFailed, OSError) as error:
        print(printable(f"eval: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
