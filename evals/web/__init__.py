"""Work in real third-party web software, which is installed at its first use."""

from evals.task import Task

TASKS: list[Task] = []
