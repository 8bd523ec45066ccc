"""Work in real third-party web software, which is installed at its first use."""

from evals.web import admin, editors, notebooks, widgets

JOBS = [*admin.JOBS, *notebooks.JOBS, *editors.JOBS, *widgets.JOBS]
TASKS = [job.task for job in JOBS]
