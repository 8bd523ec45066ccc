"""What a desktop does for each message, one module for each subject. Importing fills the table."""

from deskhand.daemon.handlers import people, routines, tasks, workspace  # noqa: F401
