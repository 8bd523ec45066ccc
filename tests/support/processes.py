"""Asking processes about themselves. Any of them may end after it has been listed."""

from contextlib import suppress

import psutil


def of_each(processes, ask):
    """The answers of those that are still there."""
    answers = {}
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            answers[process] = ask(process)
    return answers


def names(processes):
    return list(of_each(processes, psutil.Process.name).values())


def the_one_named(name, processes):
    (found,) = (p for p, own in of_each(processes, psutil.Process.name).items() if own == name)
    return found
