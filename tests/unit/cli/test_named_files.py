"""Paths as people write them in a goal."""

import os

import pytest

from deskhand.cli.named_files import files_named_in

FILES = """
    work/costs.xlsx|work/Q1 costs (final).xlsx|work/Ann's list.txt|work/out/old.csv|work/docs/a.md
    |work/My/x.txt|work/My Files/plan.odt|work/費用.xlsx|work/Makefile|bills/may.pdf|top.txt
"""


@pytest.fixture
def named(tmp_path, monkeypatch):
    home = tmp_path.resolve()
    monkeypatch.setenv("HOME", str(home))
    for name in FILES.split("|"):
        (file := home / name.strip()).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    (home / "work/latest.pdf").symlink_to("../bills/may.pdf")

    def named(goal):
        found = files_named_in(goal.replace("HERE", str(home / "work")), home / "work")
        return [os.path.relpath(each.path, home / "work") for each in found]

    return named


@pytest.mark.parametrize(
    "words",
    [
        *("costs.xlsx", "./costs.xlsx", "../work/costs.xlsx", "~/work/costs.xlsx"),
        *("$HOME/work/costs.xlsx", "HERE/costs.xlsx", "file://HERE/cost%73.xlsx"),
        *("Q1 costs (final).xlsx", "./Q1 costs (final).xlsx", r"./Q1\ costs\ \(final\).xlsx"),
        *("Ann's list.txt", "My Files/plan.odt", "./My Files", "費用.xlsx", "./Makefile", "./out"),
        *("./new.txt", "./My Files/new.txt", "./a/b/new.txt", "HERE/new.txt", "out/new.csv"),
        "product.txt",
    ],
)
def test_a_path_is_found_whatever_stands_around_it(named, words):
    wanted = words.replace("\\", "").replace("%73", "s").rpartition("work/")[2]
    wanted = wanted.rpartition("HERE/")[2].removeprefix("./")
    around = ["{}", "{}.", "{}, then stop", "{}!", "{}...", "{}: now", "({})", "({}).", "{}\nNow."]
    around += ['"{}"', '"{}."', "“{}”,", "`{}`", "<{}>", "**{}**", "file={};", "{} and/or print it"]
    for each in around:
        assert named(f"Save the total to {each.format(words)}") == [wanted], each


@pytest.mark.parametrize(
    ("goal", "files"),
    [
        ("Copy ~/bills/may.pdf and top.txt into ./out.", ["../bills/may.pdf", "out"]),
        ("Merge costs.xlsx,out/old.csv", ["costs.xlsx", "out/old.csv"]),
        ("Save it as 'my new report.pdf'", ["my new report.pdf"]),
        ('Save it as "./out/my new report.pdf"', ["out/my new report.pdf"]),
        ("Save it as ./out/my new report", ["out"]),
        ("Open costs.xlsx and export it as costs.pdf", ["costs.xlsx", "costs.pdf"]),
        ("Put it in ./out as report.pdf", ["out"]),
        ("Save ./a.txt and ./b.txt", ["a.txt", "b.txt"]),
        ("Open latest.pdf", ["../bills/may.pdf"]),
        ("Sum up ./out/*.csv", ["out"]),
        ("请把costs.xlsx加总。", ["costs.xlsx"]),
        ("Read costs.xlsx's total", ["costs.xlsx"]),
        ("List what is in ./", ["."]),
    ],
)
def test_sentences(named, goal, files):
    assert named(goal) == files


@pytest.mark.parametrize(
    "goal",
    [
        "Work out 12 / 4 and 3/4, e.g. with v1.2, and/or ~5 more on 1/2/2024.",
        "Save https://example.org/costs.xlsx and example.org/a.pdf, and mail ann@costs.xlsx",
        'Type /help, go to /api/users/1, and click "docs", out or Makefile',
        "Write about Node.js on example.com",
        "Open the attachment invoice.pdf",
        "Save it as note.txt in the workspace",
        "Read a" + "a" * 5000 + ".txt and \0/",
    ],
)
def test_other_words_are_no_paths(named, goal):
    assert named(goal) == []
