"""Work of the kind that people delegate, in real desktop apps."""

from evals.desktop import across, browsing, editing, filing, office

TASKS = [*editing.TASKS, *filing.TASKS, *browsing.TASKS, *office.TASKS, *across.TASKS]
