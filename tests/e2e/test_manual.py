"""The manual's links, commands and files, tried as they stand there."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest
from support.commands import deskhand
from support.tool_reference import tool_reference

from deskhand.cli.main import build_parser
from deskhand.config.settings import config_file, load_settings
from deskhand.desktop.read import guidance
from deskhand.environments.profiles import profile_named

ROOT = Path(__file__).parents[2]
PAGES = sorted((*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")))


def blocks(language):
    pattern = rf"^```{language}\n(.*?)^```"
    return [each for page in PAGES for each in re.findall(pattern, page.read_text(), re.S | re.M)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        assert (target := page.parent / file if file else page).exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    assert page.parent == ROOT or f"(docs/{page.name})" in (ROOT / "README.md").read_text()


def test_the_tool_reference_is_current():
    assert (ROOT / "docs/tool-reference.md").read_text() == tool_reference(), (
        "scripts/tool-reference"
    )


def test_commands_are_understood():
    text = "\n".join(blocks("sh")).replace("\\\n", "")
    commands = re.findall(r"^(?:deskhand|scripts/start) (.*)", text, re.M)
    assert len(commands) > 10
    for words in filter(None, (shlex.split(each, comments=True) for each in commands)):
        assert build_parser().parse_args(words).command == words[0]


def test_files_are_accepted():
    assert all(json.loads(each) for each in blocks("json"))
    for text in blocks("toml"):
        config_file().write_text(text)
        if "text" in (table := tomllib.loads(text)):
            assert guidance.load(config_file()).text
        elif "mcp_servers" not in table:
            settings = load_settings()
            assert all(profile_named(name, settings) for name in settings.profiles)


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md"])
def test_a_first_page_shows_what_its_commands_print(page):
    transcript = re.search(r"```console\n(.*?)```", (ROOT / page).read_text(), re.S)[1]
    for command, shown in re.findall(r"^\$ deskhand (.*)\n((?:[^$].*\n)+)", transcript, re.M):
        said = deskhand(*shlex.split(command))
        assert set(shown.splitlines()) - {"…"} <= set(said.splitlines()), said
